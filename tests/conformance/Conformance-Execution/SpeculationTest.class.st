"
What an optimiser assumes of hot code, and what must happen when the assumption fails: types,
ranges, aliases, objects that do not escape, and inlined frames.
"
Class {
	#name : 'SpeculationTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'slot'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
SpeculationTest >> double: n [

	^ n + n
]

{ #category : 'fixtures' }
SpeculationTest >> quadruple: n [

	^ self double: (self double: n)
]

{ #category : 'fixtures' }
SpeculationTest >> sumOf: aCollection [

	^ aCollection inject: 0 into: [ :sum :each | sum + each ]
]

{ #category : 'fixtures' }
SpeculationTest >> apply: aBlock to: value [

	^ aBlock value: value
]

{ #category : 'fixtures' }
SpeculationTest >> keep: anObject if: condition [

	condition ifTrue: [ slot := anObject ]
]

{ #category : 'fixtures' }
SpeculationTest >> stackIf: condition [

	| context |
	condition ifFalse: [ ^ nil ].
	context := thisContext.
	^ (1 to: 2) collect: [ :each | context := context sender. { context selector. context tempAt: 1 } ]
]

{ #category : 'fixtures' }
SpeculationTest >> inner: a if: condition [

	^ self stackIf: condition
]

{ #category : 'fixtures' }
SpeculationTest >> outer: a if: condition [

	^ self inner: a * 0.5 if: condition
]

{ #category : 'fixtures' }
SpeculationTest >> poke: value if: condition [

	condition ifTrue: [ thisContext sender tempAt: 2 put: value ]
]

{ #category : 'fixtures' }
SpeculationTest >> pokedIf: condition [

	| local |
	local := 3.
	self poke: 0.25 if: condition.
	^ local * 4
]

{ #category : 'fixtures' }
SpeculationTest >> firstAbove: limit in: aCollection [

	aCollection do: [ :each | each > limit ifTrue: [ ^ each ] ].
	^ nil
]

{ #category : 'fixtures' }
SpeculationTest >> returnerIf: condition [

	| block |
	block := [ ^ #returned ].
	condition ifTrue: [ ^ block ].
	^ block value
]

{ #category : 'fixtures' }
SpeculationTest >> contextAround: value [

	| before |
	before := thisContext.
	value + 1.
	^ before == thisContext
]

{ #category : 'tests - types' }
SpeculationTest >> testIntegerOverflows [

	self assert: (self heat: [ :n | self quadruple: n ] on: 1 thenOn: 1 << 58) isInteger: 1152921504606846976
]

{ #category : 'tests - types' }
SpeculationTest >> testOverflowDoesNotClobberItsOperand [

	| block |
	block := [ :n | | a | a := n. a := a + 5. { a. n } ].
	self assert: (self heat: block on: 1 thenOn: SmallInteger maxVal) equals: #( 1152921504606846980 1152921504606846975 )
]

{ #category : 'tests - types' }
SpeculationTest >> testIntermediateOverflowWithASmallResult [

	self assert: (self heat: [ :n | n * n // n ] on: 3 thenOn: 1 << 40) isInteger: 1 << 40.
	self assert: (self heat: [ :n | n * n bitAnd: 255 ] on: 3 thenOn: (1 << 40) + 3) isInteger: 9.
	self assert: (self heat: [ :n | n + 1 > n ] on: 3 thenOn: SmallInteger maxVal)
]

{ #category : 'tests - types' }
SpeculationTest >> testShiftOverflows [

	self assert: (self heat: [ :n | 3 bitShift: n ] on: 2 thenOn: 59) isInteger: 1729382256910270464.
	self assert: (self heat: [ :n | 3 bitShift: n ] on: 2 thenOn: 64) isInteger: 55340232221128654848.
	self assert: (self heat: [ :n | -3 bitShift: n ] on: 2 thenOn: -64) isInteger: -1
]

{ #category : 'tests - types' }
SpeculationTest >> testIntegerBecomesAnotherNumber [

	self assert: (self heat: [ :n | self quadruple: n ] on: 1 thenOn: 0.5) isFloat: 2.0.
	self assert: (self quadruple: 1 / 8) equals: 1 / 2
]

{ #category : 'tests - types' }
SpeculationTest >> testFloatBecomesAnInteger [

	self assert: (self heat: [ :n | n * n + n ] on: 1.5 thenOn: 3) isInteger: 12
]

{ #category : 'tests - types' }
SpeculationTest >> testFloatLeavesTheImmediateRange [

	self assert: (self heat: [ :n | n * 2.0 ] on: 1.5 thenOn: 1.0e300) isFloat: 2.0e300.
	self assert: (self heat: [ :n | n * 2.0 ] on: 1.0e300 thenOn: -0.0) isFloat: -0.0
]

{ #category : 'tests - types' }
SpeculationTest >> testMergeOfIntegerAndFloatKeepsEachType [

	| block |
	block := [ :flag | (flag ifTrue: [ 1 ] ifFalse: [ 1.0 ]) + 1 ].
	self assert: (block value: true) isInteger: 2.
	self assert: (block value: false) isFloat: 2.0
]

{ #category : 'tests - types' }
SpeculationTest >> testAccumulatorThatStartsAsAnInteger [

	self assert: (self heat: [ :all | self sumOf: all ] on: #( 1.5 2.5 ) thenOn: #( )) isInteger: 0
]

{ #category : 'tests - types' }
SpeculationTest >> testComparisonWithNaN [

	| block |
	block := [ :n | { n < 1.0 ifTrue: [ 1 ] ifFalse: [ 0 ]. n >= 1.0 ifTrue: [ 1 ] ifFalse: [ 0 ]. n = n. n ~= n } ].
	self assert: (self heat: block on: 0.5 thenOn: Float nan) equals: #( 0 0 false true )
]

{ #category : 'tests - types' }
SpeculationTest >> testIdentitiesThatFloatsDoNotHave [

	self assert: (self heat: [ :n | n + 0.0 ] on: 1.5 thenOn: -0.0) isFloat: 0.0.
	self assert: (self heat: [ :n | n * 0.0 ] on: 1.5 thenOn: -1.5) isFloat: -0.0.
	self assert: (self heat: [ :n | n - n ] on: 1.5 thenOn: Float infinity) isNaN
]

{ #category : 'tests - types' }
SpeculationTest >> testMultiplyAndAddRoundSeparately [

	self assert: (self heat: [ :n | n * 10.0 - 1.0 ] on: 0.1 thenOn: 0.1) isFloat: 0.0
]

{ #category : 'tests - types' }
SpeculationTest >> testBoxedFloatKeepsItsIdentity [

	| block |
	block := [ :n | | big | big := n * 1.0e300. { big. big } ].
	self assert: (self heat: [ | pair | pair := block value: 2.0. pair first == pair last ])
]

{ #category : 'tests - types' }
SpeculationTest >> testDivisorBecomesZero [

	{ [ :n | 7 // n ]. [ :n | 7 \\ n ]. [ :n | 7 / n ]. [ :n | 7.0 / n ]. [ :n | 7 // n. 0 ] } do: [ :each |
		self should: [ self heat: each on: 1 thenOn: 0 ] raise: ZeroDivide ]
]

{ #category : 'tests - types' }
SpeculationTest >> testDivisionBecomesInexact [

	self assert: (self heat: [ :n | 12 / n ] on: 4 thenOn: 8) printString equals: (3 / 2) printString
]

{ #category : 'tests - types' }
SpeculationTest >> testDividendBecomesNegative [

	self
		assert: (self heat: [ :n | { n // 4. n \\ 4. n quo: 4. n rem: 4. n // 7. n \\ 7. n // -7. n \\ -7 } ] on: 9 thenOn: -9)
		equals: #( -3 3 -2 -1 -2 5 1 -2 )
]

{ #category : 'tests - types' }
SpeculationTest >> testComparisonAnswersANonBoolean [

	self assert: (self heat: [ :n | n < 3 ] on: 1 thenOn: ProbeEcho new) equals: #( #< 3 )
]

{ #category : 'tests - types' }
SpeculationTest >> testBranchThatWasNeverTaken [

	self assert: (self heat: [ :n | 1 + (n > 0 ifTrue: [ n ] ifFalse: [ n * -2.5 ]) ] on: 1 thenOn: -1) equals: 3.5
]

{ #category : 'tests - types' }
SpeculationTest >> testCollectionChangesItsKind [

	| block |
	block := [ :all | all at: all size ].
	self assert: (self heat: block on: #( 1 2 ) thenOn: #[ 3 4 ]) equals: 4.
	self assert: (self heat: block on: #[ 1 2 ] thenOn: 'ab') equals: $b.
	self assert: (self heat: block on: 'ab' thenOn: (3 to: 9)) equals: 9
]

{ #category : 'tests - types' }
SpeculationTest >> testEffectsBeforeAFailedGuessHappenOnce [

	| block |
	block := [ :n | slot := slot + 1. (self double: n) + (slot := slot + 1) ].
	slot := 0.
	self heat: [ block value: 1 ].
	slot := 0.
	self assert: (block value: 0.25) equals: 2.5.
	self assert: slot equals: 2
]

{ #category : 'tests - loops' }
SpeculationTest >> testAccumulatorOverflowsInALongLoop [

	| sum |
	self atMost: 2.
	sum := SmallInteger maxVal - 9990.
	1 to: 10000 do: [ :each | sum := sum + 1 ].
	self assert: sum isInteger: 1152921504606846985
]

{ #category : 'tests - loops' }
SpeculationTest >> testCounterCrossesTheLargestSmallInteger [

	| block |
	block := [ :top | | last | top - 3 to: top do: [ :each | last := each ]. last ].
	self assert: (self heat: block on: 10 thenOn: SmallInteger maxVal) equals: SmallInteger maxVal.
	self assert: (block value: SmallInteger maxVal + 2) equals: SmallInteger maxVal + 2
]

{ #category : 'tests - loops' }
SpeculationTest >> testLimitBecomesAFloat [

	self assert: (self heat: [ :top | | last | 1 to: top do: [ :each | last := each ]. last ] on: 3 thenOn: 4.5) equals: 4
]

{ #category : 'tests - loops' }
SpeculationTest >> testVariablesRotateInALoop [

	| a b c held |
	a := 1.
	b := 2.5.
	c := #three.
	1 to: 10 do: [ :each | held := a. a := b. b := c. c := held ].
	self assert: { a. b. c } equals: #( 2.5 #three 1 )
]

{ #category : 'tests - loops' }
SpeculationTest >> testIndexLeavesTheBoundsInTheLastTurn [

	| array block |
	array := ProbeBytes new: 4.
	block := [ :top | | last | 1 to: top do: [ :index | last := array at: index ]. last ].
	self assert: (self heat: block on: 4 thenOn: 5) equals: #'bad index'
]

{ #category : 'tests - loops' }
SpeculationTest >> testIndexOffsetLeavesTheBounds [

	| array block |
	array := ProbePointers new: 4.
	block := [ :offset | | bad | bad := 0. 1 to: array size do: [ :index | (array at: index + offset) ifNotNil: [ bad := bad + 1 ] ]. bad ].
	self assert: (self heat: block on: 0 thenOn: -1) equals: 1.
	self assert: (block value: 2) equals: 2
]

{ #category : 'tests - loops' }
SpeculationTest >> testNewClassAfterANilTestIsNotTakenForNil [

	| block |
	block := [ :pair |
		(pair perform: #last withArguments: #( )) ifNotNil: [ :each | each isString ] ].
	self assert: (self heat: block on: #( 'a' ) thenOn: #( #( 1 ) )) equals: false
]

{ #category : 'tests - loops' }
SpeculationTest >> testCheckIsNotHoistedOutOfALoopThatNeverRuns [

	| block |
	block := [ :pair | | sum | sum := 0. 1 to: pair first do: [ :each | sum := sum + (pair last at: 1) ]. sum ].
	self assert: (self heat: block on: #( 3 #( 2 ) ) thenOn: #( 0 nil )) equals: 0
]

{ #category : 'tests - loops' }
SpeculationTest >> testSlotWrittenInTheLoopIsReadAgain [

	| probe sum |
	probe := ProbeFixed first: 1 second: 0.
	sum := 0.
	1 to: 5 do: [ :each | sum := sum + probe first. each = 3 ifTrue: [ probe instVarAt: 1 put: 10 ] ].
	self assert: sum equals: 23
]

{ #category : 'tests - loops' }
SpeculationTest >> testArrayShrinksByBecomeInTheLoop [

	| block |
	block := [ :turn |
		| array last |
		array := ProbePointers new: 4.
		1 to: array size do: [ :index |
			index = turn ifTrue: [ array becomeForward: (ProbePointers new: 1) ].
			last := array at: index ].
		last ].
	self assert: (self heat: block on: 0 thenOn: 3) equals: #'bad index'
]

{ #category : 'tests - loops' }
SpeculationTest >> testArrayTurnsReadOnlyInTheLoop [

	| block |
	block := [ :turn |
		| array last |
		array := ProbePointers new: 4.
		1 to: 4 do: [ :index | index = turn ifTrue: [ array locked: true ]. last := array at: index put: index ].
		last ].
	self assert: (self heat: block on: 0 thenOn: 3) equals: #'no modification'
]

{ #category : 'tests - loops' }
SpeculationTest >> testMoreLiveValuesThanRegisters [

	| block |
	block := [ :n |
		| a b c d e f g h i j k l m o p q r s t u |
		a := n + 1. b := n + 2. c := n + 3. d := n + 4. e := n + 5.
		f := n * 0.5. g := n * 1.5. h := n * 2.5. i := n * 3.5. j := n * 4.5.
		k := a * b. l := c * d. m := e * a. o := f + g. p := h + i.
		q := k - l. r := m - k. s := o * j. t := p - f. u := slot + 1.
		{ a. b. c. d. e. f. g. h. i. j. k. l. m. o. p. q. r. s. t. u } ].
	slot := 1.
	self heat: [ block value: 2 ].
	slot := 0.5.
	self assert: (block value: 2) equals: #( 3 4 5 6 7 1.0 3.0 5.0 7.0 9.0 12 30 21 4.0 12.0 -18 9 36.0 11.0 1.5 )
]

{ #category : 'tests - aliases' }
SpeculationTest >> testTwoNamesForOneObject [

	| one block |
	one := ProbeFixed new.
	block := [ :other | one first: 1. other first: 2. one first ].
	self assert: (self heat: block on: ProbeFixed new thenOn: one) equals: 2
]

{ #category : 'tests - aliases' }
SpeculationTest >> testTwoIndicesForOneElement [

	| array block |
	array := Array new: 2.
	block := [ :index | array at: 1 put: #one. array at: index put: #other. array at: 1 ].
	self assert: (self heat: block on: 2 thenOn: 1) equals: #other
]

{ #category : 'tests - aliases' }
SpeculationTest >> testBulkCopyOverwritesAKnownElement [

	| array |
	array := Array new: 2.
	array at: 1 put: 1.
	array replaceFrom: 1 to: 2 with: #( 8 9 ) startingAt: 1.
	self assert: (array at: 1) equals: 8
]

{ #category : 'tests - aliases' }
SpeculationTest >> testWideStoreOverwritesKnownBytes [

	| words |
	words := ProbeWords new: 1.
	words at: 1 put: 1.
	words int16At: 2 put: 1.
	self assert: (words at: 1) equals: 65537
]

{ #category : 'tests - aliases' }
SpeculationTest >> testReceiverChangesClassInACallee [

	| block |
	block := [ :change |
		| probe |
		probe := ProbeFixed first: 1 second: 2.
		probe first: 1 during: [ change ifTrue: [ ProbeSwapped adoptInstance: probe ] ].
		{ probe kind. probe first } ].
	self assert: (self heat: block on: false thenOn: true) equals: #( #swapped 2 )
]

{ #category : 'tests - aliases' }
SpeculationTest >> testReceiverIsForwardedInACallee [

	| block |
	block := [ :change |
		| probe |
		probe := ProbeFixed new.
		probe first: 1 during: [ change ifTrue: [ probe becomeForward: (ProbeFixed first: 9 second: 9) ] ] ].
	self assert: (self heat: block on: false thenOn: true) equals: 9
]

{ #category : 'tests - aliases' }
SpeculationTest >> testReceiverTurnsReadOnlyInACallee [

	| block |
	block := [ :change |
		| probe |
		probe := ProbeFixed new.
		probe during: [ change ifTrue: [ probe beReadOnlyObject ] ] thenFirst: 1 ].
	self should: [ self heat: block on: false thenOn: true ] raise: ModificationForbidden
]

{ #category : 'tests - escape' }
SpeculationTest >> testTemporaryObjectIsRebuilt [

	| block |
	block := [ :n | | probe | probe := ProbeFixed first: 1.5 second: 2. probe second: n + 1. probe sum ].
	self assert: (self heat: block on: 1 thenOn: 1 / 2) equals: 3.0
]

{ #category : 'tests - escape' }
SpeculationTest >> testRebuiltObjectKeepsOneIdentity [

	| block |
	block := [ :n | | one two | one := ProbeFixed new. two := { one. one }. n + 1. two first first: 5. { two last first. one == two last } ].
	self assert: (self heat: block on: 1 thenOn: 0.5) equals: #( 5 true )
]

{ #category : 'tests - escape' }
SpeculationTest >> testRebuiltObjectsFormACycle [

	| block |
	block := [ :n |
		| one two |
		one := ProbeFixed new.
		two := ProbeFixed first: one second: 7.
		one first: two.
		n + 1.
		one first first == one and: [ one first second = 7 ] ].
	self assert: (self heat: block on: 1 thenOn: 0.5)
]

{ #category : 'tests - escape' }
SpeculationTest >> testObjectEscapesOnARarePath [

	| block |
	block := [ :rare | | probe | probe := ProbeFixed first: 1 second: 2. self keep: probe if: rare. probe first: 10. probe sum ].
	self assert: (self heat: block on: false thenOn: true) equals: 12.
	self assert: slot sum equals: 12
]

{ #category : 'tests - escape' }
SpeculationTest >> testObjectEscapesOnEveryOtherTurn [

	#( true false ) do: [ :escapes |
		| probe |
		probe := ProbeFixed first: 1 second: 2.
		self keep: probe if: escapes.
		probe first: 10.
		self assert: slot == probe equals: escapes.
		self assert: slot first equals: 10 ]
]

{ #category : 'tests - escape' }
SpeculationTest >> testObjectsOfSuccessiveTurnsAreDistinct [

	| previous current |
	current := ProbeFixed first: 0 second: 0.
	1 to: 4 do: [ :each | previous := current. current := ProbeFixed first: each second: previous first ].
	self deny: previous == current.
	self assert: { previous sum. current sum } equals: #( 5 7 )
]

{ #category : 'tests - escape' }
SpeculationTest >> testTemporaryObjectKeepsItsHash [

	| probe |
	probe := ProbeFixed new.
	self assert: probe identityHash equals: probe identityHash
]

{ #category : 'tests - escape' }
SpeculationTest >> testPointsOfFloatsAreRebuilt [

	self assert: (self heat: [ :n | (1.5 @ 2.5) * 2.0 + (n @ n) ] on: 1.0 thenOn: 1 / 2) equals: 3.5 @ 5.5
]

{ #category : 'tests - escape' }
SpeculationTest >> testClosureEscapesOnARarePath [

	| block |
	block := [ :rare | | count step | count := 0. step := [ count := count + 1 ]. step value. self keep: step if: rare. step value. count ].
	self assert: (self heat: block on: false thenOn: true) equals: 2.
	self assert: slot value equals: 3
]

{ #category : 'tests - escape' }
SpeculationTest >> testSharedVariableSurvivesAFailedGuess [

	| block |
	block := [ :all | | sum | sum := 0. all do: [ :each | sum := sum + each ]. sum ].
	self assert: (self heat: block on: #( 1 2 3 ) thenOn: #( 1 2.5 3 )) equals: 6.5
]

{ #category : 'tests - escape' }
SpeculationTest >> testEscapedBlockCannotReturn [

	| block |
	block := self heat: [ :rare | self returnerIf: rare ] on: false thenOn: true.
	self should: block raise: BlockCannotReturn
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testAnotherBlockArrives [

	self heat: [ self apply: [ :n | n + 1 ] to: 1 ].
	self assert: (self apply: [ :n | n - 1 ] to: 1) equals: 0.
	self should: [ self apply: [ :a :b | a ] to: 1 ] raise: Error
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testSameBlockWithOtherCopiedValuesArrives [

	| make |
	make := [ :k | [ :n | n + k ] ].
	self assert: (self heat: [ :each | self apply: each to: 1 ] on: (make value: 1) thenOn: (make value: 5)) equals: 6
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testNonLocalReturnAfterAFailedGuess [

	self assert: (self heat: [ :all | { 1. self firstAbove: 2 in: all } ] on: #( 1 2 3 ) thenOn: #( 1 1.5 2.5 3 )) equals: #( 1 2.5 )
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testAbsentBlockRunsForTheFirstTime [

	| dictionary |
	dictionary := Dictionary new.
	dictionary at: #present put: 1.
	self assert: (self heat: [ :key | 1 + (dictionary at: key ifAbsent: [ 5 ]) ] on: #present thenOn: #absent) equals: 6
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testInlinedFramesShowOnTheStack [

	self
		assert: (self heat: [ :look | self outer: 3 if: look ] on: false thenOn: true)
		equals: #( #( #inner:if: 1.5 ) #( #outer:if: 3 ) )
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testInlinedFrameIsWrittenFromOutside [

	self assert: (self heat: [ :poke | self pokedIf: poke ] on: false thenOn: true) isFloat: 1.0
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testContextKeepsItsIdentityAcrossAFailedGuess [

	self assert: (self heat: [ :n | self contextAround: n ] on: 1 thenOn: 0.5)
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testErrorResumesInsideInlinedFrames [

	| block |
	block := [ :n | [ 1 + (self quadruple: n) ] on: MessageNotUnderstood do: [ :error | error resume: 10 ] ].
	self assert: (self heat: block on: 1 thenOn: nil) equals: 21
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testEnsureRunsOnceAfterAFailedGuess [

	| block |
	block := [ :n | slot := 0. [ [ 10 // n ] ensure: [ slot := slot + 1 ] ] on: ZeroDivide do: [ :error | nil ]. slot ].
	self assert: (self heat: block on: 1 thenOn: 0) equals: 1
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testProcessSwitchInsideInlinedFrames [

	| semaphore block |
	semaphore := Semaphore new.
	block := [ :wait | #( 1 2 3 ) inject: 0.5 into: [ :sum :each | wait ifTrue: [ semaphore wait ]. sum + each ] ].
	self heat: [ block value: false ].
	[ slot := block value: true ] forkAt: self higher.
	3 timesRepeat: [ self scavenge. semaphore signal ].
	self assert: slot equals: 6.5
]

{ #category : 'tests - inlined frames' }
SpeculationTest >> testCollectionInsideInlinedFrames [

	| block |
	block := [ :collect |
		| young raw |
		young := Array with: 'text' copy.
		raw := slot * 8.
		#( 1 ) do: [ :each | collect ifTrue: [ self collect ] ].
		{ young first. raw } ].
	slot := 4096.
	self assert: (self heat: block on: false thenOn: true) equals: #( 'text' 32768 )
]

{ #category : 'tests' }
SpeculationTest >> testStoreThatAlwaysFailsRunsItsFallback [

	| bytes store |
	bytes := ByteArray new: 1.
	store := [ :value | [ bytes at: 1 put: value ] on: Error do: [ :error | #refused ] ].
	self assert: (self heat: [ store value: $a ]) equals: #refused.
	self assert: (bytes at: 1) equals: 0.
	self assert: (store value: 7) equals: 7
]
