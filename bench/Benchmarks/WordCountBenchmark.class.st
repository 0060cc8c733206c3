"
Splits a text into words and ranks them: streams, string hashing, dictionaries and sorting.
"
Class {
	#name : 'WordCountBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
WordCountBenchmark >> standardCase [

	^ #( 60000 441129331 )
]

{ #category : 'running' }
WordCountBenchmark >> smallCase [

	^ #( 3000 788376701 )
]

{ #category : 'running' }
WordCountBenchmark >> run: size [

	| counts ranking |
	counts := Dictionary new.
	self wordsOf: (self textOfWords: size) do: [ :word | counts at: word put: (counts at: word ifAbsent: [ 0 ]) + 1 ].
	ranking := OrderedCollection new.
	counts keysAndValuesDo: [ :word :count | ranking add: word -> count ].
	ranking := ranking asArray sorted: [ :a :b | a value = b value ifTrue: [ a key <= b key ] ifFalse: [ a value > b value ] ].
	^ ranking inject: 0 into: [ :sum :each | self mix: each value * each key size into: sum ]
]

{ #category : 'running' }
WordCountBenchmark >> wordsOf: text do: aBlock [

	| input |
	input := text readStream.
	[ input atEnd ] whileFalse: [
		aBlock value: (String streamContents: [ :word | [ input peek isLetter ] whileTrue: [ word nextPut: input next ] ]).
		input next ]
]
