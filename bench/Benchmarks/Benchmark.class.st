"
A program that checks its own answer. It uses only protocol that both Pharo and the built-in image
have, and reads no clock. A subclass implements #run: and gives a size and its answer in
#standardCase and #smallCase.
"
Class {
	#name : 'Benchmark',
	#superclass : 'Object',
	#instVars : [
		'seed'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'accessing' }
Benchmark class >> all [

	^ Benchmark subclasses asArray sorted: [ :a :b | a name <= b name ]
]

{ #category : 'accessing' }
Benchmark class >> benchmarkName [

	^ self name asString copyFrom: 1 to: self name size - 'Benchmark' size
]

{ #category : 'accessing' }
Benchmark class >> named: aString [

	^ self all
		detect: [ :each | each benchmarkName = aString ]
		ifNone: [ self error: 'There is no benchmark named ' , aString ]
]

{ #category : 'running' }
Benchmark >> run: size [

	^ self subclassResponsibility
]

{ #category : 'running' }
Benchmark >> standardCase [

	^ self subclassResponsibility
]

{ #category : 'running' }
Benchmark >> smallCase [

	^ self subclassResponsibility
]

{ #category : 'running' }
Benchmark >> runChecked [

	self check: self standardCase
]

{ #category : 'running' }
Benchmark >> runSmall [

	self check: self smallCase
]

{ #category : 'running' }
Benchmark >> check: sizeAndAnswer [

	| answer |
	seed := 20011.
	answer := self run: sizeAndAnswer first.
	answer = sizeAndAnswer last ifFalse: [
		self error: self class benchmarkName , ' answered ' , answer printString , ', not ' , sizeAndAnswer last printString ]
]

{ #category : 'utilities' }
Benchmark >> below: limit [
	"The next of a fixed series of numbers from 0 to limit - 1."

	seed := seed * 48271 \\ 2147483647.
	^ seed \\ limit
]

{ #category : 'utilities' }
Benchmark >> mix: value into: checksum [

	^ checksum * 31 + value \\ 1000000007
]

{ #category : 'utilities' }
Benchmark >> textOfWords: count [

	| syllables |
	syllables := #( 'fre' 'snel' 'lens' 'light' 'ho' 'use' 'pri' 'sm' 'ray' 'be' 'am' 'lux' ).
	^ String streamContents: [ :out |
		count timesRepeat: [
			(self below: 3) + 1 timesRepeat: [ out nextPutAll: (syllables at: (self below: syllables size) + 1) ].
			out nextPut: ((self below: 9) = 0 ifTrue: [ $. ] ifFalse: [ Character space ]) ] ]
]
