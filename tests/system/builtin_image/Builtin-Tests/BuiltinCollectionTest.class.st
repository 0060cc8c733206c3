Class {
	#name : 'BuiltinCollectionTest',
	#superclass : 'BuiltinTestCase',
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'tests' }
BuiltinCollectionTest >> testOrderedCollectionGrowsAtBothEnds [
	| items |
	items := OrderedCollection new.
	1 to: 30 do: [ :each | items addFirst: each negated; addLast: each ].
	self
		assert: {
			items size.
			items removeFirst.
			items removeLast.
			items removeAt: 30.
			items remove: 5.
			items size }
		equals: #( 60 -30 30 1 5 56 ).
	self should: [ items at: 57 ] raise: SubscriptOutOfBounds.
	self should: [ OrderedCollection new removeFirst ] raise: CollectionIsEmpty
]

{ #category : 'tests' }
BuiltinCollectionTest >> testRemovalKeepsCollidingKeysReachable [
	| table |
	table := Dictionary new.
	1 to: 100 do: [ :each | table at: each * 7 * 17 * 37 put: each ].
	1 to: 100 by: 2 do: [ :each | table removeKey: each * 7 * 17 * 37 ].
	self
		assert: ((2 to: 100 by: 2) collect: [ :each | table at: each * 7 * 17 * 37 ])
		equals: (2 to: 100 by: 2) asArray.
	self assert: table size equals: 50.
	self should: [ table at: 0 ] raise: KeyNotFound
]

{ #category : 'tests' }
BuiltinCollectionTest >> testCopyOfADictionaryIsIndependent [
	| table |
	table := { #a -> 1 } asDictionary.
	table copy at: #a put: 2.
	self assert: (table at: #a) equals: 1.
	self assert: (table collect: [ :each | each + 1 ]) equals: { #a -> 2 } asDictionary
]

{ #category : 'tests' }
BuiltinCollectionTest >> testSets [
	| set |
	set := #( 1 1.0 nil 'a' 'a' ) asSet.
	self assert: set size equals: 3.
	self assert: (set includes: nil).
	self assert: (IdentitySet with: 'a' copy with: 'a' copy) size equals: 2
]

{ #category : 'tests' }
BuiltinCollectionTest >> testSortingIsStable [
	self
		assert: (#( 'bb' 'a' 'aa' 'b' 'c' ) sorted: [ :x :y | x size <= y size ])
		equals: #( 'a' 'b' 'c' 'bb' 'aa' ).
	self assert: (#( 3 1 2 ) asSortedCollection add: 0; add: 4; yourself) holds: #( 0 1 2 3 4 )
]

{ #category : 'tests' }
BuiltinCollectionTest >> testSequences [
	self assert: (1 to: 5) reversed holds: #( 5 4 3 2 1 ).
	self assert: ((1 to: 5) select: [ :each | each odd ]) , #( 7 ) equals: #( 1 3 5 7 ).
	self assert: (#( 1 2 ) with: #( 3 4 ) collect: [ :a :b | a * b ]) equals: #( 3 8 ).
	self assert: (Array new: 5 withAll: 1) sum equals: 5.
	self assert: (5 to: 1) isEmpty
]

{ #category : 'tests' }
BuiltinCollectionTest >> testPrinting [
	self
		assert: { 1. $a. 'it''s'. #b. #'c d'. nil. #[ 1 ] }
		prints: '#(1 $a ''it''''s'' #b #''c d'' nil #[1])'.
	self assert: { 1 @ 2. 1 -> 2 } prints: '{(1@2). 1->2}'.
	self assert: (OrderedCollection with: 1 with: 2) prints: 'an OrderedCollection(1 2)'.
	self assert: (1 to: 5 by: 2) prints: '(1 to: 5 by: 2)'.
	self assert: Character space prints: 'Character space'
]

{ #category : 'tests' }
BuiltinCollectionTest >> testStrings [
	self assert: ('a,b,,c' splitOn: $,) holds: #( 'a' 'b' '' 'c' ).
	self assert: ' a  b ' substrings holds: #( 'a' 'b' ).
	self assert: ('banana' copyReplaceAll: 'an' with: 'o') equals: 'booa'.
	self assert: ('{1}-{2}' format: #( 1 'b' )) equals: '1-b'.
	self
		assert: {
			'x-12y' asInteger.
			'none' asInteger.
			'1.5e2' asNumber.
			' a ' trimBoth.
			'ab' < 'b'.
			'a*c' match: 'ABBC' }
		equals: #( -12 nil 150.0 'a' true true )
]

{ #category : 'tests' }
BuiltinCollectionTest >> testStringWidensAndKeepsItsHash [
	| text |
	text := 'ab' copy.
	text at: 1 put: $€.
	self assert: text equals: '€b'.
	text at: 1 put: $a.
	self assert: { text class. text hash. text asSymbol } equals: { WideString. 'ab' hash. #ab }.
	self assert: (String streamContents: [ :stream | stream << 'a' << '€' ]) equals: 'a€'
]

{ #category : 'tests' }
BuiltinCollectionTest >> testUtf8 [
	self assert: 'aé€😀' utf8Encoded equals: #[ 97 195 169 226 130 172 240 159 152 128 ].
	self assert: 'aé€😀' utf8Encoded utf8Decoded equals: 'aé€😀'.
	self should: [ #[ 195 40 ] utf8Decoded ] raise: Error
]

{ #category : 'tests' }
BuiltinCollectionTest >> testSymbolsStayUniqueAsOthersDie [
	| kept |
	kept := (1 to: 50) collect: [ :each |
		('dropped' , each printString) asSymbol. ('kept' , each printString) asSymbol ].
	Smalltalk garbageCollect.
	kept withIndexDo: [ :each :index |
		self assert: ('kept' , index printString) asSymbol identicalTo: each ]
]

{ #category : 'tests' }
BuiltinCollectionTest >> testReadStream [
	| stream |
	stream := ('one two' , String crlf , 'three') readStream.
	self
		assert: {
			stream upTo: $ .
			stream peek.
			stream nextLine.
			stream next: 2.
			stream upToEnd.
			stream next }
		equals: #( 'one' $t 'two' 'th' 'ree' nil )
]

{ #category : 'tests' }
BuiltinCollectionTest >> testBag [
	| bag |
	bag := 'banana' asBag.
	bag remove: $b; remove: $a.
	self assert: { bag size. bag occurrencesOf: $a. bag includes: $b } equals: #( 4 2 false )
]
