"
An object that is forwarded to nil, a Boolean or an immediate is that value wherever it is held.
"
Class {
	#name : 'ForwardedToConstantTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'fixtures' }
ForwardedToConstantTest >> holderOf: aValue [
	"Its slot holds what was an object of its own."

	| holder |
	holder := Array with: Object new.
	{ holder at: 1 } elementsForwardIdentityTo: { aValue } copyHash: false.
	^ holder
]

{ #category : 'fixtures' }
ForwardedToConstantTest >> assert: aBlock treatsAlike: values [
	"Also when the code has been made hot on values that were never forwarded."

	| expected |
	expected := values collect: [ :each | self heat: [ aBlock value: { each } ] ].
	values with: expected do: [ :value :answer |
		self assert: (aBlock value: (self holderOf: value)) equals: answer ].
	values with: expected do: [ :value :answer |
		1 to: self class hotRuns // 4 + 1 do: [ :each |
			self assert: (aBlock value: (self holderOf: value)) equals: answer ] ]
]

{ #category : 'tests' }
ForwardedToConstantTest >> testComparedWithNil [

	self assert: [ :holder | { (holder at: 1) == nil. nil ~~ (holder at: 1). (holder at: 1) ifNil: [ 1 ] ifNotNil: [ 2 ] } ] treatsAlike: #( nil true 3 )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testComparedWithImmediates [

	self assert: [ :holder | { (holder at: 1) == 3. $a == (holder at: 1). (holder at: 1) == 1.5 } ] treatsAlike: #( 3 $a 1.5 nil )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testComparedWithAVariable [

	self assert: [ :holder | #( 3 nil true ) collect: [ :each | each == (holder at: 1) ] ] treatsAlike: #( 3 nil true )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testAsACondition [

	self assert: [ :holder | (holder at: 1) ifTrue: [ 1 ] ifFalse: [ 2 ] ] treatsAlike: #( true false )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testAsAReceiver [

	self assert: [ :holder | { (holder at: 1) isNil. (holder at: 1) class. (holder at: 1) printString } ] treatsAlike: #( nil true false 3 $a 1.5 )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testAsANumber [

	self assert: [ :holder | { (holder at: 1) + 1. 2 * (holder at: 1). (holder at: 1) / (holder at: 1). (holder at: 1) < 2.5 } ] treatsAlike: #( 3 1.5 )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testAsAnIndex [

	self assert: [ :holder | { #( 4 5 6 ) at: (holder at: 1). (Array new: (holder at: 1)) size } ] treatsAlike: #( 1 3 )
]

{ #category : 'tests' }
ForwardedToConstantTest >> testThroughCollections [

	| values young old weak ephemeron |
	self atMost: 2.
	values := #( nil true 3 $a 1.5 ).
	old := values collect: [ :each | Object new ].
	self collect.
	young := values collect: [ :each | Object new ].
	weak := (WeakArray new: 10) replaceFrom: 1 to: 10 with: old , young startingAt: 1; yourself.
	ephemeron := ProbeEphemeron new instVarAt: 1 put: (old at: 3); yourself.
	old , young elementsForwardIdentityTo: values , values copyHash: false.
	self scavenge; collect.
	self assert: old , young equals: values , values.
	self assert: weak holds: values , values.
	self assert: (ephemeron instVarAt: 1) equals: 3
]
