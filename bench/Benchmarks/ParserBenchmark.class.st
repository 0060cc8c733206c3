"
Prints nested lists and parses them back: streams, characters, symbols and number conversion.
"
Class {
	#name : 'ParserBenchmark',
	#superclass : 'Benchmark',
	#instVars : [
		'input'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
ParserBenchmark >> standardCase [

	^ #( 15 101414476 )
]

{ #category : 'running' }
ParserBenchmark >> smallCase [

	^ #( 1 18052 )
]

{ #category : 'running' }
ParserBenchmark >> run: size [

	| checksum |
	checksum := 0.
	size timesRepeat: [
		| tree text |
		tree := self listOfDepth: 5.
		text := String streamContents: [ :out | self print: tree on: out ].
		input := text readStream.
		self parse = tree ifFalse: [ self error: 'The list did not survive' ].
		checksum := self mix: text size into: checksum ].
	^ checksum
]

{ #category : 'running' }
ParserBenchmark >> listOfDepth: depth [

	depth = 0 ifTrue: [
		^ (self below: 2) = 0 ifTrue: [ self below: 1000000 ] ifFalse: [ #( #define #lambda #let #quote #cons ) at: (self below: 5) + 1 ] ].
	^ (1 to: (self below: 5) + 3) collect: [ :each | self listOfDepth: depth - 1 ]
]

{ #category : 'running' }
ParserBenchmark >> print: item on: out [

	item isInteger ifTrue: [ ^ out print: item ].
	item isSymbol ifTrue: [ ^ out nextPutAll: item ].
	out nextPut: $(.
	item do: [ :each | self print: each on: out. out nextPut: Character space ].
	out nextPut: $)
]

{ #category : 'running' }
ParserBenchmark >> parse [

	input peek isDigit ifTrue: [ ^ self parseNumber ].
	input peek isLetter ifTrue: [ ^ self parseSymbol ].
	^ self parseList
]

{ #category : 'running' }
ParserBenchmark >> parseNumber [

	| value |
	value := 0.
	[ input peek isDigit ] whileTrue: [ value := value * 10 + input next asInteger - $0 asInteger ].
	^ value
]

{ #category : 'running' }
ParserBenchmark >> parseSymbol [

	^ (String streamContents: [ :out | [ input peek isLetter ] whileTrue: [ out nextPut: input next ] ]) asSymbol
]

{ #category : 'running' }
ParserBenchmark >> parseList [

	| items |
	items := OrderedCollection new.
	input next.
	[ input peek = $) ] whileFalse: [ items add: self parse. input next ].
	input next.
	^ items asArray
]
