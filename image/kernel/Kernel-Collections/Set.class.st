"
Holds no two equal elements.
"
Class {
	#name : 'Set',
	#superclass : 'HashedCollection',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'adding' }
Set >> add: anObject [
	| index |
	index := self scanFor: anObject.
	(array at: index) ifNil: [ self atNewIndex: index put: (anObject ifNil: [ NilElement ]) ].
	^ anObject
]

{ #category : 'removing' }
Set >> remove: anObject ifAbsent: aBlock [
	| index |
	index := self scanFor: anObject.
	(array at: index) ifNil: [ ^ aBlock value ].
	self removeAtIndex: index.
	^ anObject
]

{ #category : 'testing' }
Set >> includes: anObject [
	^ (array at: (self scanFor: anObject)) notNil
]

{ #category : 'comparing' }
Set >> = other [
	^ self species == other species and: [ self size = other size and: [ self includesAll: other ] ]
]

{ #category : 'comparing' }
Set >> hash [
	^ self inject: tally into: [ :hash :each | hash bitXor: each hash ]
]

{ #category : 'enumerating' }
Set >> do: aBlock [
	self entriesDo: [ :entry | aBlock value: (self keyOf: entry) ]
]

{ #category : 'private' }
Set >> keyOf: entry [
	^ entry == NilElement ifTrue: [ nil ] ifFalse: [ entry ]
]
