"
Dijkstra's algorithm on a random graph, with a heap ordered by a block.
"
Class {
	#name : 'ShortestPathsBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
ShortestPathsBenchmark >> standardCase [

	^ #( 12000 212384792 )
]

{ #category : 'running' }
ShortestPathsBenchmark >> smallCase [

	^ #( 800 171424605 )
]

{ #category : 'running' }
ShortestPathsBenchmark >> run: size [

	| edges |
	edges := (1 to: size) collect: [ :node | (1 to: 5) collect: [ :each | (self below: size) + 1 -> ((self below: 100) + 1) ] ].
	^ (self distancesOver: edges) inject: 0 into: [ :sum :each | self mix: (each ifNil: [ 0 ]) into: sum ]
]

{ #category : 'running' }
ShortestPathsBenchmark >> distancesOver: edges [

	| distances frontier |
	distances := Array new: edges size.
	frontier := BenchHeap new order: [ :a :b | a value < b value ].
	frontier add: 1 -> 0.
	[ frontier isEmpty ] whileFalse: [
		| nearest |
		nearest := frontier removeFirst.
		(distances at: nearest key) ifNil: [
			distances at: nearest key put: nearest value.
			(edges at: nearest key) do: [ :edge |
				(distances at: edge key) ifNil: [ frontier add: edge key -> (nearest value + edge value) ] ] ] ].
	^ distances
]
