"
Compresses a text with LZW and expands it again: dictionaries of integers, byte access and growing
collections.
"
Class {
	#name : 'CompressionBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
CompressionBenchmark >> standardCase [

	^ #( 50000 582285945 )
]

{ #category : 'running' }
CompressionBenchmark >> smallCase [

	^ #( 2000 254916201 )
]

{ #category : 'running' }
CompressionBenchmark >> run: size [

	| text codes |
	text := self textOfWords: size.
	codes := self compress: text.
	(self expand: codes) = text ifFalse: [ self error: 'The text did not survive' ].
	^ codes inject: 0 into: [ :sum :each | self mix: each into: sum ]
]

{ #category : 'running' }
CompressionBenchmark >> compress: text [

	| table codes prefix |
	table := Dictionary new.
	codes := OrderedCollection new.
	prefix := text first asInteger.
	2 to: text size do: [ :index |
		| byte key |
		byte := (text at: index) asInteger.
		key := prefix * 257 + byte.
		prefix := table at: key ifAbsent: [
			codes add: prefix.
			table size < 3840 ifTrue: [ table at: key put: table size + 256 ].
			byte ] ].
	^ codes add: prefix; yourself
]

{ #category : 'running' }
CompressionBenchmark >> expand: codes [

	| phrases previous |
	phrases := OrderedCollection new.
	0 to: 255 do: [ :byte | phrases add: (String with: (Character value: byte)) ].
	^ String streamContents: [ :out |
		codes do: [ :code |
			| phrase |
			phrase := code < phrases size ifTrue: [ phrases at: code + 1 ] ifFalse: [ previous copyWith: previous first ].
			(previous notNil and: [ phrases size < 4096 ]) ifTrue: [ phrases add: (previous copyWith: phrase first) ].
			out nextPutAll: phrase.
			previous := phrase ] ]
]
