"
The leaf of a BenchTree.
"
Class {
	#name : 'BenchEmptyTree',
	#superclass : 'Object',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'accessing' }
BenchEmptyTree >> height [

	^ 0
]

{ #category : 'accessing' }
BenchEmptyTree >> with: key [

	^ BenchTree new left: self key: key right: self
]

{ #category : 'accessing' }
BenchEmptyTree >> do: aBlock [

	^ self
]
