"
Optimised code carries what it has learnt across calls, joins and primitives, and goes back over
instructions that had no effect. None of that may show.
"
Class {
	#name : 'KnownFactsTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'runner'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'running' }
KnownFactsTest >> setUp [

	super setUp.
	runner := self class >> #evaluate:
]

{ #category : 'fixtures' }
KnownFactsTest >> evaluate: aBlock [

	^ aBlock value
]

{ #category : 'fixtures' }
KnownFactsTest >> unseen: aBlock [
	"Through a call that no compiler inlines."

	^ self send: self arguments: { aBlock } method: runner
]

{ #category : 'fixtures' }
KnownFactsTest >> kindsOf: probe around: aBlock [

	| before |
	before := probe kind.
	self unseen: aBlock.
	^ { before. probe kind. probe first }
]

{ #category : 'fixtures' }
KnownFactsTest >> endsOf: anArray around: aBlock [

	| before |
	before := anArray at: anArray size.
	self unseen: aBlock.
	^ { before. anArray size. anArray at: anArray size }
]

{ #category : 'fixtures' }
KnownFactsTest >> compare: left with: right [

	^ (left compareWith: right) sign
]

{ #category : 'fixtures' }
KnownFactsTest >> valueOf: association ifAbsent: aBlock [

	^ (association ifNil: [ aBlock ] ifNotNil: [ association ]) value
]

{ #category : 'tests - calls' }
KnownFactsTest >> testClassChangesInACall [

	| block |
	block := [ :changes |
		| probe |
		probe := ProbeFixed first: 1 second: 2.
		self kindsOf: probe around: [ changes ifTrue: [ ProbeSwapped adoptInstance: probe ] ] ].
	self assert: (self heat: block on: false thenOn: true) equals: #( #fixed #swapped 2 )
]

{ #category : 'tests - calls' }
KnownFactsTest >> testObjectIsTheArgumentOfAnExchange [

	| block |
	block := [ :changes |
		| probe |
		probe := ProbeFixed first: 1 second: 2.
		self kindsOf: probe around: [ changes ifTrue: [ ProbeSwapped new become: probe ] ] ].
	self assert: (self heat: block on: false thenOn: true) equals: #( #fixed #swapped nil )
]

{ #category : 'tests - calls' }
KnownFactsTest >> testObjectIsOneOfManyThatAreForwarded [

	| block |
	block := [ :changes |
		| probe |
		probe := ProbeFixed first: 1 second: 2.
		self kindsOf: probe around: [
			changes ifTrue: [
				(((1 to: 40) collect: [ :each | Object new ]) copyWith: probe)
					elementsForwardIdentityTo: ((1 to: 41) collect: [ :each | ProbeSwapped new ]) ] ] ].
	self assert: (self heat: block on: false thenOn: true) equals: #( #fixed #swapped nil )
]

{ #category : 'tests - calls' }
KnownFactsTest >> testArrayShrinksInACall [

	| block |
	block := [ :changes |
		| array |
		array := Array with: 1 with: 2 with: 3.
		self endsOf: array around: [ changes ifTrue: [ array becomeForward: (Array with: 7) ] ] ].
	self assert: (self heat: block on: false thenOn: true) equals: #( 3 1 7 )
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testBytesDifferAtEachPlace [

	| text |
	text := 'abcdefghijklmnopqrs'.
	self heat: [ self compare: text with: 'abd' ].
	1 to: text size do: [ :index |
		| other |
		other := text copy at: index put: (Character value: 200); yourself.
		self assert: (self compare: text with: other) equals: -1.
		self assert: (self compare: other with: text) equals: 1.
		self assert: (self compare: (text first: index - 1) with: other) equals: -1.
		self assert: (self compare: text with: (text first: index - 1)) equals: 1.
		self assert: (self compare: (text first: index - 1) with: (other first: index - 1)) equals: 0 ].
	self assert: (self compare: text with: text asSymbol) equals: 0
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testSizedInstancesOnBothSidesOfTheLargeSize [

	| block |
	block := [ :size |
		| array |
		array := Array new: size.
		array at: size put: size.
		{ array size. array at: 1. array at: size. (ByteArray new: size * 8 - 1) size } ].
	self heat: [ block value: 3 ].
	#( 254 255 256 70000 ) do: [ :size |
		self assert: (block value: size) equals: { size. nil. size. size * 8 - 1 } ]
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testBulkCopyIsNotRepeatedAfterAFailedGuess [

	| block |
	block := [ :addend |
		| array |
		array := #( 1 2 3 ) copy.
		array replaceFrom: 1 to: 2 with: array startingAt: 2.
		(array at: 1) + addend ].
	self assert: (self heat: block on: 1 thenOn: 0.5) equals: 2.5
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testByteStoreIsNotRepeatedAfterAFailedGuess [

	| block |
	block := [ :addend |
		| bytes |
		bytes := #[ 1 ] copy.
		bytes at: 1 put: (bytes at: 1) + 1.
		addend + (bytes at: 1) ].
	self assert: (self heat: block on: 1 thenOn: 0.5) equals: 2.5
]

{ #category : 'tests - joins' }
KnownFactsTest >> testSlotWrittenOnOnePath [

	| probe block |
	probe := ProbeFixed new.
	block := [ :value |
		probe first: value.
		probe first > 5 ifTrue: [ probe first: 5 ].
		probe first ].
	self assert: (self heat: [ { block value: 3. block value: 9 } ]) equals: #( 3 5 )
]

{ #category : 'tests - joins' }
KnownFactsTest >> testBlockOrAssociationIsEvaluated [

	| block |
	block := [ :association |
		| count |
		count := 0.
		{ self valueOf: association ifAbsent: [ count := count + 5 ]. count } ].
	self assert: (self heat: [ (block value: nil) , (block value: 1 -> 2) ]) equals: #( 5 5 2 0 )
]

{ #category : 'tests - joins' }
KnownFactsTest >> testBooleanOfAnUntakenBranchKeepsItsValue [

	| block |
	block := [ :number |
		| isLarge |
		isLarge := number > 5.
		isLarge ifTrue: [ { isLarge. #large } ] ifFalse: [ { isLarge } ] ].
	self assert: (self heat: block on: 1 thenOn: 9) equals: #( true #large )
]

{ #category : 'tests - arithmetic' }
KnownFactsTest >> testNarrowDividendsAtTheirLimits [

	| block |
	block := [ :number |
		| narrow signed |
		narrow := number bitAnd: 16r7FFFFFFF.
		signed := (number bitAnd: 16rFFFF) - 16r8000.
		{ narrow // 7. narrow \\ 1000003. narrow // 16r7FFFFFFF. signed // 10. signed quo: 10 } ].
	self assert: (self heat: block on: 12 thenOn: 16r7FFFFFFF) equals: #( 306783378 477206 1 3276 3276 ).
	self assert: (block value: 16r7FFFFFFE) equals: #( 306783378 477205 0 3276 3276 ).
	self assert: (block value: 16r7FFFFFFD) equals: #( 306783377 477204 0 3276 3276 ).
	self assert: (block value: 0) equals: #( 0 0 0 -3277 -3276 )
]

{ #category : 'tests - arithmetic' }
KnownFactsTest >> testProductPlusAConstantOverflows [

	| block largest |
	largest := SmallInteger maxVal.
	block := [ :number | { number * 2 + 1. number * 2 + 2. number * -2 - 3 } ].
	self
		assert: (self heat: block on: 1 thenOn: largest // 2)
		equals: { largest. largest + 1. -2 - largest }.
	self assert: (block value: largest) first - largest equals: largest + 1
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testSignedWordsAtTheirLimits [

	| words block |
	words := ProbeWords new: 3.
	block := [ :value | { words int32At: 3 put: value. words int32At: 3 } ].
	self assert: (self heat: block on: 5 thenOn: -2147483648) equals: #( -2147483648 -2147483648 ).
	self assert: (block value: 2147483647) equals: #( 2147483647 2147483647 ).
	self assertFailed: (block value: 2147483648) first.
	self assertFailed: (self heat: [ :index | words int32At: index ] on: 3 thenOn: 4)
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testNaNKeepsItsSignAndPayloadAsASingle [

	| bytes block |
	bytes := ProbeBytes new: 4.
	block := [ :float | bytes singleAt: 0 put: float; singleAt: 0 ].
	#( 16rFFF81234 16r7FF81234 ) do: [ :high | | nan answer |
		nan := Float nan.
		nan basicAt: 1 put: high; basicAt: 2 put: 16r60000001.
		answer := self heat: [ block value: nan ].
		self assert: { answer basicAt: 1. answer basicAt: 2 } equals: { high. 16r60000000 } ]
]

{ #category : 'tests - primitives' }
KnownFactsTest >> testValuesAmongBytesStayInsideThem [

	| bytes block |
	bytes := ProbeBytes new: 13.
	block := [ :offset | bytes doubleAt: offset put: offset - 0.25; doubleAt: offset ].
	self assert: (self heat: block on: 0 thenOn: 5) equals: 4.75.
	self assert: (self heat: [ bytes signedShortAt: 11 ]) equals: 16r4013.
	self assertFailed: (block value: 6).
	self assertFailed: (self heat: [ :offset | bytes doubleAt: offset ] on: 1 thenOn: -1)
]

{ #category : 'tests - calls' }
KnownFactsTest >> testManyClassesInheritOneMethodAndOneDoesNot [

	| objects block |
	objects := { Object new. #a. 'a'. #( ). #[ ]. 1 -> 2. nil. $a. Set new }.
	block := [ :last | (objects copyWith: last) count: [ :each | each isNumber ] ].
	self assert: (self heat: block on: true thenOn: 3) equals: 1.
	objects first becomeForward: 1 / 3.
	self assert: (block value: true) equals: 1
]
