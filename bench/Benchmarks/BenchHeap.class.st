"
A binary heap.
"
Class {
	#name : 'BenchHeap',
	#superclass : 'Object',
	#instVars : [
		'items',
		'order'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'accessing' }
BenchHeap >> order: aBlock [

	order := aBlock.
	items := OrderedCollection new
]

{ #category : 'accessing' }
BenchHeap >> isEmpty [

	^ items isEmpty
]

{ #category : 'accessing' }
BenchHeap >> add: item [

	| index |
	items add: item.
	index := items size.
	[ index > 1 and: [ self is: index before: index // 2 ] ] whileTrue: [
		items swap: index with: index // 2.
		index := index // 2 ]
]

{ #category : 'accessing' }
BenchHeap >> removeFirst [

	| first |
	items swap: 1 with: items size.
	first := items removeLast.
	self sink: 1.
	^ first
]

{ #category : 'private' }
BenchHeap >> is: index before: other [

	^ order value: (items at: index) value: (items at: other)
]

{ #category : 'private' }
BenchHeap >> sink: index [

	| child |
	child := index * 2.
	child > items size ifTrue: [ ^ self ].
	(child < items size and: [ self is: child + 1 before: child ]) ifTrue: [ child := child + 1 ].
	(self is: child before: index) ifFalse: [ ^ self ].
	items swap: index with: child.
	self sink: child
]
