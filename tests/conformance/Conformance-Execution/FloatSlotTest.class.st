"
Floats that optimised code takes from a field, adds to and puts back, or keeps in a register
through a loop.
"
Class {
	#name : 'FloatSlotTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'sum',
		'gate'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
FloatSlotTest >> edges [
	"Both sides of every limit that the conversions of immediates have."

	| positive |
	positive := #( -1074 -1022 -180 -128 -127 -126 -117 -64 -63 -62 0 64 65 66 128 129 895 896 1023 ) collect: [ :exponent |
		            1.0 timesTwoPower: exponent ].
	positive := positive , (positive collect: [ :each | each * 0.9999999999999999 ]) , { 0.0. 0.1. Float infinity }.
	^ positive , (positive collect: [ :each | each * -1.0 ]) , { Float nan }
]

{ #category : 'fixtures' }
FloatSlotTest >> unseen: selector of: left with: right [
	"By the primitive, which no compiler inlines here."

	^ left perform: selector withArguments: { right }
]

{ #category : 'fixtures' }
FloatSlotTest >> check: selector as: reference [
	"The method gets a float, and leaves its result in the field."

	| edges |
	edges := self edges.
	self atMost: 1.
	self heat: [ sum := 0.5. self perform: selector with: 0.25 ].
	edges do: [ :left |
		edges do: [ :right |
			sum := left.
			self perform: selector with: right.
			self assert: sum isFloat: (reference value: left value: right) ] ]
]

{ #category : 'fixtures' }
FloatSlotTest >> plus: aFloat [
	"After the first store no check stands between the sum and its store, so they may become one."

	gate := nil.
	sum := sum + (aFloat * 1.0)
]

{ #category : 'fixtures' }
FloatSlotTest >> minus: aFloat [

	gate := nil.
	sum := sum - (aFloat * 1.0)
]

{ #category : 'fixtures' }
FloatSlotTest >> from: aFloat [

	sum := aFloat * 1.0 - sum
]

{ #category : 'fixtures' }
FloatSlotTest >> times: aFloat [

	sum := sum * aFloat
]

{ #category : 'fixtures' }
FloatSlotTest >> twice: ignored [

	sum := 2 * sum
]

{ #category : 'fixtures' }
FloatSlotTest >> eighth: ignored [

	sum := sum / -8.0
]

{ #category : 'fixtures' }
FloatSlotTest >> sum [

	^ sum
]

{ #category : 'fixtures' }
FloatSlotTest >> sum: aFloat [

	sum := aFloat
]

{ #category : 'fixtures' }
FloatSlotTest >> addAll: anArray [

	sum := 0.0.
	1 to: anArray size do: [ :index | sum := sum + ((anArray at: index) * 0.5) ].
	^ sum
]

{ #category : 'fixtures' }
FloatSlotTest >> add: anArray upTo: limit [

	1 to: limit do: [ :index | sum := sum + ((anArray at: index) * 0.5) ].
	^ sum
]

{ #category : 'fixtures' }
FloatSlotTest >> exchangeWith: others [

	1 to: others size do: [ :index |
		| other |
		other := others at: index.
		other sum: other sum * 3.0.
		sum := sum + 1.0 ].
	^ sum
]

{ #category : 'fixtures' }
FloatSlotTest >> tripleBeyond: limit judgedBy: aJudge [

	| seen |
	sum := 1.5.
	[ seen := sum.
	  seen > limit ifTrue: [ ^ aJudge pair: seen with: sum ].
	  seen := nil.
	  sum := sum * 3.0.
	  true ] whileTrue
]

{ #category : 'fixtures' }
FloatSlotTest >> pair: first with: second [

	^ true
]

{ #category : 'fixtures' }
FloatSlotTest >> countUntilOpen [

	| turns |
	turns := 0.
	[ turns < 4 ] whileTrue: [
		turns := turns + (gate at: 1).
		sum := sum + 1.0 ].
	^ sum
]

{ #category : 'fixtures' }
FloatSlotTest >> countWhile: anObserver [
	"Answers the count, which has had four turns since the observer ran."

	self atMost: 3.
	gate := ByteArray with: 1.
	self heat: [ sum := 0.5. self countUntilOpen ].
	gate at: 1 put: 0.
	sum := 0.5.
	[ "On a slow machine the loop may not have started when the first delay ends."
	  (1 to: 2000) detect: [ :each | (Delay forMilliseconds: 2) wait. sum > 1 ] ifNone: [ ].
	  anObserver value.
	  gate at: 1 put: 1 ] forkAt: self higher.
	^ self countUntilOpen
]

{ #category : 'tests - operations' }
FloatSlotTest >> testASumIsExact [

	self check: #plus: as: [ :left :right | self unseen: #+ of: left with: right ]
]

{ #category : 'tests - operations' }
FloatSlotTest >> testADifferenceIsExact [

	self check: #minus: as: [ :left :right | self unseen: #- of: left with: right ].
	self check: #from: as: [ :left :right | self unseen: #- of: right with: left ]
]

{ #category : 'tests - operations' }
FloatSlotTest >> testAProductIsExact [

	self check: #times: as: [ :left :right | self unseen: #* of: left with: right ]
]

{ #category : 'tests - operations' }
FloatSlotTest >> testPowersOfTwoAreExact [

	self check: #twice: as: [ :left :right | self unseen: #* of: left with: 2.0 ].
	self check: #eighth: as: [ :left :right | self unseen: #/ of: left with: -8.0 ]
]

{ #category : 'tests - loops' }
FloatSlotTest >> testASumSurvivesAnElementOfAnotherClass [

	self assert: (self heat: [ :each | self addAll: each ] on: #( 1.0 2.0 3.0 4.0 5.0 ) thenOn: { 1.0. 2.0. 1 / 2. 4.0 }) isFloat: 3.75
]

{ #category : 'tests - loops' }
FloatSlotTest >> testAHandlerSeesTheSumSoFar [

	| floats |
	floats := #( 1.0 2.0 3.0 4.0 5.0 ).
	self heat: [ self addAll: floats ].
	self assert: ([ self addAll: { 1.0. 2.0. nil } ] on: MessageNotUnderstood do: [ :error | sum ]) isFloat: 1.5
]

{ #category : 'tests - loops' }
FloatSlotTest >> testASumMayOutgrowTheImmediates [

	self assert: (self heat: [ :each | self addAll: each ] on: #( 1.0 2.0 3.0 4.0 5.0 ) thenOn: #( 2.0e300 2.0e300 )) isFloat: 2.0e300
]

{ #category : 'tests - loops' }
FloatSlotTest >> testALoopWithoutTurnsLeavesTheSameFloat [

	| floats large |
	floats := #( 1.0 2.0 3.0 4.0 5.0 ).
	self heat: [ sum := 0.5. self add: floats upTo: 5 ].
	sum := large := 1.0e300 * 2.
	self assert: (self add: floats upTo: 0) identicalTo: large
]

{ #category : 'tests - loops' }
FloatSlotTest >> testWhatALoopHasReadIsTheFloatThatItLeaves [

	| arguments |
	self heat: [ self tripleBeyond: 1.0e5 judgedBy: self ].
	arguments := [ self tripleBeyond: 1.0e100 judgedBy: nil ] on: MessageNotUnderstood do: [ :error | error message arguments ].
	self assert: arguments first identicalTo: arguments last
]

{ #category : 'tests - loops' }
FloatSlotTest >> testTheOtherObjectMayBeTheSame [

	| others |
	others := (1 to: 5) collect: [ :each | self class new sum: 0.0 ].
	self heat: [ sum := 0.0. self exchangeWith: others ].
	sum := 0.0.
	self assert: (self exchangeWith: { others first. self. others last }) isFloat: 5.0
]

{ #category : 'tests - loops' }
FloatSlotTest >> testAnotherProcessSeesAndChangesTheSum [

	| seen count |
	count := self countWhile: [ seen := sum. sum := 1.0e9 ].
	self assert: seen > 1.
	self assert: count isFloat: 1.000000004e9
]

{ #category : 'tests - loops' }
FloatSlotTest >> testAnotherProcessGivesTheSumAnotherClass [

	self assert: (self countWhile: [ sum := 1 / 4 ]) isFloat: 4.25
]
