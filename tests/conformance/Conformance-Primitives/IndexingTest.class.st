"
Element and slot access for every format.
"
Class {
	#name : 'IndexingTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'fixtures' }
IndexingTest >> indexable [

	^ { ProbePointers. ProbeMixed. ProbeWeak. ProbeBytes. ProbeShorts. ProbeWords. ProbeLongs }
]

{ #category : 'fixtures' }
IndexingTest >> elementsOf: aProbe [

	^ (1 to: aProbe size) collect: [ :index | aProbe at: index ]
]

{ #category : 'fixtures' }
IndexingTest >> counting: aClass size: size [

	| probe |
	probe := aClass new: size.
	1 to: size do: [ :index | probe at: index put: index ].
	^ probe
]

{ #category : 'fixtures' }
IndexingTest >> assert: aClass holdsUpTo: largest [

	| probe |
	probe := aClass new: 3.
	self assert: (probe at: 2 put: largest) equals: largest.
	{ largest + 1. -1. nil. 1.0 } do: [ :each | self assertFailed: (probe at: 2 put: each) ].
	self assert: { probe at: 1. probe at: 2. probe at: 3 } equals: { 0. largest. 0 }
]

{ #category : 'tests' }
IndexingTest >> testSizes [

	self atMost: 30.
	self indexable do: [ :class |
		#( 0 1 2 3 7 8 9 252 253 254 255 256 1017 2033 2041 ) do: [ :size | self assert: (class new: size) size equals: size ] ]
]

{ #category : 'tests' }
IndexingTest >> testFirstAndLastElement [

	self atMost: 60.
	self indexable do: [ :class |
		#( 2 9 255 2041 ) do: [ :size |
			| probe |
			probe := class new: size.
			probe at: 1 put: 11; at: size put: 22.
			self assert: { probe at: 1. probe at: size } equals: #( 11 22 ).
			self assert: (probe at: size + 1) equals: #'bad index' ] ]
]

{ #category : 'tests' }
IndexingTest >> testBadIndices [

	self atMost: 100.
	self indexable do: [ :class |
		| probe |
		probe := class new: 3.
		#( 0 -1 4 4294967297 1152921504606846975 -1152921504606846976 ) do: [ :index |
			self assert: (probe at: index) equals: #'bad index'.
			self assert: (probe at: index put: 1) equals: #'bad index' ].
		#( nil 1.0 $a ) do: [ :index |
			self assert: (probe at: index) equals: #'bad argument'.
			self assert: (probe at: index put: 1) equals: #'bad argument' ] ]
]

{ #category : 'tests' }
IndexingTest >> testObjectsWithoutElements [

	self assert: (ProbeFixed new at: 1) equals: #'bad receiver'.
	self assert: (ProbeFixed new at: 1 put: 1) equals: #'bad receiver'.
	self assertFailed: ProbeFixed new size.
	self assertFailed: (self primitive: 60 on: 3 with: 1).
	self assertFailed: (self primitive: 62 on: $a)
]

{ #category : 'tests' }
IndexingTest >> testNewElementsAreClear [

	self atMost: 300.
	self
		assert: (self indexable collect: [ :class | self elementsOf: (class new: 2) ])
		equals: #( #( nil nil ) #( nil nil ) #( nil nil ) #( 0 0 ) #( 0 0 ) #( 0 0 ) #( 0 0 ) )
]

{ #category : 'tests' }
IndexingTest >> testByteRange [

	self assert: ProbeBytes holdsUpTo: 255
]

{ #category : 'tests' }
IndexingTest >> testShortRange [

	self assert: ProbeShorts holdsUpTo: 65535
]

{ #category : 'tests' }
IndexingTest >> testWordRange [

	self assert: ProbeWords holdsUpTo: 4294967295
]

{ #category : 'tests' }
IndexingTest >> testLongRange [

	self assert: ProbeLongs holdsUpTo: 18446744073709551615
]

{ #category : 'tests' }
IndexingTest >> testLongsAroundTheLargestSmallInteger [

	| probe |
	probe := ProbeLongs new: 1.
	#( 1152921504606846975 1152921504606846976 9223372036854775808 ) do: [ :each |
		probe at: 1 put: each.
		self assert: (probe at: 1) isInteger: each ]
]

{ #category : 'tests' }
IndexingTest >> testElementsFollowNamedSlots [

	| probe |
	probe := ProbeMixed new: 2.
	probe first: #a; second: #b; at: 1 put: #c; at: 2 put: #d.
	self assert: (#( 0 1 2 3 4 5 ) collect: [ :index | probe slotAt: index ]) equals: #( #'bad index' #a #b #c #d #'bad index' ).
	self assert: (probe slotAt: 2 put: #e) equals: #e.
	self assert: probe second equals: #e.
	self assert: (probe slotAt: 5 put: nil) equals: #'bad index'
]

{ #category : 'tests' }
IndexingTest >> testCharacters [

	| bytes words |
	bytes := ProbeBytes new: 1.
	words := ProbeWords new: 1.
	bytes characterAt: 1 put: (Character value: 255).
	words characterAt: 1 put: (Character value: 128512).
	self assert: { bytes at: 1. (bytes characterAt: 1) asInteger. words at: 1. (words characterAt: 1) asInteger } equals: #( 255 255 128512 128512 ).
	self assertFailed: (bytes characterAt: 1 put: (Character value: 256)).
	self assertFailed: (bytes characterAt: 1 put: 65).
	self assert: (bytes characterAt: 2) equals: #'bad index'
]

{ #category : 'tests' }
IndexingTest >> testStringsAnswerCharactersAndByteArraysIntegers [

	self assert: ({ 'a'. #a. #[ 97 ]. #( 97 ) } collect: [ :each | each at: 1 ]) equals: #( $a $a 97 97 ).
	self assert: ('a' basicAt: 1) equals: 97
]

{ #category : 'tests' }
IndexingTest >> testSignedViews [

	| words |
	words := ProbeWords new: 1.
	words int16At: 1 put: -1; int16At: 2 put: -32768.
	self assert: { words at: 1. words int16At: 1. words int16At: 2. words int32At: 1 } equals: #( 16r8000FFFF -1 -32768 -2147418113 ).
	words int32At: 1 put: -2.
	self assert: (words at: 1) equals: 16rFFFFFFFE.
	self assertFailed: (words int16At: 1 put: 32768).
	self assertFailed: (words int16At: 3).
	self assertFailed: (words int32At: 2)
]

{ #category : 'tests' }
IndexingTest >> testSignedWordRange [

	self assertFailed: ((ProbeWords new: 1) int32At: 1 put: 2147483648)
]

{ #category : 'tests' }
IndexingTest >> testMirrorsTakeTheSubjectAsAnArgument [

	| probe |
	probe := ProbeMixed new: 2.
	self assert: (self primitive: 61 on: nil withAll: { probe. 2. #element }) equals: #element.
	self assert: (self primitive: 60 on: #( 1 2 ) withAll: { probe. 2 }) equals: #element.
	self assert: (self primitive: 62 on: #( ) with: probe) equals: 2.
	self assert: (self primitive: 74 on: nil withAll: { probe. 1. #slot }) equals: #slot.
	self assert: (self primitive: 73 on: nil withAll: { probe. 1 }) equals: #slot.
	self assert: (self primitive: 111 on: nil with: probe) equals: ProbeMixed.
	self assert: (self primitive: 110 on: nil withAll: { probe. probe })
]

{ #category : 'tests' }
IndexingTest >> testBulkCopy [

	self atMost: 300.
	{ ProbePointers. ProbeMixed. ProbeBytes. ProbeShorts. ProbeWords. ProbeLongs } do: [ :class |
		| probe |
		probe := self counting: class size: 5.
		self assert: (probe from: 2 to: 4 copy: (self counting: class size: 9) at: 7) identicalTo: probe.
		self assert: (self elementsOf: probe) equals: #( 1 7 8 9 5 ) ]
]

{ #category : 'tests' }
IndexingTest >> testOverlappingBulkCopyGoesForwards [

	self atMost: 300.
	{ ProbePointers. ProbeBytes. ProbeWords } do: [ :class |
		| probe |
		probe := self counting: class size: 5.
		probe from: 1 to: 4 copy: probe at: 2.
		self assert: (self elementsOf: probe) equals: #( 2 3 4 5 5 ).
		probe from: 3 to: 5 copy: probe at: 1.
		self assert: (self elementsOf: probe) equals: #( 2 3 2 3 2 ) ]
]

{ #category : 'tests' }
IndexingTest >> testRefusedBulkCopyChangesNothing [

	| probe source |
	probe := self counting: ProbePointers size: 3.
	source := ProbePointers new: 3.
	self assertFailed: (probe from: 0 to: 1 copy: source at: 1).
	self assertFailed: (probe from: 2 to: 4 copy: source at: 1).
	self assertFailed: (probe from: 1 to: 3 copy: source at: 2).
	self assertFailed: (probe from: 1 to: 1 copy: source at: 0).
	self assertFailed: (probe from: 1 to: 1 copy: #[ 1 ] at: 1).
	self assertFailed: (probe from: 1 to: 1 copy: 3 at: 1).
	self assert: (probe from: 4 to: 3 copy: source at: 1) identicalTo: probe.
	self assert: (self elementsOf: probe) equals: #( 1 2 3 )
]

{ #category : 'tests' }
IndexingTest >> testFill [

	self atMost: 300.
	{ ProbeBytes. ProbeShorts. ProbeWords. ProbeLongs } do: [ :class |
		| probe |
		probe := class new: 3.
		probe fill: 200.
		self assertFailed: (probe fill: -1).
		self assert: (self elementsOf: probe) equals: #( 200 200 200 ) ].
	self assertFailed: ((ProbeBytes new: 1) fill: 256)
]

{ #category : 'tests' }
IndexingTest >> testTypedAccessIsLittleEndian [

	| bytes |
	self atMost: 300.
	bytes := #[ 1 255 254 253 252 251 250 249 248 ].
	self
		assert: ((600 to: 608) collect: [ :number | self primitive: number on: bytes with: 1 ])
		equals: #( true 255 -1 16rFEFF -257 16rFCFDFEFF -50462977 16rF8F9FAFBFCFDFEFF -506097522914230529 )
]

{ #category : 'tests' }
IndexingTest >> testTypedStoresAreReadBack [

	| bytes cases |
	self atMost: 100.
	bytes := ByteArray new: 9.
	cases := #( 0 true 1 255 2 -128 3 65535 4 -32768 5 4294967295 6 -2147483648 7 576460752303423488 8 -576460752303423488 10 $a 11 $b 12 $c 13 1.5 14 1.0e300 )
		readStream.
	[ cases atEnd ] whileFalse: [
		| kind value |
		kind := cases next.
		value := cases next.
		self primitive: 615 + kind on: bytes withAll: { 1. value }.
		self assert: (self primitive: 600 + kind on: bytes with: 1) equals: value ]
]

{ #category : 'tests' }
IndexingTest >> testTypedStoresOfLargeIntegers [

	| bytes |
	bytes := ByteArray new: 8.
	self primitive: 622 on: bytes withAll: #( 0 18446744073709551615 ).
	self assert: bytes equals: #[ 255 255 255 255 255 255 255 255 ].
	self primitive: 623 on: bytes withAll: #( 0 -9223372036854775808 ).
	self assert: bytes equals: #[ 0 0 0 0 0 0 0 128 ]
]

{ #category : 'tests' }
IndexingTest >> testTypedAccessChecksItsBounds [

	self assertFailed: (self primitive: 605 on: (ByteArray new: 4) with: 1).
	self assertFailed: (self primitive: 601 on: (ByteArray new: 4) with: -1).
	self assertFailed: (self primitive: 629 on: (ByteArray new: 7) withAll: #( 0 1.5 ))
]

{ #category : 'tests' }
IndexingTest >> testBytesCompare [

	self assert: (self primitive: 156 on: #[ 1 2 3 ] with: #[ 1 2 3 ] copy) equals: true.
	self assert: (self primitive: 156 on: #[ 1 2 3 ] with: #[ 1 2 4 ]) equals: false.
	self assert: (self primitive: 156 on: #[ 1 2 3 ] with: #[ 1 2 ]) equals: false.
	self assert: (#( 'abd' 'abc' 'ab' 'abcd' ) collect: [ :each | (self primitive: 158 on: 'abc' with: each) sign ]) equals: #( -1 0 1 -1 )
]

{ #category : 'tests' }
IndexingTest >> testCompiledCodeSeparatesLiteralsFromBytes [

	| method |
	method := self assembler arguments: 1; literals: #( #one ); method: #[ 32 92 ].
	self assert: (self primitive: 68 on: method with: 1) equals: SmallInteger minVal + 16r1060003.
	self assert: (self primitive: 68 on: method with: 2) equals: #one.
	self assertFailed: (self primitive: 68 on: method with: 5).
	self assertFailed: (self primitive: 69 on: method withAll: #( 5 nil )).
	self assertFailed: (self primitive: 69 on: method withAll: #( 1 nil )).
	self assertFailed: (self primitive: 60 on: method with: 32).
	self assertFailed: (self primitive: 61 on: method withAll: #( 32 0 )).
	self assert: (self primitive: 60 on: method with: 33) equals: 32
]

{ #category : 'tests' }
IndexingTest >> testHotMethodShowsItsTrueHeader [

	self assert: (thisContext method objectAt: 1) equals: (self cached: #header is: [ (IndexingTest >> #testHotMethodShowsItsTrueHeader) objectAt: 1 ])
]
