"
Its entries are Associations.
"
Class {
	#name : 'Dictionary',
	#superclass : 'HashedCollection',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
Dictionary class >> newFromPairs: anArray [
	| result |
	result := self new.
	1 to: anArray size by: 2 do: [ :index |
		result at: (anArray at: index) put: (anArray at: index + 1) ].
	^ result
]

{ #category : 'accessing' }
Dictionary >> at: key [
	^ (array at: (self scanFor: key))
		ifNil: [ KeyNotFound signalFor: key ]
		ifNotNil: [ :entry | entry value ]
]

{ #category : 'accessing' }
Dictionary >> at: key ifAbsent: aBlock [
	^ (array at: (self scanFor: key)) ifNil: [ aBlock value ] ifNotNil: [ :entry | entry value ]
]

{ #category : 'accessing' }
Dictionary >> at: key ifAbsentPut: aBlock [
	^ self at: key ifAbsent: [ self at: key put: aBlock value ]
]

{ #category : 'accessing' }
Dictionary >> at: key ifPresent: aBlock [
	^ aBlock cull: (self at: key ifAbsent: [ ^ nil ])
]

{ #category : 'accessing' }
Dictionary >> at: key ifPresent: presentBlock ifAbsent: absentBlock [
	^ presentBlock cull: (self at: key ifAbsent: [ ^ absentBlock value ])
]

{ #category : 'accessing' }
Dictionary >> at: key put: value [
	| index |
	index := self scanFor: key.
	(array at: index)
		ifNil: [ self atNewIndex: index put: key -> value ]
		ifNotNil: [ :entry | entry value: value ].
	^ value
]

{ #category : 'accessing' }
Dictionary >> associationAt: key [
	^ (self bindingOf: key) ifNil: [ KeyNotFound signalFor: key ]
]

{ #category : 'accessing' }
Dictionary >> bindingOf: key [
	^ array at: (self scanFor: key)
]

{ #category : 'accessing' }
Dictionary >> associations [
	^ array reject: [ :each | each isNil ]
]

{ #category : 'accessing' }
Dictionary >> keys [
	^ self associations collect: [ :each | each key ]
]

{ #category : 'accessing' }
Dictionary >> values [
	^ self asArray
]

{ #category : 'accessing' }
Dictionary >> keyAtValue: value [
	^ (self associations detect: [ :each | each value = value ]) key
]

{ #category : 'adding' }
Dictionary >> add: anAssociation [
	| index |
	index := self scanFor: anAssociation key.
	(array at: index)
		ifNil: [ self atNewIndex: index put: anAssociation ]
		ifNotNil: [ :entry | entry value: anAssociation value ].
	^ anAssociation
]

{ #category : 'adding' }
Dictionary >> addAll: aCollection [
	aCollection isDictionary ifFalse: [ ^ super addAll: aCollection ].
	aCollection keysAndValuesDo: [ :key :value | self at: key put: value ].
	^ aCollection
]

{ #category : 'removing' }
Dictionary >> removeKey: key [
	^ self removeKey: key ifAbsent: [ KeyNotFound signalFor: key ]
]

{ #category : 'removing' }
Dictionary >> removeKey: key ifAbsent: aBlock [
	| index entry |
	index := self scanFor: key.
	entry := (array at: index) ifNil: [ ^ aBlock value ].
	self removeAtIndex: index.
	^ entry value
]

{ #category : 'testing' }
Dictionary >> isDictionary [
	^ true
]

{ #category : 'testing' }
Dictionary >> includesKey: key [
	^ (self bindingOf: key) notNil
]

{ #category : 'comparing' }
Dictionary >> = other [
	(self species == other species and: [ self size = other size ]) ifFalse: [ ^ false ].
	^ self associations allSatisfy: [ :each |
		(other at: each key ifAbsent: [ ^ false ]) = each value ]
]

{ #category : 'comparing' }
Dictionary >> hash [
	^ self keys inject: tally into: [ :hash :each | hash bitXor: each hash ]
]

{ #category : 'enumerating' }
Dictionary >> do: aBlock [
	self entriesDo: [ :entry | aBlock value: entry value ]
]

{ #category : 'enumerating' }
Dictionary >> valuesDo: aBlock [
	self do: aBlock
]

{ #category : 'enumerating' }
Dictionary >> keysDo: aBlock [
	self entriesDo: [ :entry | aBlock value: entry key ]
]

{ #category : 'enumerating' }
Dictionary >> associationsDo: aBlock [
	self entriesDo: aBlock
]

{ #category : 'enumerating' }
Dictionary >> keysAndValuesDo: aBlock [
	self entriesDo: [ :entry | aBlock value: entry key value: entry value ]
]

{ #category : 'enumerating' }
Dictionary >> collect: aBlock [
	^ self species
		withAll: (self associations collect: [ :each | each key -> (aBlock value: each value) ])
]

{ #category : 'enumerating' }
Dictionary >> select: aBlock [
	^ self species withAll: (self associations select: [ :each | aBlock value: each value ]
		thenCollect: [ :each | each copy ])
]

{ #category : 'copying' }
Dictionary >> postCopy [
	array := array collect: [ :entry | entry copy ]
]

{ #category : 'printing' }
Dictionary >> printElementsOn: aStream [
	self associations printElementsOn: aStream
]

{ #category : 'private' }
Dictionary >> keyOf: entry [
	^ entry key
]
