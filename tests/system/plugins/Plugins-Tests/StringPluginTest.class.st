Class {
	#name : 'StringPluginTest',
	#superclass : 'PluginTest',
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
StringPluginTest >> module [
	^ 'MiscPrimitivePlugin'
]

{ #category : 'calling' }
StringPluginTest >> caseBlindTable [
	^ ((0 to: 255) collect: [ :each | (each between: 97 and: 122) ifTrue: [ each - 32 ] ifFalse: [ each ] ]) asByteArray
]

{ #category : 'tests' }
StringPluginTest >> testHashIsThatOfTheLoopAtEveryLength [
	0 to: 9 do: [ :size |
		| bytes |
		bytes := #[ 255 3 200 0 17 99 128 1 77 ] first: size.
		self
			assert: (self call: 'StringHash' with: { bytes. 123456789 })
			equals: (bytes inject: 123456789 into: [ :hash :each | hash + each * 1664525 bitAnd: 16rFFFFFFF ]) ]
]

{ #category : 'tests' }
StringPluginTest >> testComparingUsesTheTable [
	#( ('abcdefghij' 'ABCDEFGHIJ' 2) ('abcdefghia' 'abcdefghiB' 1) ('ab' 'a' 3) ('' '' 2) ) do: [ :each |
		self assert: (self call: 'CompareString' with: { each first. each second. self caseBlindTable }) equals: each third ]
]

{ #category : 'tests' }
StringPluginTest >> testSearchesAnswerAnIndexOrZero [
	| set |
	self assert: (self call: 'FindSubstring' with: { 'AB'. 'abaab'. 2. self caseBlindTable }) equals: 4.
	self assert: (self call: 'FindSubstring' with: { 'abc'. 'aab'. 1. self caseBlindTable }) equals: 0.
	self assert: (self call: 'IndexOfAsciiInString' with: #( 97 'abca' 2 )) equals: 4.
	self assert: (self call: 'IndexOfAsciiInString' with: #( 353 'abca' 1 )) equals: 0.
	self assert: (self call: 'IndexOfAsciiInString' with: #( 97 'a' 0 )) failsWith: #'bad index'.
	set := (ByteArray new: 256) at: 100 put: 1; yourself.
	self assert: (self call: 'FindFirstInString' with: { 'abcc'. set. 1 }) equals: 3.
	self assert: (self call: 'FindFirstInString' with: { 'abcc'. set. 5 }) equals: 0
]

{ #category : 'tests' }
StringPluginTest >> testTranslatingChangesOnlyTheRange [
	| text |
	text := 'abcd' copy.
	self call: 'TranslateStringWithTable' with: { text. 2. 3. self caseBlindTable }.
	self assert: text equals: 'aBCd'.
	self assert: (self call: 'TranslateStringWithTable' with: { text. 1. 5. self caseBlindTable }) failsWith: #'bad index'
]

{ #category : 'tests' }
StringPluginTest >> testBitmapsArePackedAsRuns [
	| words packed size |
	words := WordArray withAll: #( 16r07070707 5 5 5 1 2 ).
	packed := ByteArray new: 40.
	size := self call: 'CompressToByteArray' with: { words. packed }.
	self assert: (packed first: size) equals: #[ 6 5 7 14 0 0 0 5 11 0 0 0 1 0 0 0 2 ].
	self assertFails: (self call: 'CompressToByteArray' with: { words. ByteArray new: size - 1 })
]

{ #category : 'tests' }
StringPluginTest >> testLongRunsAreUnpackedAgain [
	| words packed copy |
	words := WordArray new: 9000.
	words from: 1 to: 100 put: 258.
	101 to: 200 do: [ :i | words at: i put: i ].
	packed := ByteArray new: 1000.
	packed := packed first: (self call: 'CompressToByteArray' with: { words. packed }).
	copy := (WordArray new: 9000) atAllPut: 1; yourself.
	self assertFails: (self call: 'DecompressFromByteArray' with: { copy. packed allButLast. 6 }).
	self call: 'DecompressFromByteArray' with: { copy. packed. 6 }.
	self assert: copy equals: words
]
