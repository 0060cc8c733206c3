"
A sequence that grows and shrinks at both ends.
"
Class {
	#name : 'OrderedCollection',
	#superclass : 'SequenceableCollection',
	#instVars : [
		'array',
		'firstIndex',
		'lastIndex'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
OrderedCollection class >> new [
	^ self new: 10
]

{ #category : 'instance creation' }
OrderedCollection class >> new: capacity [
	^ self basicNew setCapacity: capacity; initialize; yourself
]

{ #category : 'instance creation' }
OrderedCollection class >> ofSize: size [
	^ (self new: size) setSize: size
]

{ #category : 'accessing' }
OrderedCollection >> size [
	^ lastIndex - firstIndex + 1
]

{ #category : 'accessing' }
OrderedCollection >> at: index [
	^ array at: (self positionOf: index)
]

{ #category : 'accessing' }
OrderedCollection >> at: index put: anObject [
	^ array at: (self positionOf: index) put: anObject
]

{ #category : 'adding' }
OrderedCollection >> add: anObject [
	^ self addLast: anObject
]

{ #category : 'adding' }
OrderedCollection >> addLast: anObject [
	lastIndex = array size ifTrue: [ self moveTo: 1 ].
	^ array at: (lastIndex := lastIndex + 1) put: anObject
]

{ #category : 'adding' }
OrderedCollection >> addFirst: anObject [
	firstIndex = 1 ifTrue: [ self moveTo: self size // 2 + 3 ].
	^ array at: (firstIndex := firstIndex - 1) put: anObject
]

{ #category : 'adding' }
OrderedCollection >> addAllLast: aCollection [
	^ self addAll: aCollection
]

{ #category : 'adding' }
OrderedCollection >> add: anObject beforeIndex: index [
	(index between: 1 and: self size + 1) ifFalse: [ ^ self errorSubscriptBounds: index ].
	self addLast: nil.
	lastIndex to: firstIndex + index by: -1 do: [ :position |
		array at: position put: (array at: position - 1) ].
	^ array at: firstIndex + index - 1 put: anObject
]

{ #category : 'removing' }
OrderedCollection >> removeFirst [
	| element |
	firstIndex > lastIndex ifTrue: [ ^ self errorEmpty ].
	element := array at: firstIndex.
	array at: firstIndex put: nil.
	firstIndex := firstIndex + 1.
	^ element
]

{ #category : 'removing' }
OrderedCollection >> removeLast [
	| element |
	firstIndex > lastIndex ifTrue: [ ^ self errorEmpty ].
	element := array at: lastIndex.
	array at: lastIndex put: nil.
	lastIndex := lastIndex - 1.
	^ element
]

{ #category : 'removing' }
OrderedCollection >> removeAt: index [
	| element |
	element := self at: index.
	array
		replaceFrom: firstIndex + index - 1
		to: lastIndex - 1
		with: array
		startingAt: firstIndex + index.
	self removeLast.
	^ element
]

{ #category : 'removing' }
OrderedCollection >> remove: anObject ifAbsent: aBlock [
	| index |
	index := self indexOf: anObject.
	^ index = 0 ifTrue: [ aBlock value ] ifFalse: [ self removeAt: index ]
]

{ #category : 'removing' }
OrderedCollection >> removeAll [
	self setCapacity: 10
]

{ #category : 'enumerating' }
OrderedCollection >> do: aBlock [
	| index |
	index := firstIndex.
	[ index <= lastIndex ] whileTrue: [
		aBlock value: (array at: index).
		index := index + 1 ]
]

{ #category : 'enumerating' }
OrderedCollection >> select: aBlock [
	| result |
	result := self copyEmpty.
	self do: [ :each | (aBlock value: each) ifTrue: [ result addLast: each ] ].
	^ result
]

{ #category : 'copying' }
OrderedCollection >> postCopy [
	array := array copy
]

{ #category : 'converting' }
OrderedCollection >> asArray [
	^ array copyFrom: firstIndex to: lastIndex
]

{ #category : 'private' }
OrderedCollection >> setCapacity: capacity [
	array := Array new: capacity.
	firstIndex := 1.
	lastIndex := 0
]

{ #category : 'private' }
OrderedCollection >> setSize: size [
	lastIndex := size
]

{ #category : 'private' }
OrderedCollection >> positionOf: index [
	^ (index < 1 or: [ index + firstIndex - 1 > lastIndex ])
		ifTrue: [ self errorSubscriptBounds: index ]
		ifFalse: [ index + firstIndex - 1 ]
]

{ #category : 'private' }
OrderedCollection >> moveTo: start [
	| size |
	size := self size.
	array := (Array new: size * 2 + 4)
		replaceFrom: start to: start + size - 1 with: array startingAt: firstIndex;
		yourself.
	firstIndex := start.
	lastIndex := start + size - 1
]
