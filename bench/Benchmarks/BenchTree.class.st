"
A node of a persistent AVL tree.
"
Class {
	#name : 'BenchTree',
	#superclass : 'Object',
	#instVars : [
		'left',
		'key',
		'right',
		'height'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'accessing' }
BenchTree >> left: aTree key: aKey right: anotherTree [

	left := aTree.
	key := aKey.
	right := anotherTree.
	height := (left height max: right height) + 1
]

{ #category : 'accessing' }
BenchTree >> height [

	^ height
]

{ #category : 'accessing' }
BenchTree >> key [

	^ key
]

{ #category : 'accessing' }
BenchTree >> left [

	^ left
]

{ #category : 'accessing' }
BenchTree >> right [

	^ right
]

{ #category : 'accessing' }
BenchTree >> do: aBlock [

	left do: aBlock.
	aBlock value: key.
	right do: aBlock
]

{ #category : 'accessing' }
BenchTree >> with: aKey [

	aKey = key ifTrue: [ ^ self ].
	^ (aKey < key ifTrue: [ self withLeft: (left with: aKey) ] ifFalse: [ self withRight: (right with: aKey) ]) balanced
]

{ #category : 'private' }
BenchTree >> withLeft: aTree [

	^ BenchTree new left: aTree key: key right: right
]

{ #category : 'private' }
BenchTree >> withRight: aTree [

	^ BenchTree new left: left key: key right: aTree
]

{ #category : 'private' }
BenchTree >> lean [

	^ right height - left height
]

{ #category : 'private' }
BenchTree >> rotatedLeft [

	^ right withLeft: (self withRight: right left)
]

{ #category : 'private' }
BenchTree >> rotatedRight [

	^ left withRight: (self withLeft: left right)
]

{ #category : 'private' }
BenchTree >> balanced [

	self lean > 1 ifTrue: [ ^ (right lean < 0 ifTrue: [ self withRight: right rotatedRight ] ifFalse: [ self ]) rotatedLeft ].
	self lean < -1 ifTrue: [ ^ (left lean > 0 ifTrue: [ self withLeft: left rotatedLeft ] ifFalse: [ self ]) rotatedRight ].
	^ self
]
