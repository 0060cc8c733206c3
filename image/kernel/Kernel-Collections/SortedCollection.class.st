"
Kept in the order of a block that answers whether its first argument may come first.
"
Class {
	#name : 'SortedCollection',
	#superclass : 'OrderedCollection',
	#instVars : [
		'sortBlock'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
SortedCollection class >> sortBlock: aBlock [
	^ self new sortBlock: aBlock
]

{ #category : 'initialization' }
SortedCollection >> initialize [
	sortBlock := [ :a :b | a <= b ]
]

{ #category : 'accessing' }
SortedCollection >> sortBlock [
	^ sortBlock
]

{ #category : 'accessing' }
SortedCollection >> sortBlock: aBlock [
	sortBlock := aBlock.
	self reSort
]

{ #category : 'accessing' }
SortedCollection >> species [
	^ OrderedCollection
]

{ #category : 'accessing' }
SortedCollection >> at: index put: anObject [
	^ self shouldNotImplement
]

{ #category : 'adding' }
SortedCollection >> add: anObject [
	| low high middle |
	low := 1.
	high := self size.
	[ low <= high ] whileTrue: [
		middle := low + high // 2.
		(sortBlock value: (self at: middle) value: anObject)
			ifTrue: [ low := middle + 1 ]
			ifFalse: [ high := middle - 1 ] ].
	^ self add: anObject beforeIndex: low
]

{ #category : 'adding' }
SortedCollection >> addAll: aCollection [
	aCollection do: [ :each | self addLast: each ].
	self reSort.
	^ aCollection
]

{ #category : 'adding' }
SortedCollection >> addFirst: anObject [
	^ self shouldNotImplement
]

{ #category : 'copying' }
SortedCollection >> copyEmpty [
	^ self class sortBlock: sortBlock
]

{ #category : 'private' }
SortedCollection >> reSort [
	array replaceFrom: firstIndex to: lastIndex with: (self asArray sort: sortBlock) startingAt: 1
]
