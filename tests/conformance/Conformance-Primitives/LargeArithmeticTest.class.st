"
Large integers, around the sizes of a SmallInteger, a word and two words.
"
Class {
	#name : 'LargeArithmeticTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'fixtures' }
LargeArithmeticTest >> boundaries [

	^ #( 1 -3 1152921504606846976 -1152921504606846977 9223372036854775807 9223372036854775808 -9223372036854775808 18446744073709551615 18446744073709551616 -18446744073709551616 340282366920938463463374607431768211455 -340282366920938463463374607431768211457 )
]

{ #category : 'fixtures' }
LargeArithmeticTest >> pairsDo: aBlock [

	self atMost: self class hotRuns // 500 + 1.
	self boundaries do: [ :a | self boundaries do: [ :b | aBlock value: a value: b ] ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testKnownAnswers [

	self atMost: 100.
	self assert: 18446744073709551615 + 1 equals: 18446744073709551616.
	self assert: 18446744073709551615 * 18446744073709551615 equals: 340282366920938463426481119284349108225.
	self assert: -340282366920938463463374607431768211457 // 18446744073709551616 equals: -18446744073709551617.
	self assert: (3 raisedTo: 100) printString equals: '515377520732011331036461129765621272702107522001'
]

{ #category : 'tests' }
LargeArithmeticTest >> testResultsAreNormalised [

	self assert: 18446744073709551616 - 18446744073709551615 isInteger: 1.
	self assert: 1152921504606846976 negated isInteger: SmallInteger minVal.
	self assert: (18446744073709551616 bitShift: -60) isInteger: 16.
	self assert: (18446744073709551616 bitAnd: 18446744073709551615) isInteger: 0.
	self assert: (36893488147419103232 - 18446744073709551617) basicSize equals: 8
]

{ #category : 'tests' }
LargeArithmeticTest >> testAdditionIsUndoneBySubtraction [

	self pairsDo: [ :a :b | self assert: a + b - b isInteger: a. self assert: a - b isInteger: (b - a) negated ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testMultiplicationIsUndoneByDivision [

	self pairsDo: [ :a :b | self assert: a * b / b isInteger: a. self assert: a * b \\ b isInteger: 0 ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testQuotientAndRemainder [

	self pairsDo: [ :a :b |
		self assert: a // b * b + (a \\ b) isInteger: a.
		self assert: (a quo: b) * b + (a rem: b) isInteger: a.
		self assert: (a \\ b) abs < b abs.
		self assert: (a \\ b) sign * b sign >= 0.
		self assert: (a rem: b) sign * a sign >= 0 ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testOrder [

	self pairsDo: [ :a :b |
		| sign |
		sign := (a - b) sign.
		self assert: { a < b. a <= b. a = b. a >= b. a > b } equals: { sign < 0. sign <= 0. sign = 0. sign >= 0. sign > 0 } ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testBitOperationsAreTwosComplement [

	self pairsDo: [ :a :b |
		self assert: (a bitAnd: b) + (a bitOr: b) isInteger: a + b.
		self assert: (a bitXor: b) isInteger: (a bitOr: b) - (a bitAnd: b) ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testShift [

	self atMost: 10.
	self boundaries do: [ :a |
		#( 0 1 7 8 63 64 65 200 ) do: [ :count |
			self assert: (a bitShift: count) isInteger: a * (2 raisedTo: count).
			self assert: (a bitShift: count negated) isInteger: a // (2 raisedTo: count) ] ]
]

{ #category : 'tests' }
LargeArithmeticTest >> testThousandsOfDigits [

	| a b |
	self atMost: 2.
	a := 7 raisedTo: 9000.
	b := (3 raisedTo: 5000) + 1.
	self assert: a * b + 5 // b equals: a.
	self assert: a * b + 5 \\ b equals: 5.
	self assert: a highBit equals: 25267
]

{ #category : 'tests' }
LargeArithmeticTest >> testZeroDivisor [

	self atMost: 100.
	self should: [ 18446744073709551616 // 0 ] raise: ZeroDivide.
	self should: [ 18446744073709551616 \\ 0 ] raise: ZeroDivide.
	self should: [ 18446744073709551616 / 0 ] raise: ZeroDivide
]
