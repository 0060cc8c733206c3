"
Addition.
"
Class {
	#name : 'BenchSum',
	#superclass : 'BenchOperation',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchSum >> combine: a with: b [

	^ a + b
]
