"
The absolute difference.
"
Class {
	#name : 'BenchDistance',
	#superclass : 'BenchOperation',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchDistance >> combine: a with: b [

	^ (a - b) abs
]
