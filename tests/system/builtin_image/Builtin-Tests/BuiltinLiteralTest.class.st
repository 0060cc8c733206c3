Class {
	#name : 'BuiltinLiteralTest',
	#superclass : 'BuiltinTestCase',
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'tests' }
BuiltinLiteralTest >> testIntegers [
	self assert: #( 16r1F 2r101 36rZ -16r10 1e3 2r1e4 ) equals: #( 31 5 35 -16 1000 16 ).
	self assert: 3-4 equals: -1.
	self assert: 3 - -4 equals: 7
]

{ #category : 'tests' }
BuiltinLiteralTest >> testIntegersAtTheEdgeOfTheSmallOnes [
	self assert: (#( 1152921504606846975 1152921504606846976 -1152921504606846976
		-1152921504606846977 ) collect: [ :each | each class ])
		equals: { SmallInteger. LargePositiveInteger. SmallInteger. LargeNegativeInteger }.
	self
		assert: -123456789012345678901234567890
		equals: -123456789012345 * 1000000000000000 - 678901234567890
]

{ #category : 'tests' }
BuiltinLiteralTest >> testFractions [
	self assert: 25e-2 equals: 1 / 4.
	self assert: 100e-2 identicalTo: 1.
	self assert: 3.14s2 prints: '3.14s2'.
	self assert: 1.50s + 1 prints: '2.50s2'
]

{ #category : 'tests' }
BuiltinLiteralTest >> testFloats [
	self assert: 2r1.1 equals: 1.5.
	self assert: 1.5e2 equals: 150.0.
	self assert: 0.1 asTrueFraction equals: 3602879701896397 / 36028797018963968.
	self assert: 1.0e300 class equals: BoxedFloat64.
	self assert: -0.0 signBit equals: 1
]

{ #category : 'tests' }
BuiltinLiteralTest >> testText [
	self assert: 'it''s' size equals: 4.
	self assert: 'café' last asInteger equals: 233.
	self assert: '€1' class equals: WideString.
	self assert: $€ asInteger equals: 8364.
	self assert: #'€' identicalTo: (String with: $€) asSymbol.
	self assert: #'at:put:' identicalTo: #at:put:.
	self assert: { $]. $'. $" } size equals: 3
]

{ #category : 'tests' }
BuiltinLiteralTest >> testArrays [
	self assert: #( a at:put: + nil true (1 -2) #(3) #[4] #b 'c' $d )
		equals: { #a. #at:put:. #+. nil. true. { 1. -2 }. { 3 }. ByteArray with: 4. #b. 'c'. $d }
]

{ #category : 'tests' }
BuiltinLiteralTest >> testLiteralsAreReadOnly [
	{ 'abc'. #( 1 ). #( #( 1 ) ) first. #[ 1 ]. #abc } do: [ :each |
		self assert: each isReadOnlyObject ].
	self should: [ #( 1 ) at: 1 put: 2 ] raise: ModificationForbidden.
	self deny: #( 1 ) copy isReadOnlyObject
]

{ #category : 'tests' }
BuiltinLiteralTest >> testEqualNumbersOfTwoKindsStayApart [
	self
		assert: ({ 5. 5.0. 0.0. -0.0 } collect: [ :each | each printString ])
		equals: #( '5' '5.0' '0.0' '-0.0' )
]

{ #category : 'tests' }
BuiltinLiteralTest >> testPragmas [
	<first: 1 second: #( 2 ) > <marker>
	| pragmas |
	pragmas := (self class >> #testPragmas) pragmas.
	self assert: (pragmas collect: [ :each | each selector ]) holds: #( first:second: marker ).
	self assert: pragmas first arguments holds: #( 1 #( 2 ) ).
	self assert: thisContext selector equals: #testPragmas
]
