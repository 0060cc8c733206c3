"
Elements at the indices from 1 to the size.
"
Class {
	#name : 'SequenceableCollection',
	#superclass : 'Collection',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
SequenceableCollection class >> streamContents: aBlock [
	| stream |
	stream := WriteStream on: (self new: 16).
	aBlock value: stream.
	^ stream contents
]

{ #category : 'instance creation' }
SequenceableCollection class >> ofSize: size [
	^ self new: size
]

{ #category : 'instance creation' }
SequenceableCollection class >> new: size withAll: anObject [
	^ (self ofSize: size) atAllPut: anObject
]

{ #category : 'accessing' }
SequenceableCollection >> first [
	^ self at: 1
]

{ #category : 'accessing' }
SequenceableCollection >> second [
	^ self at: 2
]

{ #category : 'accessing' }
SequenceableCollection >> third [
	^ self at: 3
]

{ #category : 'accessing' }
SequenceableCollection >> fourth [
	^ self at: 4
]

{ #category : 'accessing' }
SequenceableCollection >> last [
	^ self at: self size
]

{ #category : 'accessing' }
SequenceableCollection >> at: index ifAbsent: aBlock [
	^ (index between: 1 and: self size) ifTrue: [ self at: index ] ifFalse: [ aBlock value ]
]

{ #category : 'accessing' }
SequenceableCollection >> atAllPut: anObject [
	1 to: self size do: [ :index | self at: index put: anObject ]
]

{ #category : 'accessing' }
SequenceableCollection >> from: start to: stop put: anObject [
	start to: stop do: [ :index | self at: index put: anObject ]
]

{ #category : 'accessing' }
SequenceableCollection >> swap: one with: other [
	| element |
	element := self at: one.
	self at: one put: (self at: other).
	self at: other put: element
]

{ #category : 'accessing' }
SequenceableCollection >> replaceFrom: start to: stop with: aCollection startingAt: first [
	start to: stop do: [ :index | self at: index put: (aCollection at: index - start + first) ]
]

{ #category : 'accessing' }
SequenceableCollection >> replaceFrom: start to: stop with: aCollection [
	self replaceFrom: start to: stop with: aCollection startingAt: 1
]

{ #category : 'searching' }
SequenceableCollection >> indexOf: anObject [
	^ self indexOf: anObject startingAt: 1
]

{ #category : 'searching' }
SequenceableCollection >> indexOf: anObject startingAt: start [
	start to: self size do: [ :index | (self at: index) = anObject ifTrue: [ ^ index ] ].
	^ 0
]

{ #category : 'searching' }
SequenceableCollection >> lastIndexOf: anObject [
	self size to: 1 by: -1 do: [ :index | (self at: index) = anObject ifTrue: [ ^ index ] ].
	^ 0
]

{ #category : 'searching' }
SequenceableCollection >> findFirst: aBlock [
	1 to: self size do: [ :index | (aBlock value: (self at: index)) ifTrue: [ ^ index ] ].
	^ 0
]

{ #category : 'searching' }
SequenceableCollection >> indexOfSubCollection: aCollection [
	^ self indexOfSubCollection: aCollection startingAt: 1
]

{ #category : 'searching' }
SequenceableCollection >> indexOfSubCollection: aCollection startingAt: start [
	aCollection isEmpty ifTrue: [ ^ 0 ].
	start to: self size - aCollection size + 1 do: [ :index |
		(self has: aCollection at: index) ifTrue: [ ^ index ] ].
	^ 0
]

{ #category : 'testing' }
SequenceableCollection >> isSequenceable [
	^ true
]

{ #category : 'testing' }
SequenceableCollection >> includes: anObject [
	^ (self indexOf: anObject) > 0
]

{ #category : 'testing' }
SequenceableCollection >> beginsWith: aCollection [
	^ aCollection size <= self size and: [ self has: aCollection at: 1 ]
]

{ #category : 'testing' }
SequenceableCollection >> endsWith: aCollection [
	^ aCollection size <= self size and: [
		self has: aCollection at: self size - aCollection size + 1 ]
]

{ #category : 'comparing' }
SequenceableCollection >> = other [
	^ self == other or: [ self species == other species and: [ self hasEqualElements: other ] ]
]

{ #category : 'comparing' }
SequenceableCollection >> hasEqualElements: other [
	^ self size = other size and: [ self has: other at: 1 ]
]

{ #category : 'comparing' }
SequenceableCollection >> hash [
	^ self inject: self size into: [ :hash :each | (hash + each hash) hashMultiply ]
]

{ #category : 'enumerating' }
SequenceableCollection >> do: aBlock [
	1 to: self size do: [ :index | aBlock value: (self at: index) ]
]

{ #category : 'enumerating' }
SequenceableCollection >> reverseDo: aBlock [
	self size to: 1 by: -1 do: [ :index | aBlock value: (self at: index) ]
]

{ #category : 'enumerating' }
SequenceableCollection >> withIndexDo: aBlock [
	1 to: self size do: [ :index | aBlock value: (self at: index) value: index ]
]

{ #category : 'enumerating' }
SequenceableCollection >> doWithIndex: aBlock [
	self withIndexDo: aBlock
]

{ #category : 'enumerating' }
SequenceableCollection >> keysAndValuesDo: aBlock [
	1 to: self size do: [ :index | aBlock value: index value: (self at: index) ]
]

{ #category : 'enumerating' }
SequenceableCollection >> with: other do: aBlock [
	self checkSizeOf: other.
	1 to: self size do: [ :index | aBlock value: (self at: index) value: (other at: index) ]
]

{ #category : 'enumerating' }
SequenceableCollection >> collect: aBlock [
	| result |
	result := self species ofSize: self size.
	1 to: self size do: [ :index | result at: index put: (aBlock value: (self at: index)) ].
	^ result
]

{ #category : 'enumerating' }
SequenceableCollection >> withIndexCollect: aBlock [
	| index |
	index := 0.
	^ self collect: [ :each | aBlock value: each value: (index := index + 1) ]
]

{ #category : 'enumerating' }
SequenceableCollection >> collectWithIndex: aBlock [
	^ self withIndexCollect: aBlock
]

{ #category : 'enumerating' }
SequenceableCollection >> with: other collect: aBlock [
	self checkSizeOf: other.
	^ self withIndexCollect: [ :each :index | aBlock value: each value: (other at: index) ]
]

{ #category : 'enumerating' }
SequenceableCollection >> select: aBlock [
	^ self species streamContents: [ :stream |
		self do: [ :each | (aBlock value: each) ifTrue: [ stream nextPut: each ] ] ]
]

{ #category : 'copying' }
SequenceableCollection >> , aCollection [
	^ (self species ofSize: self size + aCollection size)
		replaceFrom: 1 to: self size with: self startingAt: 1;
		replaceFrom: self size + 1 to: self size + aCollection size with: aCollection startingAt: 1;
		yourself
]

{ #category : 'copying' }
SequenceableCollection >> copyFrom: start to: stop [
	| size |
	size := stop - start + 1 max: 0.
	^ (self species ofSize: size) replaceFrom: 1 to: size with: self startingAt: start; yourself
]

{ #category : 'copying' }
SequenceableCollection >> copyWith: anObject [
	^ self , { anObject }
]

{ #category : 'copying' }
SequenceableCollection >> copyUpTo: anObject [
	^ self readStream upTo: anObject
]

{ #category : 'copying' }
SequenceableCollection >> copyAfter: anObject [
	^ self readStream upTo: anObject; upToEnd
]

{ #category : 'copying' }
SequenceableCollection >> copyReplaceAll: old with: new [
	^ new join: (self splitOn: old)
]

{ #category : 'copying' }
SequenceableCollection >> first: count [
	^ self copyFrom: 1 to: count
]

{ #category : 'copying' }
SequenceableCollection >> last: count [
	^ self copyFrom: self size - count + 1 to: self size
]

{ #category : 'copying' }
SequenceableCollection >> allButFirst [
	^ self allButFirst: 1
]

{ #category : 'copying' }
SequenceableCollection >> allButFirst: count [
	^ self copyFrom: count + 1 to: self size
]

{ #category : 'copying' }
SequenceableCollection >> allButLast [
	^ self allButLast: 1
]

{ #category : 'copying' }
SequenceableCollection >> allButLast: count [
	^ self copyFrom: 1 to: self size - count
]

{ #category : 'copying' }
SequenceableCollection >> reversed [
	^ self withIndexCollect: [ :each :index | self at: self size + 1 - index ]
]

{ #category : 'copying' }
SequenceableCollection >> reverse [
	^ self reversed
]

{ #category : 'splitting' }
SequenceableCollection >> splitOn: separator [
	| pattern parts start stop |
	pattern := separator isCollection ifTrue: [ separator ] ifFalse: [ { separator } ].
	parts := OrderedCollection new.
	start := 1.
	[ (stop := self indexOfSubCollection: pattern startingAt: start) > 0 ] whileTrue: [
		parts add: (self copyFrom: start to: stop - 1).
		start := stop + pattern size ].
	^ parts add: (self copyFrom: start to: self size); yourself
]

{ #category : 'splitting' }
SequenceableCollection >> join: parts [
	^ self species streamContents: [ :stream |
		parts do: [ :each | stream nextPutAll: each ] separatedBy: [ stream nextPutAll: self ] ]
]

{ #category : 'sorting' }
SequenceableCollection >> sort [
	self sort: [ :a :b | a <= b ]
]

{ #category : 'sorting' }
SequenceableCollection >> sort: aBlock [
	"A stable merge sort."
	| sorted |
	sorted := Array withAll: self.
	sorted mergeSortFrom: 1 to: sorted size using: sorted copy by: aBlock.
	self replaceFrom: 1 to: sorted size with: sorted startingAt: 1
]

{ #category : 'sorting' }
SequenceableCollection >> sorted: aBlock [
	^ (self copyFrom: 1 to: self size) sort: aBlock
]

{ #category : 'converting' }
SequenceableCollection >> readStream [
	^ ReadStream on: self
]

{ #category : 'converting' }
SequenceableCollection >> writeStream [
	^ WriteStream on: self
]

{ #category : 'private' }
SequenceableCollection >> has: aCollection at: start [
	1 to: aCollection size do: [ :index |
		(self at: start + index - 1) = (aCollection at: index) ifFalse: [ ^ false ] ].
	^ true
]

{ #category : 'private' }
SequenceableCollection >> checkSizeOf: other [
	self size = other size ifFalse: [ self error: 'The collections differ in size' ]
]
