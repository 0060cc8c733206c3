"
SmallInteger arithmetic at its boundaries. The crossed cases check each fast path against the same
sum done on large integers.
"
Class {
	#name : 'SmallArithmeticTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'fixtures' }
SmallArithmeticTest >> boundaries [

	^ #( 0 1 -1 2 -2 3 -7 255 4096 -4097 1073741823 1073741824 -1073741824 2147483648 -2147483649 4294967296 9007199254740993 576460752303423488 1152921504606846974 1152921504606846975 -1152921504606846975 -1152921504606846976 )
]

{ #category : 'fixtures' }
SmallArithmeticTest >> pairsDo: aBlock [

	self atMost: self class hotRuns // 400 + 1.
	self boundaries do: [ :a | self boundaries do: [ :b | aBlock value: a value: b ] ]
]

{ #category : 'fixtures' }
SmallArithmeticTest >> large [

	^ 1267650600228229401496703205376
]

{ #category : 'tests' }
SmallArithmeticTest >> testRange [

	self assert: SmallInteger maxVal equals: 1152921504606846975.
	self assert: (SmallInteger maxVal + 1) class equals: LargePositiveInteger.
	self assert: (SmallInteger minVal - 1) class equals: LargeNegativeInteger.
	self assert: (SmallInteger maxVal + 1 - 1) class equals: SmallInteger
]

{ #category : 'tests' }
SmallArithmeticTest >> testAddAndSubtract [

	self pairsDo: [ :a :b |
		self assert: a + b isInteger: self large + a + b - self large.
		self assert: a - b isInteger: self large + a - b - self large ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testMultiply [

	self pairsDo: [ :a :b | self assert: a * b isInteger: self large * a * b // self large ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testCompare [

	self pairsDo: [ :a :b |
		| x y |
		x := self large + a.
		y := self large + b.
		self assert: { a < b. a > b. a <= b. a >= b. a = b. a ~= b } equals: { x < y. x > y. x <= y. x >= y. x = y. x ~= y } ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testCompareAndBranch [

	self pairsDo: [ :a :b |
		| bits |
		bits := 0.
		a < b ifTrue: [ bits := bits + 1 ].
		a > b ifTrue: [ bits := bits + 2 ].
		a <= b ifFalse: [ bits := bits + 4 ].
		a >= b ifFalse: [ bits := bits + 8 ].
		a = b ifTrue: [ bits := bits + 16 ].
		a ~= b ifFalse: [ bits := bits + 32 ].
		self assert: bits equals: (#( 9 48 6 ) at: (a - b) sign + 2) ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testFlooredDivision [

	self pairsDo: [ :a :b |
		b = 0 ifFalse: [
			self assert: a // b isInteger: a * self large // (b * self large).
			self assert: a \\ b isInteger: a - (a // b * b) ] ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testTruncatedDivision [

	self pairsDo: [ :a :b |
		b = 0 ifFalse: [
			self assert: (a quo: b) isInteger: (a * self large quo: b * self large).
			self assert: (a rem: b) isInteger: a - ((a quo: b) * b) ] ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testExactDivision [

	self pairsDo: [ :a :b |
		(b ~= 0 and: [ a \\ b = 0 ])
			ifTrue: [ self assert: a / b isInteger: a // b ]
			ifFalse: [ self assertFailed: (self primitive: 10 on: a with: b) ] ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testRoundingDirections [

	self assert: { 7 // 2. -7 // 2. 7 // -2. -7 // -2 } equals: #( 3 -4 -4 3 ).
	self assert: { 7 \\ 2. -7 \\ 2. 7 \\ -2. -7 \\ -2 } equals: #( 1 1 -1 -1 ).
	self assert: { 7 quo: 2. -7 quo: 2. 7 quo: -2. -7 quo: -2 } equals: #( 3 -3 -3 3 )
]

{ #category : 'tests' }
SmallArithmeticTest >> testBitOperations [

	self pairsDo: [ :a :b |
		self assert: (a bitAnd: b) + (a bitOr: b) equals: a + b.
		self assert: (a bitXor: b) isInteger: (a bitOr: b) - (a bitAnd: b).
		self assert: (a bitAnd: b) isInteger: (a * self large bitAnd: b * self large) // self large ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testShift [

	self atMost: self class hotRuns // 200 + 1.
	(self boundaries reject: [ :each | each = 0 ]) do: [ :a |
		#( 0 1 3 29 31 32 59 60 61 63 64 65 128 ) do: [ :count |
			| power |
			power := 2 raisedTo: count.
			self assert: (a bitShift: count) isInteger: a * power.
			self assert: (a bitShift: count negated) isInteger: a // power ] ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testZeroShiftedFarIsASmallInteger [

	self assert: (0 bitShift: 64) isInteger: 0
]

{ #category : 'tests' }
SmallArithmeticTest >> testShiftByTheExtremes [

	self assert: (5 bitShift: -1000000) equals: 0.
	self assert: (-5 bitShift: -1000000) equals: -1.
	self assertFailed: (self primitive: 17 on: 1 with: SmallInteger maxVal)
]

{ #category : 'tests' }
SmallArithmeticTest >> testConstantOperands [
	"Compilers reduce these to shifts, masks, immediates and multiplications."

	self atMost: self class hotRuns // 20 + 1.
	self boundaries do: [ :a |
		| by |
		by := [ :selector :operand | a perform: selector with: operand ].
		self
			assert: { a + 4095. a - 4097. a * 8. a * -1. a * 10. a * 0. 0 - a. a // 1. a // -1. a // 8. a // 10. a // -3. a \\ 1. a \\ 8. a \\ 10. a \\ -8 }
			equals: { by value: #+ value: 4095. by value: #- value: 4097. by value: #* value: 8. a negated. by value: #* value: 10. 0. a negated. a. a negated. by value: #// value: 8. by value: #// value: 10. by value: #// value: -3. 0. by value: #\\ value: 8. by value: #\\ value: 10. by value: #\\ value: -8 }.
		self
			assert: { a bitAnd: 255. a bitAnd: -256. a bitOr: 5. a bitShift: 3. a bitShift: -3. a bitShift: -70. a bitShift: 60 }
			equals: { a \\ 256. a - (a \\ 256). by value: #bitOr: value: 5. a * 8. a // 8. a // self large. a * 1152921504606846976 } ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testOverflowFails [

	self assertFailed: (self primitive: 1 on: SmallInteger maxVal with: 1).
	self assertFailed: (self primitive: 2 on: SmallInteger minVal with: 1).
	self assertFailed: (self primitive: 9 on: 1073741824 with: 1073741824).
	self assert: (self primitive: 9 on: -1073741824 with: 1073741824) equals: SmallInteger minVal
]

{ #category : 'tests' }
SmallArithmeticTest >> testZeroDivisorFails [

	10 to: 13 do: [ :number | self assertFailed: (self primitive: number on: 1 with: 0) ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testOtherOperandsFail [

	self atMost: 100.
	1 to: 17 do: [ :number |
		#( nil $a 'text' ) do: [ :each | self assertFailed: (self primitive: number on: 1 with: each) ] ]
]

{ #category : 'tests' }
SmallArithmeticTest >> testMakePoint [

	self assert: (3 @ -4) y equals: -4.
	self assert: (1.5 @ self large) x equals: 1.5
]

{ #category : 'tests' }
SmallArithmeticTest >> testHashMultiply [

	self assert: (self primitive: 159 on: 1) equals: 1664525.
	self assert: (self primitive: 159 on: 268435455) equals: 266770931.
	self assert: (self primitive: 159 on: SmallInteger maxVal) equals: 266770931
]

{ #category : 'tests' }
SmallArithmeticTest >> testCharacters [

	self assert: (self primitive: 170 on: Character with: 97) identicalTo: $a.
	self assert: (self primitive: 170 on: 97) identicalTo: $a.
	self assert: (self primitive: 171 on: (Character value: 1073741823)) equals: 1073741823.
	self assertFailed: (self primitive: 170 on: Character with: -1).
	self assertFailed: (self primitive: 170 on: Character with: 1073741824)
]
