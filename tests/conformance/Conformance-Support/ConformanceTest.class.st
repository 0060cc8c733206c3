"
A test of the VM. Its body is repeated until the top tier runs it, and must hold in every round.
FRESNEL_HOT_RUNS sets the number of rounds.
"
Class {
	#name : 'ConformanceTest',
	#superclass : 'TestCase',
	#instVars : [
		'rounds',
		'assembled'
	],
	#classVars : [
		'HotRuns'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'testing' }
ConformanceTest class >> isAbstract [

	^ self name = #ConformanceTest
]

{ #category : 'settings' }
ConformanceTest class >> environmentAt: name [

	<primitive: 'primitiveGetenv' module: '' error: code>
	^ nil
]

{ #category : 'settings' }
ConformanceTest class >> hotRuns [

	^ HotRuns ifNil: [
		HotRuns := (self environmentAt: 'FRESNEL_HOT_RUNS')
			ifNil: [ 2500 ]
			ifNotNil: [ :text | text asInteger ] ]
]

{ #category : 'settings' }
ConformanceTest class >> runsHugeCases [

	^ (self environmentAt: 'FRESNEL_FULL') = '1'
]

{ #category : 'running' }
ConformanceTest >> performTest [

	| round |
	rounds := self class hotRuns.
	assembled := IdentityDictionary new.
	round := 0.
	[ round < rounds ] whileTrue: [
		round := round + 1.
		super performTest ]
]

{ #category : 'running' }
ConformanceTest >> atMost: count [
	"For a body that is costly, or that loops enough by itself."

	rounds := rounds min: count
]

{ #category : 'running' }
ConformanceTest >> heat: aBlock [
	"Bring what aBlock calls to the top tier. The second round meets the code that the first one left."

	| result |
	self atMost: 2.
	1 to: self class hotRuns do: [ :each | result := aBlock value ].
	^ result
]

{ #category : 'running' }
ConformanceTest >> heat: aBlock on: usual thenOn: unusual [

	self heat: [ aBlock value: usual ].
	^ aBlock value: unusual
]

{ #category : 'asserting' }
ConformanceTest >> assert: actual isFloat: expected [
	"Tells the zeros apart, and takes any NaN for any other."

	self assert: actual isFloat.
	expected isNaN ifTrue: [ ^ self assert: actual isNaN ].
	self assert: (actual basicAt: 1) equals: (expected basicAt: 1).
	self assert: (actual basicAt: 2) equals: (expected basicAt: 2).
	self assert: actual class identicalTo: expected class
]

{ #category : 'asserting' }
ConformanceTest >> assert: actual isInteger: expected [
	"An integer that is not normalised has the wrong class."

	self assert: actual equals: expected.
	self assert: actual class identicalTo: expected class
]

{ #category : 'asserting' }
ConformanceTest >> assert: aCollection holds: anArray [

	self assert: aCollection asArray equals: anArray
]

{ #category : 'asserting' }
ConformanceTest >> assertFailed: result [
	"For a failure whose code no fallback reads."

	self assert: (result isSymbol and: [ result == #failed or: [ (Smalltalk specialObjectsArray at: 52) includes: result ] ])
]

{ #category : 'primitives' }
ConformanceTest >> primitive: number on: receiver [

	^ self primitive: number on: receiver withAll: #( )
]

{ #category : 'primitives' }
ConformanceTest >> primitive: number on: receiver with: argument [

	^ self primitive: number on: receiver withAll: { argument }
]

{ #category : 'primitives' }
ConformanceTest >> primitive: number on: receiver withAll: arguments [
	"The answer of the primitive, or its error code, or #failed when it gives none."

	| method |
	method := assembled
		at: number * 16 + arguments size
		ifAbsentPut: [ MethodAssembler primitive: number arguments: arguments size ].
	^ self send: receiver arguments: arguments method: method
]

{ #category : 'primitives' }
ConformanceTest >> send: receiver arguments: arguments method: method [

	<primitive: 188 error: code>
	^ self error: 'The method was refused: ' , code printString
]

{ #category : 'bytecodes' }
ConformanceTest >> assembler [

	^ MethodAssembler new
]

{ #category : 'bytecodes' }
ConformanceTest >> run: bytes [

	^ self run: bytes on: nil literals: #( ) arguments: #( )
]

{ #category : 'bytecodes' }
ConformanceTest >> run: bytes arguments: arguments [

	^ self run: bytes on: nil literals: #( ) arguments: arguments
]

{ #category : 'bytecodes' }
ConformanceTest >> run: bytes literals: literals [

	^ self run: bytes on: nil literals: literals arguments: #( )
]

{ #category : 'bytecodes' }
ConformanceTest >> run: bytes on: receiver [

	^ self run: bytes on: receiver literals: #( ) arguments: #( )
]

{ #category : 'bytecodes' }
ConformanceTest >> run: bytes on: receiver literals: literals arguments: arguments [
	"Run the bytes as a method with 20 temporaries. It is assembled once, with the literals of the first round."

	| method |
	method := assembled at: bytes ifAbsentPut: [
		self assembler
			arguments: arguments size;
			temporaries: 20;
			literals: literals;
			method: bytes ].
	^ self send: receiver arguments: arguments method: method
]

{ #category : 'bytecodes' }
ConformanceTest >> cached: key is: aBlock [
	"A fixture that is made once and kept for every round."

	^ assembled at: key ifAbsentPut: aBlock
]

{ #category : 'classes' }
ConformanceTest >> newSubclassOf: aClass [
	"A class that no other test sees."

	^ Behavior basicNew
		superclass: aClass methodDictionary: MethodDictionary new format: aClass format;
		yourself
]

{ #category : 'classes' }
ConformanceTest >> in: aClass define: selector as: aMethod [

	aClass methodDict at: selector put: aMethod
]

{ #category : 'classes' }
ConformanceTest >> in: aClass define: selector answering: anObject [

	self in: aClass define: selector as: (MethodAssembler answering: anObject arguments: selector numArgs)
]

{ #category : 'processes' }
ConformanceTest >> higher [

	^ Processor activePriority + 1
]

{ #category : 'processes' }
ConformanceTest >> lower [

	^ Processor activePriority - 1
]

{ #category : 'memory' }
ConformanceTest >> collect [

	Smalltalk garbageCollect
]

{ #category : 'memory' }
ConformanceTest >> scavenge [

	Smalltalk garbageCollectMost
]
