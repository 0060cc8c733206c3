Class {
	#name : 'BuiltinNumberTest',
	#superclass : 'BuiltinTestCase',
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'tests' }
BuiltinNumberTest >> testDivisionsOfLargeIntegers [
	| big |
	big := 10 raisedTo: 30.
	self
		assert: {
			big negated // 7 * 7 + (big negated \\ 7).
			(big negated quo: 7) * 7 + (big negated rem: 7) }
		equals: { big negated. big negated }.
	self
		assert: { big negated \\ 7. big negated rem: 7. 5 // big. -5 // big. big / (big * 3) }
		equals: { 6. -1. 0. -1. 1 / 3 }.
	self should: [ big // 0 ] raise: ZeroDivide
]

{ #category : 'tests' }
BuiltinNumberTest >> testBitsOfLargeIntegers [
	| big |
	big := (1 << 100) + 5.
	self
		assert: {
			big bitAnd: 7.
			big negated bitAnd: 7.
			big bitXor: big.
			big negated >> 99.
			big highBit.
			(big negated bitOr: big) }
		equals: #( 5 3 0 -3 101 -1 )
]

{ #category : 'tests' }
BuiltinNumberTest >> testPrintingIntegers [
	self assert: 25 factorial prints: '15511210043330985984000000'.
	self assert: (10 raisedTo: 40) negated - 1 prints: '-10000000000000000000000000000000000000001'.
	self assert: SmallInteger minVal prints: '-1152921504606846976'.
	self assert: (255 radix: 16) equals: 'FF'.
	self assert: (7 printPaddedWith: $0 to: 3) equals: '007'
]

{ #category : 'tests' }
BuiltinNumberTest >> testFractions [
	self assert: 1 / 2 + (1 / 3) prints: '(5/6)'.
	self assert: 1 / 2 + (1 / 2) identicalTo: 1.
	self assert: 6 / -4 prints: '(-3/2)'.
	self
		assert: { (-7 / 2) floor. (-7 / 2) ceiling. (-7 / 2) rounded. (-7 / 2) truncated }
		equals: #( -4 -3 -4 -3 ).
	self assert: (2 raisedTo: -2) equals: 1 / 4
]

{ #category : 'tests' }
BuiltinNumberTest >> testConversionToFloatRoundsToNearest [
	self assert: (1 / 3) asFloat equals: 1.0 / 3.0.
	self assert: ((1 << 70) + (1 << 17)) asFloat equals: (1 << 70) asFloat.
	self assert: ((1 << 70) + (1 << 17) + 1) asFloat truncated equals: (1 << 70) + (1 << 18).
	self assert: (1 / (1 << 1074)) asFloat equals: Float fmin.
	self assert: (1 << 1024) asFloat isInfinite
]

{ #category : 'tests' }
BuiltinNumberTest >> testMixedComparisonsAreExact [
	self deny: 1 / 10 equals: 0.1.
	self assert: 1 / 2 equals: 0.5.
	self assert: (1 / 2) hash equals: 0.5 hash.
	self assert: 2 hash equals: 2.0 hash.
	self assert: (1 << 2000) < Float infinity.
	self deny: (1 << 70) < Float nan
]

{ #category : 'tests' }
BuiltinNumberTest >> testPrintingFloats [
	self assert: (#( 0.1 100.0 -1.5 0.0001 0.00001 1.0e15 1.0e16 1.0e100 5.0e-324
		1.7976931348623157e308 1.0e23 ) collect: [ :each | each printString ])
		equals: #(
			'0.1' '100.0' '-1.5' '0.0001' '1.0e-5' '1.0e15' '1.0e16' '1.0e100' '5.0e-324'
				'1.7976931348623157e308' '1.0e23' ).
	self assert: 0.1 + 0.2 prints: '0.30000000000000004'.
	self assert: Float nan prints: 'Float nan'.
	self assert: (2 / 3 printShowingDecimalPlaces: 2) equals: '0.67'
]

{ #category : 'tests' }
BuiltinNumberTest >> testPrintedFloatsReadBack [
	| x |
	x := 1.2345e-200.
	20 timesRepeat: [
		x := x * 7.77e19.
		self assert: x printString asNumber equals: x ]
]

{ #category : 'tests' }
BuiltinNumberTest >> testFunctions [
	self assert: 16 sqrt equals: 4.
	self assert: 1 exp ln closeTo: 1.
	self assert: (12 gcd: 18) + (4 lcm: 6) equals: 18.
	self should: [ 1.0 / 0 ] raise: ZeroDivide
]

{ #category : 'tests' }
BuiltinNumberTest >> testPoints [
	self assert: (1 @ 2) * 3 + 1 prints: '(4@7)'.
	self assert: 2 * (1 @ 2) equals: 2 @ 4
]

{ #category : 'tests' }
BuiltinNumberTest >> testSieveAndFibonacci [
	self assert: { 1 benchmark. 10 benchFib } equals: #( 1028 177 )
]
