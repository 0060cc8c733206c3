Class {
	#name : 'BuiltinCompilerTest',
	#superclass : 'BuiltinTestCase',
	#instVars : [
		'field'
	],
	#classVars : [
		'Shared'
	],
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'helpers' }
BuiltinCompilerTest >> errorCodeSeenByABlock: index [
	<primitive: 60 error: code>
	^ [ code ] value
]

{ #category : 'helpers' }
BuiltinCompilerTest >> printString [
	^ 'overridden'
]

{ #category : 'helpers' }
BuiltinCompilerTest >> sign: n [
	n < 0 ifTrue: [ ^ -1 ] ifFalse: [ n = 0 ifTrue: [ ^ 0 ] ifFalse: [ ^ 1 ] ]
]

{ #category : 'tests' }
BuiltinCompilerTest >> testValuesOfInlinedConditionals [
	self
		assert: {
			true ifTrue: [ 1 ].
			false ifTrue: [ 1 ].
			true ifFalse: [ 1 ].
			false ifFalse: [ 1 ] ifTrue: [ 2 ].
			true ifTrue: [ ] }
		equals: #( 1 nil nil 1 nil ).
	self
		assert: { true and: [ 1 ]. false and: [ 1 ]. true or: [ 1 ]. false or: [ 1 ] }
		equals: #( 1 false true 1 )
]

{ #category : 'tests' }
BuiltinCompilerTest >> testValuesOfNilTests [
	self assert: (#( nil 5 ) collect:
		[ :x | { x ifNil: [ 1 ]. x ifNotNil: [ 2 ]. x ifNotNil: [ :y | y + 1 ].
			x ifNil: [ 3 ] ifNotNil: [ :y | y ]. x ifNotNil: [ :y | y ] ifNil: [ 4 ] } ])
		equals: #( #( 1 nil nil 3 4 ) #( 5 2 6 5 5 ) )
]

{ #category : 'tests' }
BuiltinCompilerTest >> testBothArmsReturn [
	self assert: (#( -5 0 5 ) collect: [ :each | self sign: each ]) equals: #( -1 0 1 )
]

{ #category : 'tests' }
BuiltinCompilerTest >> testLimitOfALoopIsEvaluatedOnce [
	| limit turns |
	limit := 3.
	turns := 0.
	1 to: limit do: [ :each | limit := 10. turns := turns + 1 ].
	self assert: turns equals: 3
]

{ #category : 'tests' }
BuiltinCompilerTest >> testLoopSteps [
	| seen step |
	seen := OrderedCollection new.
	5 to: 1 by: -2 do: [ :each | seen add: each ].
	step := 4.
	1 to: 6 by: step do: [ :each | seen add: each ].
	self assert: seen holds: #( 5 3 1 1 5 )
]

{ #category : 'tests' }
BuiltinCompilerTest >> testEachTurnOfALoopHasItsOwnVariables [
	| blocks |
	blocks := OrderedCollection new.
	1 to: 3 do: [ :each | | own | blocks add: [ own + each ]. own := each * 10 ].
	self assert: (blocks collect: [ :each | each value ]) holds: #( 11 22 33 )
]

{ #category : 'tests' }
BuiltinCompilerTest >> testTemporaryOfALoopStartsAsNil [
	1 to: 2 do: [ :each | | own | self assert: own isNil. own := each ]
]

{ #category : 'tests' }
BuiltinCompilerTest >> testVariableWrittenByALoopIsShared [
	| shared blocks |
	blocks := OrderedCollection new.
	1 to: 3 do: [ :each | shared := each. blocks add: [ shared ] ].
	self assert: (blocks collect: [ :each | each value ]) holds: #( 3 3 3 )
]

{ #category : 'tests' }
BuiltinCompilerTest >> testWriteAfterCaptureIsSeen [
	| x block |
	x := 1.
	block := [ [ x ] value ].
	x := 2.
	self assert: block value equals: 2
]

{ #category : 'tests' }
BuiltinCompilerTest >> testBlockRefersToItself [
	| factorial |
	factorial := [ :n | n = 0 ifTrue: [ 1 ] ifFalse: [ n * (factorial value: n - 1) ] ].
	self assert: (factorial value: 5) equals: 120
]

{ #category : 'tests' }
BuiltinCompilerTest >> testCascades [
	self assert: (OrderedCollection new add: 1; add: 2; yourself) holds: #( 1 2 ).
	self assert: (3 + 4; * 10) equals: 30.
	self assert: (true ifTrue: [ 1 ]; ifFalse: [ 2 ]) equals: nil
]

{ #category : 'tests' }
BuiltinCompilerTest >> testSuperInABlockAndInACascade [
	self deny: [ [ super printString ] value ] value equals: 'overridden'.
	self deny: (super yourself; printString) equals: 'overridden'
]

{ #category : 'tests' }
BuiltinCompilerTest >> testAssignmentsChain [
	| local |
	self assert: (local := field := Shared := 7) + local + field + Shared equals: 28
]

{ #category : 'tests' }
BuiltinCompilerTest >> testPrimitiveErrorCode [
	self assert: (self errorCodeSeenByABlock: 1) equals: #'bad receiver'
]

{ #category : 'tests' }
BuiltinCompilerTest >> testThisProcess [
	self assert: thisProcess identicalTo: Processor activeProcess
]

{ #category : 'tests' }
BuiltinCompilerTest >> testLongBraceArray [
	self
		assert: (self evaluate: '{' , (self repeat: '{1}. ' times: 200) , '}')
		equals: (1 to: 200) asArray
]

{ #category : 'tests' }
BuiltinCompilerTest >> testLongJumps [
	"Too long for V3, where the compiler must then make real blocks."
	self
		assert: (self evaluate: '| n | n := 0. [ n < 500 ] whileTrue: [ '
			, (self repeat: 'n := n + 1. ' times: 400) , ']. n')
		equals: 800
]

{ #category : 'tests' }
BuiltinCompilerTest >> testManyLiteralsAndSelectors [
	self
		assert: (self evaluate: '| n | n := 0. '
			, (self repeat: 'n := n + {1}. n < 0 ifTrue: [ n never{1} ]. ' times: 100) , 'n')
		equals: 5050
]

{ #category : 'tests' }
BuiltinCompilerTest >> testManyTemporaries [
	self
		assert: (self evaluate: '| ' , (self repeat: 't{1} ' times: 40) , '| '
			, (self repeat: 't{1} := {1}. ' times: 40) , '0' , (self repeat: ' + t{1}' times: 40))
		equals: 820
]

{ #category : 'tests' }
BuiltinCompilerTest >> testCompileIntoAClass [
	| class |
	class := Object newAnonymousSubclass.
	self assert: (class compile: 'twice: n ^ n * 2') equals: #twice:.
	self assert: (class new twice: 4) equals: 8.
	class compile: 'twice: n ^ n , n'.
	self assert: (class new twice: 'a') equals: 'aa'
]
