"
Closures, captured variables and non-local return.
"
Class {
	#name : 'ClosureTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'slot'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
ClosureTest >> counter [

	| count |
	count := 0.
	^ [ count := count + 1 ]
]

{ #category : 'fixtures' }
ClosureTest >> adder: n [

	^ [ :each | each + n ]
]

{ #category : 'fixtures' }
ClosureTest >> find: wanted in: aCollection [

	aCollection do: [ :each | each = wanted ifTrue: [ ^ #found ] ].
	^ #absent
]

{ #category : 'fixtures' }
ClosureTest >> findInRows: rows [

	rows do: [ :row | row do: [ :each | each < 0 ifTrue: [ ^ each ] ] ].
	^ 0
]

{ #category : 'fixtures' }
ClosureTest >> returner [

	^ [ :value | ^ value ]
]

{ #category : 'fixtures' }
ClosureTest >> descend: n then: aBlock [

	^ n = 0 ifTrue: [ aBlock value ] ifFalse: [ (self descend: n - 1 then: aBlock) + 1 ]
]

{ #category : 'fixtures' }
ClosureTest >> leaveFromDepth: n [

	self descend: n then: [ ^ #left ].
	^ #stayed
]

{ #category : 'fixtures' }
ClosureTest >> level: n exit: exit [
	"The block of level 3 is called three activations of this method further down."

	n = 0 ifTrue: [ exit value ].
	^ (self level: n - 1 exit: (n = 3 ifTrue: [ [ ^ 100 ] ] ifFalse: [ exit ])) + 1
]

{ #category : 'fixtures' }
ClosureTest >> returnFromAnotherProcess [

	| outcome |
	[ [ ^ #returned ] on: BlockCannotReturn do: [ :error | outcome := #refused ] ] forkAt: self higher.
	^ outcome
]

{ #category : 'tests' }
ClosureTest >> testArguments [

	self assert: [ self ] value identicalTo: self.
	self assert: ([ :a | { a } ] value: 1) equals: #( 1 ).
	self assert: ([ :a :b | { a. b } ] value: 1 value: 2) equals: #( 1 2 ).
	self assert: ([ :a :b :c | { a. b. c } ] value: 1 value: 2 value: 3) equals: #( 1 2 3 ).
	self assert: ([ :a :b :c :d | { a. b. c. d } ] value: 1 value: 2 value: 3 value: 4) equals: #( 1 2 3 4 )
]

{ #category : 'tests' }
ClosureTest >> testArgumentArray [

	self
		assert: ([ :a :b :c :d :e :f | { f. e. d. c. b. a } ] valueWithArguments: #( 1 2 3 4 5 6 ))
		equals: #( 6 5 4 3 2 1 )
]

{ #category : 'tests' }
ClosureTest >> testEmptyAndConstantBlocks [

	self assert: [ ] value equals: nil.
	self assert: ([ :a | 3 ] value: 1) equals: 3.
	self assert: ([ 4 ] ensure: [ 5 ]) equals: 4
]

{ #category : 'tests' }
ClosureTest >> testWrongArgumentCountFails [

	self assertFailed: (self primitive: 207 on: [ :a | a ]).
	self assertFailed: (self primitive: 207 on: [ self ] with: 1).
	self assertFailed: (self primitive: 208 on: [ :a | a ] with: #( 1 2 )).
	self assertFailed: (self primitive: 208 on: [ :a | a ] with: 1).
	self should: [ [ :a | a ] value ] raise: Error
]

{ #category : 'tests' }
ClosureTest >> testTemporariesStartAsNilEachTime [

	| block |
	block := [ | local old | old := local. local := 1. old ].
	self assert: { block value. block value } equals: #( nil nil )
]

{ #category : 'tests' }
ClosureTest >> testCopiedValuesOutliveTheirMethod [

	| one two |
	one := self adder: 1.
	two := self adder: 2.
	self assert: { one value: 10. two value: 10 } equals: #( 11 12 )
]

{ #category : 'tests' }
ClosureTest >> testEachActivationHasItsOwnVariables [

	| one two |
	one := self counter.
	two := self counter.
	self assert: { one value. one value. two value } equals: #( 1 2 1 )
]

{ #category : 'tests' }
ClosureTest >> testBlocksShareAVariable [

	| shared read write |
	shared := 1.
	read := [ shared ].
	write := [ :value | shared := value ].
	write value: 2.
	self assert: read value equals: 2.
	shared := 3.
	self assert: read value equals: 3
]

{ #category : 'tests' }
ClosureTest >> testEachIterationCapturesItsOwnArgument [

	| blocks |
	blocks := #( 1 2 3 ) collect: [ :each | [ each * 2 ] ].
	self assert: (blocks collect: [ :each | each value ]) equals: #( 2 4 6 )
]

{ #category : 'tests' }
ClosureTest >> testNestedBlocksReachEveryLevel [

	| outer |
	outer := 1.
	self
		assert: ((([ :a | [ :b | [ :c | outer := outer + a + b + c ] ] ] value: 10) value: 100) value: 1000)
		equals: 1111.
	self assert: outer equals: 1111
]

{ #category : 'tests' }
ClosureTest >> testBlockWritesAnInstanceVariable [

	slot := 0.
	#( 1 2 3 ) do: [ :each | slot := slot + each ].
	self assert: slot equals: 6
]

{ #category : 'tests' }
ClosureTest >> testRecursiveBlock [

	| factorial |
	factorial := [ :n | n = 0 ifTrue: [ 1 ] ifFalse: [ n * (factorial value: n - 1) ] ].
	self assert: (factorial value: 21) equals: 51090942171709440000
]

{ #category : 'tests' }
ClosureTest >> testOneSiteCallsManyBlocks [

	self
		assert: ({ [ :a | a + 1 ]. [ :a | a * 2 ]. self adder: 5. [ :a | { a } ]. ProbeEcho new } collect: [ :each | each value: 3 ])
		equals: #( 4 6 8 #( 3 ) #( #value: 3 ) )
]

{ #category : 'tests' }
ClosureTest >> testOuterContextIsTheCreator [

	self assert: [ self ] outerContext identicalTo: thisContext.
	self assert: [ thisContext home ] value identicalTo: thisContext.
	self assert: [ thisContext sender ] value identicalTo: thisContext
]

{ #category : 'tests' }
ClosureTest >> testOuterContextOfAReturnedMethod [

	| context |
	context := (self adder: 5) outerContext.
	self assert: context isDead.
	self assert: context sender equals: nil.
	self assert: context receiver identicalTo: self.
	self assert: context selector equals: #adder:.
	self assert: (context tempAt: 1) equals: 5
]

{ #category : 'fixtures' }
ClosureTest >> blockOverTwoTemporaries: argument [

	| first second |
	first := argument + 1.
	second := argument + 2.
	^ [ first + second ]
]

{ #category : 'tests' }
ClosureTest >> testReturnedContextKeepsRoomForItsTemporaries [
	"Inspectors read every temporary that the method declares."

	| context |
	context := (self blockOverTwoTemporaries: 5) outerContext.
	self assert: context isDead.
	self assert: context size >= 3.
	self assert: (context tempAt: 1) equals: 5.
	self assert: (#( nil 7 ) includes: (context tempAt: 3))
]

{ #category : 'tests' }
ClosureTest >> testClosuresOfOneActivationShareTheirOuterContext [

	| pair |
	pair := [ { [ self ]. [ slot ] } ] value.
	self assert: pair first outerContext identicalTo: pair last outerContext
]

{ #category : 'tests' }
ClosureTest >> testNonLocalReturn [

	self assert: (self find: 2 in: #( 1 2 3 )) equals: #found.
	self assert: (self find: 4 in: #( 1 2 3 )) equals: #absent
]

{ #category : 'tests' }
ClosureTest >> testNonLocalReturnFromNestedBlocks [

	self assert: (self findInRows: #( #( 1 2 ) #( 3 -4 5 ) )) equals: -4
]

{ #category : 'tests' }
ClosureTest >> testNonLocalReturnDropsPendingOperands [

	self assert: { 1. self leaveFromDepth: 3. 2 } equals: #( 1 #left 2 )
]

{ #category : 'tests' }
ClosureTest >> testNonLocalReturnFindsItsOwnActivation [

	self assert: (self level: 5 exit: nil) equals: 102
]

{ #category : 'tests' }
ClosureTest >> testNonLocalReturnAcrossADeepStack [

	self atMost: 2.
	self assert: (self leaveFromDepth: 10000) equals: #left
]

{ #category : 'tests' }
ClosureTest >> testReturnToADeadHome [

	self assert: ([ self returner value: 1 ] on: BlockCannotReturn do: [ :error | #refused ]) equals: #refused
]

{ #category : 'tests' }
ClosureTest >> testReturnToAHomeInAnotherProcess [

	self atMost: 30.
	self assert: self returnFromAnotherProcess equals: #refused
]
