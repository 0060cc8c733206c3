"
Immediate and boxed floats, and their meeting with integers.
"
Class {
	#name : 'FloatArithmeticTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'fixtures' }
FloatArithmeticTest >> high: high low: low [
	"Multiplying gives the float its proper form, immediate or boxed."

	| float |
	float := BoxedFloat64 basicNew: 2.
	float basicAt: 1 put: high; basicAt: 2 put: low.
	^ float * 1.0
]

{ #category : 'fixtures' }
FloatArithmeticTest >> boundaries [

	^ self cached: #boundaries is: [
		{ 0.0. -0.0. 1.0. -1.5. 0.1. 1.0e-38. 5.0e-39. 6.0e38. 7.0e38. 1.0e300. -1.0e-300. self high: 0 low: 1. Float infinity. Float infinity negated. Float nan } ]
]

{ #category : 'fixtures' }
FloatArithmeticTest >> pairsDo: aBlock [

	self atMost: self class hotRuns // 200 + 1.
	self boundaries do: [ :a | self boundaries do: [ :b | aBlock value: a value: b ] ]
]

{ #category : 'fixtures' }
FloatArithmeticTest >> primitive: number float: receiver with: argument [
	"The boxed primitive of that number, or its twin for immediates."

	^ self primitive: (receiver class == SmallFloat64 ifTrue: [ number + 500 ] ifFalse: [ number ]) on: receiver with: argument
]

{ #category : 'tests' }
FloatArithmeticTest >> testEdgesOfTheImmediateRange [

	self assert: (self high: 16r38000000 low: 0) class equals: BoxedFloat64.
	self assert: (self high: 16r38000000 low: 1) class equals: SmallFloat64.
	self assert: (self high: 16r47FFFFFF low: 16rFFFFFFFF) class equals: SmallFloat64.
	self assert: (self high: 16r48000000 low: 0) class equals: BoxedFloat64.
	self assert: (self high: 16rB8000000 low: 0) class equals: BoxedFloat64.
	self assert: (self high: 16r80000000 low: 0) class equals: SmallFloat64.
	self assert: (self high: 0 low: 1) class equals: BoxedFloat64
]

{ #category : 'tests' }
FloatArithmeticTest >> testBitsSurviveBoxingAndUnboxing [

	self atMost: 300.
	#( 0 16r80000000 16r37FFFFFF 16r38000000 16r3FF00000 16rC7FFFFFF 16r48000000 16r7FEFFFFF ) do: [ :high |
		#( 0 1 16rFFFFFFFF ) do: [ :low |
			| float |
			float := self high: high low: low.
			self assert: { float basicAt: 1. float basicAt: 2 } equals: { high. low } ] ]
]

{ #category : 'tests' }
FloatArithmeticTest >> testHalvesHaveTwoIndices [

	self assertFailed: (self primitive: 38 on: 1.5 with: 0).
	self assertFailed: (self primitive: 38 on: 1.0e300 with: 3).
	self assertFailed: (self primitive: 39 on: 1.5 withAll: #( 1 0 )).
	self assertFailed: (self primitive: 39 on: (BoxedFloat64 basicNew: 2) withAll: #( 1 16r100000000 ))
]

{ #category : 'tests' }
FloatArithmeticTest >> testKnownAnswers [

	self assert: 0.1 + 0.2 isFloat: 0.30000000000000004.
	self assert: 1.0 / 3.0 isFloat: 0.3333333333333333.
	self assert: 1.0e30 * 1.0e30 / (1.0e30 * 1.0e30) isFloat: 1.0.
	self assert: 1.0e308 * 10.0 isFloat: Float infinity.
	self assert: 0.0 * -1.0 isFloat: -0.0.
	self assert: Float infinity - Float infinity isFloat: Float nan
]

{ #category : 'tests' }
FloatArithmeticTest >> testInlineArithmeticAgreesWithThePrimitives [

	self pairsDo: [ :a :b |
		self assert: a + b isFloat: (self primitive: 41 float: a with: b).
		self assert: a - b isFloat: (self primitive: 42 float: a with: b).
		self assert: a * b isFloat: (self primitive: 49 float: a with: b).
		b = 0.0
			ifTrue: [ self assertFailed: (self primitive: 50 float: a with: b) ]
			ifFalse: [ self assert: a / b isFloat: (self primitive: 50 float: a with: b) ] ]
]

{ #category : 'tests' }
FloatArithmeticTest >> testInlineComparisonAgreesWithThePrimitives [

	self pairsDo: [ :a :b |
		| expected |
		expected := #( 43 44 45 46 47 48 ) collect: [ :number | self primitive: number float: a with: b ].
		self assert: { a < b. a > b. a <= b. a >= b. a = b. a ~= b } equals: expected.
		self
			assert: {
				a < b ifTrue: [ true ] ifFalse: [ false ]. a > b or: [ false ]. a <= b and: [ true ].
				a >= b or: [ false ]. a = b and: [ true ]. a ~= b or: [ false ] }
			equals: expected ]
]

{ #category : 'tests' }
FloatArithmeticTest >> testNaNIsUnordered [

	| nan |
	nan := Float nan.
	self assert: { nan < 1.0. nan >= 1.0. 1.0 <= nan. 1 > nan. nan = nan. nan ~= nan. 1 ~= nan } equals: #( false false false false false true true )
]

{ #category : 'tests' }
FloatArithmeticTest >> testZerosAreEqualButNotIdentical [

	self assert: 0.0 = -0.0.
	self deny: 0.0 == (0.0 * -1.0)
]

{ #category : 'tests' }
FloatArithmeticTest >> testMixedWithSmallIntegers [

	self assert: 1 + 0.5 isFloat: 1.5.
	self assert: 0.5 - 2 isFloat: -1.5.
	self assert: 3 / 2.0 isFloat: 1.5.
	self assert: 1.0e300 * 2 isFloat: 2.0e300.
	self assert: { 1 = 1.0. 1.0 = 1. 1 < 1.5. 1.5 < 1 } equals: #( true true true false )
]

{ #category : 'tests' }
FloatArithmeticTest >> testWideIntegerArgumentIsRounded [

	self assert: 1.0 + 9007199254740993 isFloat: 9007199254740992.0
]

{ #category : 'tests' }
FloatArithmeticTest >> testConversionRoundsToEven [

	self assert: 9007199254740993 asFloat isFloat: 9007199254740992.0.
	self assert: 9007199254740995 asFloat isFloat: 9007199254740996.0.
	self assert: SmallInteger maxVal asFloat isFloat: 1152921504606846976.0
]

{ #category : 'tests' }
FloatArithmeticTest >> testTruncation [

	self assert: (#( 2.9 -2.9 -0.0 1.0e-300 -1152921504606846976.0 ) collect: [ :each | each truncated ]) equals: #( 2 -2 0 0 -1152921504606846976 ).
	self assertFailed: (self primitive: 551 on: 1152921504606846976.0).
	self assertFailed: (self primitive: 551 on: 1.0e19).
	self assertFailed: (self primitive: 51 on: Float nan).
	self assertFailed: (self primitive: 51 on: Float infinity)
]

{ #category : 'tests' }
FloatArithmeticTest >> testParts [

	self assert: (self primitive: 552 on: -2.75) isFloat: -0.75.
	self assert: (self primitive: 52 on: 1.0e300) isFloat: 0.0.
	self assert: (self primitive: 553 on: 10.0) equals: 3.
	self assert: (self primitive: 53 on: 1.0e300) equals: 996
]

{ #category : 'tests' }
FloatArithmeticTest >> testScaling [

	self assert: (1.5 timesTwoPower: 2) isFloat: 6.0.
	self assert: ((1.5 timesTwoPower: 500) timesTwoPower: -500) isFloat: 1.5.
	self assert: (1.5 timesTwoPower: 1 << 40) isFloat: Float infinity.
	self assert: (-1.5 timesTwoPower: -1 << 40) isFloat: -0.0
]

{ #category : 'tests' }
FloatArithmeticTest >> testFunctions [

	self assert: (self primitive: 555 on: 2.25) isFloat: 1.5.
	self assert: (self primitive: 55 on: (1.0 timesTwoPower: 400)) isFloat: (1.0 timesTwoPower: 200).
	self assertFailed: (self primitive: 555 on: -1.0).
	self assert: ((self primitive: 556 on: 1.0) - 0.8414709848078965) abs < 1.0e-15.
	self assert: ((self primitive: 557 on: 1.0) - 0.7853981633974483) abs < 1.0e-15.
	self assert: ((self primitive: 558 on: 10.0) - 2.302585092994046) abs < 1.0e-15.
	self assert: ((self primitive: 559 on: 1.0) - 2.718281828459045) abs < 1.0e-15
]

{ #category : 'tests' }
FloatArithmeticTest >> testFunctionsOfBoxedFloats [

	self assert: (self primitive: 56 on: 1.0e-300) isFloat: 1.0e-300.
	self assert: (self primitive: 57 on: 1.0e-300) isFloat: 1.0e-300.
	self assert: (self primitive: 58 on: Float infinity) isFloat: Float infinity.
	self assert: (self primitive: 59 on: -1.0e300) isFloat: 0.0
]

{ #category : 'tests' }
FloatArithmeticTest >> testOtherOperandsFail [

	self atMost: 100.
	41 to: 50 do: [ :number |
		#( nil $a 18446744073709551616 ) do: [ :each |
			self assertFailed: (self primitive: number float: 1.5 with: each).
			self assertFailed: (self primitive: number float: 1.0e300 with: each) ] ]
]
