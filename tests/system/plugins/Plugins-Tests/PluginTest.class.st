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
	^ self call: name of: self module on: receiver with: arguments
]

{ #category : 'calling' }
PluginTest >> file: name with: arguments [
	^ self call: 'File' , name of: 'FilePlugin' on: self with: arguments
]

{ #category : 'calling' }
PluginTest >> libc: name with: arguments [
	"Of a function that takes addresses and ints, and answers an int."
	| types |
	types := arguments collect: [ :each | each isInteger ifTrue: [ #int32 ] ifFalse: [ #pointer ] ].
	^ (ForeignFunction named: name in: nil takes: types answers: #int32) call: arguments
]

{ #category : 'calling' }
PluginTest >> pointerIn: handle [
	^ ExternalAddress fromInteger: ((16 to: 9 by: -1) inject: 0 into: [ :sum :i | sum << 8 + (handle at: i) ])
]

{ #category : 'calling' }
PluginTest >> read: count from: file [
	| buffer |
	buffer := String new: count.
	^ buffer first: (self file: 'Read' with: { file. buffer. 1. count })
]

{ #category : 'calling' }
PluginTest >> write: text to: file [
	^ self file: 'Write' with: { file. text. 1. text size }
]

{ #category : 'calling' }
PluginTest >> call: name of: moduleName on: receiver with: arguments [
	| selector pattern |
	selector := pattern := 'try' , moduleName , name , arguments size printString.
	1 to: arguments size do: [ :i |
		selector := selector , 'with:'.
		pattern := pattern , 'with: a' , i printString , ' ' ].
	(Object includesSelector: selector asSymbol) ifFalse: [
		Object compile: pattern , ' <primitive: ' , ('primitive' , name) printString , ' module: ' , moduleName printString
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
