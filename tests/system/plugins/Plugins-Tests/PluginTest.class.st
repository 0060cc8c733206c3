"
Calls the primitives of one module by name. One that fails answers #failed -> its error.
"
Class {
	#name : 'PluginTest',
	#superclass : 'TestCase',
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'testing' }
PluginTest class >> isAbstract [
	^ self == PluginTest
]

{ #category : 'calling' }
PluginTest >> module [
	^ self subclassResponsibility
]

{ #category : 'calling' }
PluginTest >> call: name [
	^ self call: name with: #( )
]

{ #category : 'calling' }
PluginTest >> call: name with: arguments [
	^ self call: name on: self with: arguments
]

{ #category : 'calling' }
PluginTest >> call: name on: receiver with: arguments [
	| selector pattern |
	selector := pattern := 'try' , self module , name , arguments size printString.
	1 to: arguments size do: [ :i |
		selector := selector , 'with:'.
		pattern := pattern , 'with: a' , i printString , ' ' ].
	(Object includesSelector: selector asSymbol) ifFalse: [
		Object compile: pattern , ' <primitive: ' , ('primitive' , name) printString , ' module: ' , self module printString
			, ' error: error> ^ #failed -> ((error isKindOf: PrimitiveError) ifTrue: [ error errorCode ] ifFalse: [ error ])' ].
	^ receiver perform: selector asSymbol withArguments: arguments
]

{ #category : 'asserting' }
PluginTest >> assertFails: outcome [
	self assert: ((outcome isKindOf: Association) and: [ outcome key == #failed ])
]

{ #category : 'asserting' }
PluginTest >> assert: outcome failsWith: error [
	self assert: outcome equals: #failed -> error
]
