"
One case for each kind of fault that users reported against other Smalltalk VMs, with its
neighbours.
"
Class {
	#name : 'ReportedFaultTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'primitives' }
ReportedFaultTest >> highResolutionClock [

	<primitive: 'primitiveHighResClock'>
	^ 0
]

{ #category : 'tests' }
ReportedFaultTest >> testIntegerComparesExactlyWithAFloat [

	self atMost: self class hotRuns // 4 + 1.
	#( 36028797018963969 9007199254740993 1152921504606846721 -36028797018963967 ) do: [ :integer |
		| float |
		float := integer asFloat.
		self assert: { integer = float. integer > float. integer <= float } equals: #( false true false ).
		self assert: { float = integer. float < integer. float ~= integer } equals: #( false true true ) ]
]

{ #category : 'tests' }
ReportedFaultTest >> testSmallestIntegerDividedByMinusOne [

	| answers |
	answers := [ :a :b | { a / b. a // b. a quo: b. a * b. a abs. a \\ b. a rem: b } ] value: SmallInteger minVal value: -1.
	self assert: answers equals: (Array new: 5 withAll: 1152921504606846976) , #( 0 0 )
]

{ #category : 'tests' }
ReportedFaultTest >> testTruncationAtTheEdge [

	self assert: (1 << 60) asFloat truncated isInteger: 1152921504606846976.
	self assert: ((1 << 60) - 128) asFloat truncated isInteger: 1152921504606846848.
	self assert: (1 << 63) asFloat truncated isInteger: 9223372036854775808
]

{ #category : 'tests' }
ReportedFaultTest >> testSmallAgainstLargeInteger [

	self assert: ([ :a :b | { a < b. b < a. a negated > b negated. a = b } ] value: 1 << 31 value: 1 << 63) equals: #( true false true false )
]

{ #category : 'tests' }
ReportedFaultTest >> testBitsOfNegativeIntegers [

	self
		assert: ([ :a :b | { a bitShift: -1. a bitAnd: 255. b bitOr: 3. a bitXor: b. a bitShift: 1 } ] value: -5 value: -8)
		equals: #( -3 251 -5 3 -10 )
]

{ #category : 'tests' }
ReportedFaultTest >> testSixteenBitElementsDoNotOverlap [

	| shorts |
	shorts := DoubleByteArray new: 2.
	shorts at: 1 put: 1; at: 2 put: 258.
	self assert: { shorts at: 1. shorts at: 2 } equals: #( 1 258 )
]

{ #category : 'tests' }
ReportedFaultTest >> testScalingToADenormalRoundsOnce [

	self assert: ((11.0 timesTwoPower: -54) timesTwoPower: -1023) equals: (1.0 timesTwoPower: -1074)
]

{ #category : 'tests' }
ReportedFaultTest >> testMirrorAfterBecome [

	self assert: ([ :array | array become: (Array new: 5). thisContext objectSize: array ] value: (Array new: 3)) equals: 5
]

{ #category : 'tests' }
ReportedFaultTest >> testBecomeWithAHugeObject [

	self atMost: 1.
	self assert: ([ :bytes | bytes become: (ByteArray new: 30000000). bytes size ] value: ByteArray new) equals: 30000000
]

{ #category : 'tests' }
ReportedFaultTest >> testCopyOfTheRunningStack [

	self atMost: self class hotRuns // 8 + 1.
	self assert: thisContext copyStack method identicalTo: thisContext method
]

{ #category : 'tests' }
ReportedFaultTest >> testHugeDeadRegion [

	| holder |
	self atMost: 1.
	holder := Array with: nil with: 'after' copy.
	holder at: 1 put: (ByteArray new: (self class runsHugeCases ifTrue: [ 2500000000 ] ifFalse: [ 25000000 ])); at: 1 put: nil.
	self collect.
	self assert: holder equals: #( nil 'after' )
]

{ #category : 'tests' }
ReportedFaultTest >> testHugeInteger [

	self atMost: 1.
	self assert: ((1 << 64000000) - 1) highBit equals: 64000000
]

{ #category : 'tests' }
ReportedFaultTest >> testStoreIntoAReadOnlyPoint [

	self
		assert: ([ :point | [ point beReadOnlyObject; setX: 1 setY: 2. #stored ] on: ModificationForbidden do: [ :error | #refused ] ] value: 3 @ 4)
		equals: #refused
]

{ #category : 'tests' }
ReportedFaultTest >> testHighResolutionClock [

	self assert: self highResolutionClock > 0
]
