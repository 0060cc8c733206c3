"
The left value if it is even, else the right one, which is only then evaluated.
"
Class {
	#name : 'BenchChoice',
	#superclass : 'BenchOperation',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchChoice >> valueIn: variables [

	| value |
	value := left valueIn: variables.
	^ value even ifTrue: [ value ] ifFalse: [ right valueIn: variables ]
]
