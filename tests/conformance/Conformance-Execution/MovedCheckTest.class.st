"
Checks that an optimiser may move out of a loop, and blocks or classes that it may come to expect
at a send while the loop around it runs.
"
Class {
	#name : 'MovedCheckTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'slot'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
MovedCheckTest >> opaque: value [

	"It is not inlined, so loops that send it keep a call."
	thisContext.
	^ value
]

{ #category : 'fixtures' }
MovedCheckTest >> sum: count from: anArray [

	| sum |
	sum := 0.
	1 to: count do: [ :i | sum := sum + (self opaque: (anArray at: i)) ].
	^ sum
]

{ #category : 'fixtures' }
MovedCheckTest >> quotientsUpTo: limit [

	| sum i |
	sum := 0.
	i := 0.
	[ i < limit ] whileTrue: [
		sum := sum + (self opaque: 100 // limit).
		i := i + 1 ].
	^ sum
]

{ #category : 'fixtures' }
MovedCheckTest >> sizesOf: anObject while: aBlock [

	| sum |
	sum := 0.
	1 to: 4 do: [ :i |
		sum := sum + anObject size.
		(self opaque: aBlock) value: i ].
	^ sum
]

{ #category : 'fixtures' }
MovedCheckTest >> evaluateEach: blocks [

	| sum |
	sum := 0.
	blocks do: [ :each | sum := sum + ((self opaque: each) value: 1) ].
	^ sum
]

{ #category : 'fixtures' }
MovedCheckTest >> adding: amount [

	^ [ :x | x + amount ]
]

{ #category : 'tests' }
MovedCheckTest >> testALoopThatDoesNotRunChecksNothing [

	self heat: [ self sum: 3 from: #( 1 2 3 ) ].
	self assert: (self sum: 0 from: nil) equals: 0.
	self heat: [ self sum: 3 from: #( 1 2 3 ) ].
	self assert: (self sum: 0 from: 7) equals: 0.
	self assert: (self sum: 2 from: #[ 4 5 ]) equals: 9
]

{ #category : 'tests' }
MovedCheckTest >> testADivisionStaysBehindTheTestThatGuardsIt [

	self assert: (self heat: [ :limit | self quotientsUpTo: limit ] on: 4 thenOn: 0) equals: 0
]

{ #category : 'tests' }
MovedCheckTest >> testAnObjectThatIsExchangedInALoopIsMeasuredAgain [

	| array |
	self heat: [ self sizesOf: (Array new: 2) while: [ :i | i ] ].
	array := Array new: 2.
	self
		assert: (self sizesOf: array while: [ :i | i = 2 ifTrue: [ array become: (String new: 10) ] ])
		equals: 24
]

{ #category : 'tests' }
MovedCheckTest >> testAnotherBlockComesWhereSomeWereCommon [

	| usual |
	slot := 5.
	usual := { self adding: 1. [ :x | x + slot ]. self adding: 10 }.
	self assert: (self heat: [ self evaluateEach: usual ]) equals: 19.
	self assert: (self evaluateEach: usual , { [ :x | x * 100 ]. self adding: 0.5 }) equals: 120.5.
	self should: [ self evaluateEach: usual , { [ :x :y | x ] } ] raise: Error
]

{ #category : 'tests' }
MovedCheckTest >> testAnotherClassComesWhereSomeWereCommon [

	| sizes |
	sizes := [ :objects | objects inject: 0 into: [ :sum :each | sum + each size ] ].
	self heat: [ sizes value: { #( 1 ). 'ab'. #abc. #[ 1 ]. 1 to: 2. Set new. Bag new. OrderedCollection new } ].
	self heat: [ sizes value: #( 'ab' 'cd' #( 1 ) ) ].
	self assert: (sizes value: { 'ab'. 1 to: 5. Dictionary new }) equals: 7
]
