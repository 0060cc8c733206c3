"
A collection of fixed size, whose elements are the object's own indexed slots.
"
Class {
	#name : 'ArrayedCollection',
	#superclass : 'SequenceableCollection',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
ArrayedCollection class >> new [
	^ self new: 0
]

{ #category : 'instance creation' }
ArrayedCollection class >> new: size [
	^ self basicNew: size
]

{ #category : 'instance creation' }
ArrayedCollection class >> withAll: aCollection [
	| result index |
	result := self new: aCollection size.
	index := 0.
	aCollection do: [ :each | result at: (index := index + 1) put: each ].
	^ result
]

{ #category : 'accessing' }
ArrayedCollection >> size [
	<primitive: 62>
	^ self primitiveFailed
]

{ #category : 'accessing' }
ArrayedCollection >> replaceFrom: start to: stop with: aCollection startingAt: first [
	<primitive: 105>
	super replaceFrom: start to: stop with: aCollection startingAt: first
]

{ #category : 'adding' }
ArrayedCollection >> add: anObject [
	^ self shouldNotImplement
]
