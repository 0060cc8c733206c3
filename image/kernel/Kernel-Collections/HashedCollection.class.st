"
An open-addressed table of prime size, in which nil marks a free slot.
"
Class {
	#name : 'HashedCollection',
	#superclass : 'Collection',
	#instVars : [
		'tally',
		'array'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
HashedCollection class >> new [
	^ self basicNew setTableSize: 7; initialize; yourself
]

{ #category : 'instance creation' }
HashedCollection class >> new: capacity [
	^ self basicNew setTableSize: (self primeAbove: capacity * 4 // 3); initialize; yourself
]

{ #category : 'sizing' }
HashedCollection class >> primeAbove: anInteger [
	| candidate |
	candidate := anInteger + 1 max: 5.
	[ candidate isPrime ] whileFalse: [ candidate := candidate + 1 ].
	^ candidate
]

{ #category : 'accessing' }
HashedCollection >> size [
	^ tally
]

{ #category : 'removing' }
HashedCollection >> removeAll [
	self setTableSize: 7
]

{ #category : 'copying' }
HashedCollection >> postCopy [
	array := array copy
]

{ #category : 'private' }
HashedCollection >> setTableSize: size [
	tally := 0.
	array := Array new: size
]

{ #category : 'private' }
HashedCollection >> keyOf: entry [
	^ self subclassResponsibility
]

{ #category : 'private' }
HashedCollection >> scanFor: key [
	"The index of the key's entry, or of the free slot where it belongs."
	| index entry |
	index := key hash \\ array size + 1.
	[ (entry := array at: index) isNil or: [ (self keyOf: entry) = key ] ] whileFalse: [
		index := index \\ array size + 1 ].
	^ index
]

{ #category : 'private' }
HashedCollection >> scanForIdentical: key [
	| index entry |
	index := key identityHash \\ array size + 1.
	[ (entry := array at: index) isNil or: [ (self keyOf: entry) == key ] ] whileFalse: [
		index := index \\ array size + 1 ].
	^ index
]

{ #category : 'private' }
HashedCollection >> entriesDo: aBlock [
	array do: [ :entry | entry ifNotNil: [ aBlock value: entry ] ]
]

{ #category : 'private' }
HashedCollection >> atNewIndex: index put: entry [
	array at: index put: entry.
	tally := tally + 1.
	tally * 4 > (array size * 3) ifTrue: [ self rehashTo: (self class primeAbove: array size * 2) ]
]

{ #category : 'private' }
HashedCollection >> place: entry [
	array at: (self scanFor: (self keyOf: entry)) put: entry
]

{ #category : 'private' }
HashedCollection >> rehash [
	self rehashTo: array size
]

{ #category : 'private' }
HashedCollection >> rehashTo: size [
	| old |
	old := array.
	array := Array new: size.
	old do: [ :entry | entry ifNotNil: [ self place: entry ] ]
]

{ #category : 'private' }
HashedCollection >> removeAtIndex: start [
	"The entries that follow may have been pushed past this slot, so they are placed anew."
	| index entry |
	array at: start put: nil.
	tally := tally - 1.
	index := start.
	[ (entry := array at: (index := index \\ array size + 1)) isNil ] whileFalse: [
		array at: index put: nil.
		self place: entry ]
]
