"
Multiplication that keeps 16 bits.
"
Class {
	#name : 'BenchProduct',
	#superclass : 'BenchOperation',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchProduct >> combine: a with: b [

	^ a * b bitAnd: 65535
]
