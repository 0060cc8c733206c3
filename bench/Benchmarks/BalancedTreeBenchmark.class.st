"
Inserts into a persistent AVL tree, copying the path each time: allocation, survival and recursion.
"
Class {
	#name : 'BalancedTreeBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
BalancedTreeBenchmark >> standardCase [

	^ #( 50000 175119193 )
]

{ #category : 'running' }
BalancedTreeBenchmark >> smallCase [

	^ #( 3000 384911764 )
]

{ #category : 'running' }
BalancedTreeBenchmark >> run: size [

	| tree checksum |
	tree := BenchEmptyTree new.
	size timesRepeat: [ tree := tree with: (self below: 1000000) ].
	checksum := tree height.
	tree do: [ :each | checksum := self mix: each into: checksum ].
	^ checksum
]
