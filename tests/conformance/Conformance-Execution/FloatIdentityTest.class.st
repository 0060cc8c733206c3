"
A float that is too large for an immediate is an object like any other, however long optimised code
keeps it in a register: each operation makes a new one, and every reference to it sees a change.
"
Class {
	#name : 'FloatIdentityTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'runner',
		'kept'
	],
	#classVars : [
		'Shared'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'running' }
FloatIdentityTest >> setUp [

	super setUp.
	runner := self class >> #evaluate:
]

{ #category : 'fixtures' }
FloatIdentityTest >> evaluate: aBlock [

	^ aBlock value
]

{ #category : 'fixtures' }
FloatIdentityTest >> unseen: aBlock [
	"Through a call that no compiler inlines."

	^ self send: self arguments: { aBlock } method: runner
]

{ #category : 'fixtures' }
FloatIdentityTest >> huge [

	^ 1.0e300
]

{ #category : 'fixtures' }
FloatIdentityTest >> halve: aFloat [
	"In place."

	aFloat basicAt: 1 put: (aFloat basicAt: 1) - 16r100000
]

{ #category : 'fixtures' }
FloatIdentityTest >> both: aBlock [
	"Its answers on both sides of a branch."

	^ self heat: [ { aBlock value: self huge value: true. aBlock value: self huge value: false } ]
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testEqualOperationsMakeTwoFloats [

	self
		assert: (self heat: [ :x | { x * 2.0 == (x * 2.0). x sqrt == x sqrt. x + 1 == (x + 1) } ] on: self huge thenOn: self huge)
		equals: #( false false false )
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testEqualOperationsMakeOneImmediate [

	self assert: (self heat: [ :x | x * 2.0 == (x * 2.0) ] on: self huge thenOn: 1.5)
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testEqualOperationsAreStoredAsTwoFloats [

	| pair |
	pair := self heat: [ :x | { x * 2.0. x * 2.0 } ] on: self huge thenOn: self huge.
	self deny: pair first == pair last
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testEachTurnMakesItsOwnFloat [

	| all |
	all := Array new: 4.
	self heat: [ :x | 1 to: 4 do: [ :index | all at: index put: x * 2.0 ] ] on: self huge thenOn: self huge.
	self assert: (IdentitySet withAll: all) size equals: 4
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testOneFloatInTwoFieldsOfOneObject [

	| point |
	point := self heat: [ :x | | f | f := x * 2.0. f @ f ] on: self huge thenOn: self huge.
	self assert: point x == point y
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testOneFloatInNestedObjects [

	| outer |
	outer := self heat: [ :x | | f | f := x * 2.0. { { f }. f. { f } } ] on: self huge thenOn: self huge.
	self assert: outer first first == outer second.
	self assert: outer last first == outer second
]

{ #category : 'tests - operations' }
FloatIdentityTest >> testFloatIsStoredIntoAnArrayThatHoldsIt [

	| array |
	array := self heat: [ :index | | f a | f := self huge * index. a := { f. nil. nil }. a at: index put: f. a ] on: 2 thenOn: 3.
	self assert: array first == array last
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testFloatIsChosenOnOnePath [

	self
		assert: (self both: [ :x :c | | f g | f := x * 2.0. g := c ifTrue: [ f ] ifFalse: [ x * 3.0 ]. f == g ])
		equals: #( true false )
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testFloatOrAnEqualOneIsChosen [

	self
		assert: (self both: [ :x :c | | f g | f := x * 2.0. g := c ifTrue: [ f ] ifFalse: [ x * 2.0 ]. f == g ])
		equals: #( true false )
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testTwoVariablesShareAFloatOnOnePath [

	self
		assert: (self both: [ :x :c | | f g | c ifTrue: [ g := f := x * 2.0 ] ifFalse: [ f := x * 2.0. g := x * 3.0 ]. f == g ])
		equals: #( true false )
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testFloatOrAnIntegerIsChosen [

	self
		assert: (self both: [ :x :c | | f g | f := x * 2.0. g := c ifTrue: [ f ] ifFalse: [ 3 ]. f == g ])
		equals: #( true false )
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testFloatIsStoredOnOnePath [

	self
		assert: (self both: [ :x :c | | f | f := x * 2.0. kept := nil. c ifTrue: [ kept := f ]. f == kept ])
		equals: #( true false )
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testAbsoluteValueOfAPositiveFloatIsItself [

	self
		assert: (self both: [ :x :c | | f | f := x * (c ifTrue: [ 2.0 ] ifFalse: [ -2.0 ]). (f max: 0.0 - f) == f ])
		equals: #( true false )
]

{ #category : 'tests - joins' }
FloatIdentityTest >> testHashIsTheSameThroughEitherVariable [

	self
		assert: (self both: [ :x :c | | f g | f := x * 2.0. g := c ifTrue: [ f ] ifFalse: [ x * 3.0 ]. c not or: [ f identityHash = g identityHash ] ])
		equals: #( true true )
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testTwoVariablesShareAFloatInEachTurn [

	self assert: (self heat: [ :x | | f g | f := x * 2.0. g := f. 1 to: 3 do: [ :k | f := f * 2.0. g := f ]. f == g ] on: self huge thenOn: self huge)
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testTwoVariablesShareAFloatOnlyBeforeALoop [

	self
		assert: (self both: [ :x :c | | f g | g := f := x * 2.0. 1 to: (c ifTrue: [ 0 ] ifFalse: [ 3 ]) do: [ :k | f := f * 2.0 ]. f == g ])
		equals: #( true false )
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testTwoVariablesShareAFloatOnlyAfterATurn [

	self
		assert: (self both: [ :x :c | | f g | f := 1.0. g := 2.0. 1 to: (c ifTrue: [ 3 ] ifFalse: [ 0 ]) do: [ :k | g := f := x * k ]. f == g ])
		equals: #( true false )
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testVariableTakesAFloatFromBeforeTheLoop [

	self assert: (self heat: [ :x | | f g | f := x * 2.0. g := 0.0. 1 to: 3 do: [ :k | g := f ]. f == g ] on: self huge thenOn: self huge)
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testFloatFromBeforeALoopIsStoredInEachTurn [

	| all |
	all := Array new: 4.
	self heat: [ :x | | f | f := x * 2.0. 1 to: 4 do: [ :index | all at: index put: f ] ] on: self huge thenOn: self huge.
	self assert: (IdentitySet withAll: all) size equals: 1
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testStoredFloatGoesRoundALoop [

	self assert: (self heat: [ :x | | f | f := 0.0. 1 to: 4 do: [ :k | kept := f := f + x ]. f == kept ] on: self huge thenOn: self huge)
]

{ #category : 'tests - loops' }
FloatIdentityTest >> testBlockVariableSharesAFloatInALoop [

	self assert: (self heat: [ :x | | f g | f := g := 0.0. #( 1 2 3 ) do: [ :k | g := f := f + x ]. f == g ] on: self huge thenOn: self huge)
]

{ #category : 'tests - failed guesses' }
FloatIdentityTest >> testEqualFloatsStayTwoAfterAFailedGuess [

	self deny: (self heat: [ :n | | f g | f := self huge * 2.0. kept := 0. g := self huge * 2.0. kept := 1. n + 1. f == g ] on: 1 thenOn: 1 / 2)
]

{ #category : 'tests - failed guesses' }
FloatIdentityTest >> testManySharedFloatsStayOneEachAfterAFailedGuess [

	| block |
	block := [ :n |
		| f a b c |
		f := self huge.
		a := { f + 1. f + 2. f + 3. f + 4. f + 5. f + 6. f + 7. f + 8. f + 9. f + 10. f + 11. f + 12. f + 13. f + 14 }.
		b := { f - 1. f - 2. f - 3. f - 4. f - 5. f - 6. f - 7. f - 8. f - 9. f - 10. f - 11. f - 12. f - 13. f - 14 }.
		c := { f * 2. f * 3. f * 4. f * 5. f * 6. f * 7. f * 8. f * 9. f * 10. f * 11 }.
		f := c at: 10.
		kept := 0.
		n + 1.
		f == (c at: 10) ].
	self assert: (self heat: block on: 1 thenOn: 1 / 2)
]

{ #category : 'tests - failed guesses' }
FloatIdentityTest >> testFloatSurvivesTwoRebuiltFrames [

	self atMost: 2.
	self assert: ([ :x |
		| f g turns |
		turns := self class hotRuns * 2.
		g := f := x * 2.0.
		1 to: turns * 3 do: [ :k |
			k = turns ifTrue: [ kept := f ].
			k = (turns * 2) ifTrue: [ g := kept ] ].
		f == g and: [ f == kept ] ] value: self huge)
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testNewFloatIsChangedInPlace [

	self assert: (self heat: [ :x | | f | f := x * 2.0. self halve: f. f + 0.0 ] on: self huge thenOn: self huge) isFloat: self huge
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testNewFloatIsChangedThroughAnotherVariable [

	self
		assert: (self both: [ :x :c | | f g | f := x * 2.0. g := c ifTrue: [ f ] ifFalse: [ x * 4.0 ]. self halve: g. f / x ])
		equals: #( 1.0 2.0 )
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testFloatIsChangedInEachTurn [

	self
		assert: (self heat: [ :x | | f sum | f := x * 8.0. sum := 0.0. 1 to: 3 do: [ :k | self halve: f. sum := sum + (f / x) ]. sum ] on: self huge thenOn: self huge)
		isFloat: 7.0
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testFloatIsChangedAsWords [

	| block |
	block := [ :f | { f + 0.0. f storeWordAt: 1 put: 0; storeWordAt: 2 put: 0; + 0.0 } ].
	self assert: (self heat: [ block value: self huge * 1.0 ]) equals: { self huge. 0.0 }
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testNewFloatBecomesAnother [

	self
		assert: (self both: [ :x :c | | f | f := x * 2.0. kept := f. self unseen: [ c ifTrue: [ kept becomeForward: x * 4.0 ] ]. f / x ])
		equals: #( 4.0 2.0 )
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testNewFloatIsMadeReadOnly [

	self
		assert: (self both: [ :x :c | | f g | f := x * 2.0. g := c ifTrue: [ f ] ifFalse: [ x * 4.0 ]. g beReadOnlyObject. f isReadOnlyObject ])
		equals: #( true false )
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testFloatInAGlobalIsChangedInPlace [

	| block |
	Shared := self huge * 2.0.
	block := [ Shared / self huge ].
	self assert: (self heat: block) isFloat: 2.0.
	self halve: Shared.
	self assert: block value isFloat: 1.0
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testLargeIntegerInAGlobalIsChangedInPlace [

	| block |
	Shared := 1 bitShift: 64.
	block := [ Shared \\ 256 ].
	self assert: (self heat: block) equals: 0.
	Shared basicAt: 1 put: 7.
	self assert: block value equals: 7
]

{ #category : 'tests - changes' }
FloatIdentityTest >> testLiteralIsChangedInPlaceAndReplaced [

	| class literal block |
	class := self newSubclassOf: Object.
	literal := self huge * 2.0.
	self in: class define: #role answering: literal.
	block := [ class basicNew role / self huge ].
	self assert: (self heat: block) isFloat: 2.0.
	self halve: literal.
	self assert: block value isFloat: 1.0.
	self heat: block.
	literal becomeForward: self huge * 4.0.
	self assert: block value isFloat: 4.0.
	self heat: block.
	class >> #role literalAt: 1 put: self huge * 8.0.
	self assert: block value isFloat: 8.0
]
