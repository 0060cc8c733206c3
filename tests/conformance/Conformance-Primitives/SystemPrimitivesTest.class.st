"
Clocks, attributes, parameters, and how primitives are bound and fail.
"
Class {
	#name : 'SystemPrimitivesTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'primitives' }
SystemPrimitivesTest >> missingFunction [

	<primitive: 'primitiveThatDoesNotExist' module: 'MiscPrimitivePlugin' error: code>
	^ code
]

{ #category : 'primitives' }
SystemPrimitivesTest >> missingModule [

	<primitive: 'primitiveAnything' module: 'NoSuchPlugin' error: code>
	^ code
]

{ #category : 'primitives' }
SystemPrimitivesTest >> lookUpIn: aFolder [

	<primitive: 'primitiveDirectoryLookup' module: 'FilePlugin' error: code>
	^ code
]

{ #category : 'primitives' }
SystemPrimitivesTest >> hash: aString from: initial [

	<primitive: 'primitiveStringHash' module: 'MiscPrimitivePlugin'>
	^ #failed
]

{ #category : 'primitives' }
SystemPrimitivesTest >> index: code in: aString from: start [

	<primitive: 'primitiveIndexOfAsciiInString' module: 'MiscPrimitivePlugin'>
	^ #failed
]

{ #category : 'primitives' }
SystemPrimitivesTest >> compare: one with: other order: order [

	<primitive: 'primitiveCompareString' module: 'MiscPrimitivePlugin'>
	^ #failed
]

{ #category : 'primitives' }
SystemPrimitivesTest >> find: key in: body from: start table: table [

	<primitive: 'primitiveFindSubstring' module: 'MiscPrimitivePlugin'>
	^ #failed
]

{ #category : 'primitives' }
SystemPrimitivesTest >> translate: aString from: start to: stop table: table [

	<primitive: 'primitiveTranslateStringWithTable' module: 'MiscPrimitivePlugin'>
	^ #failed
]

{ #category : 'primitives' }
SystemPrimitivesTest >> failWith: a and: b [

	<primitive: 60 error: code>
	| local |
	^ { a. b. local }
]

{ #category : 'fixtures' }
SystemPrimitivesTest >> caseBlindOrder [

	^ self cached: #order is: [
		| order |
		order := ByteArray new: 256.
		0 to: 255 do: [ :code | order at: code + 1 put: ((code between: 97 and: 122) ifTrue: [ code - 32 ] ifFalse: [ code ]) ].
		order ]
]

{ #category : 'tests' }
SystemPrimitivesTest >> testFailureLeavesArgumentsAndTemporariesAlone [

	self assert: (self failWith: #( 1 ) and: 2) equals: #( #( 1 ) 2 nil )
]

{ #category : 'tests' }
SystemPrimitivesTest >> testMissingNamedPrimitive [

	self atMost: 20.
	self assert: (#( nil #'not found' ) includes: self missingFunction).
	self assert: (#( nil #'not found' ) includes: self missingModule)
]

{ #category : 'tests' }
SystemPrimitivesTest >> testNamedPrimitiveWithTooFewArgumentsHasNoErrorCode [

	self assert: (self lookUpIn: 1) equals: nil
]

{ #category : 'tests' }
SystemPrimitivesTest >> testUnassignedNumberFails [

	self assertFailed: (self primitive: 999 on: nil)
]

{ #category : 'tests' }
SystemPrimitivesTest >> testStringHash [

	self assert: (self hash: '' from: 5) equals: 5.
	self assert: (self hash: 'ab' from: 0) equals: (97 * 1664525 + 98) * 1664525 \\ 268435456
]

{ #category : 'tests' }
SystemPrimitivesTest >> testStringSearch [

	self assert: { self index: 98 in: 'abab' from: 3. self index: 99 in: 'abab' from: 1 } equals: #( 4 0 ).
	self assert: (self find: 'LO' in: 'hello' from: 1 table: self caseBlindOrder) equals: 4.
	self assert: (self find: 'LOW' in: 'hello' from: 1 table: self caseBlindOrder) equals: 0
]

{ #category : 'tests' }
SystemPrimitivesTest >> testStringComparison [

	self assert: (#( 'ABD' 'ABC' 'AB' ) collect: [ :each | self compare: 'abc' with: each order: self caseBlindOrder ]) equals: #( 1 2 3 )
]

{ #category : 'tests' }
SystemPrimitivesTest >> testStringTranslation [

	| text |
	text := 'hello' copy.
	self translate: text from: 2 to: 4 table: self caseBlindOrder.
	self assert: text equals: 'hELLo'.
	self assert: (self translate: text from: 2 to: 6 table: self caseBlindOrder) equals: #failed
]

{ #category : 'tests' }
SystemPrimitivesTest >> testClocks [
	"The microsecond clock counts from 1901; this is the start of 2020."

	self assert: (self primitive: 240 on: nil) > 3755289600000000.
	self assert: ((self primitive: 135 on: nil) between: 0 and: 16r1FFFFFFF)
]

{ #category : 'tests' }
SystemPrimitivesTest >> testAttributes [

	self atMost: 20.
	self assert: (#( 'unix' 'Mac OS' ) includes: (self primitive: 149 on: nil with: 1001)).
	self assert: (self primitive: 149 on: nil with: 1009) isString.
	self assertFailed: (self primitive: 149 on: nil with: 999).
	self assertFailed: (self primitive: 149 on: nil with: nil)
]

{ #category : 'tests' }
SystemPrimitivesTest >> testParameters [

	self atMost: 20.
	self assert: (self primitive: 254 on: nil with: 40) equals: 8.
	self assert: (self primitive: 254 on: nil with: 41) equals: 68021.
	self assert: ((self primitive: 254 on: nil) at: 40) equals: 8.
	self assertFailed: (self primitive: 254 on: nil with: 0).
	self assertFailed: (self primitive: 254 on: nil withAll: #( 40 4 ))
]

{ #category : 'tests' }
SystemPrimitivesTest >> testCollectionsAreCounted [

	| before |
	self atMost: 1.
	before := self primitive: 254 on: nil with: 7.
	self collect.
	self assert: (self primitive: 254 on: nil with: 7) > before
]

{ #category : 'tests' }
SystemPrimitivesTest >> testSpecialObjects [

	self assert: ((self primitive: 129 on: nil) copyFrom: 1 to: 3) equals: #( nil false true )
]
