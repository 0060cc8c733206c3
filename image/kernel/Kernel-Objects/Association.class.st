"
A key and a value. It also serves as the binding of a global or a class variable.
"
Class {
	#name : 'Association',
	#superclass : 'Magnitude',
	#instVars : [
		'key',
		'value'
	],
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'instance creation' }
Association class >> key: aKey value: aValue [
	^ self basicNew key: aKey value: aValue
]

{ #category : 'accessing' }
Association >> key [
	^ key
]

{ #category : 'accessing' }
Association >> value [
	^ value
]

{ #category : 'accessing' }
Association >> key: aKey [
	key := aKey
]

{ #category : 'accessing' }
Association >> value: aValue [
	value := aValue
]

{ #category : 'accessing' }
Association >> key: aKey value: aValue [
	key := aKey.
	value := aValue
]

{ #category : 'accessing' }
Association >> read [
	"A method compiled while I was an UndeclaredVariable still reads me this way."
	^ value
]

{ #category : 'comparing' }
Association >> < other [
	^ key < other key
]

{ #category : 'comparing' }
Association >> = other [
	^ self species == other species and: [ key = other key and: [ value = other value ] ]
]

{ #category : 'comparing' }
Association >> hash [
	^ key hash
]

{ #category : 'printing' }
Association >> printOn: aStream [
	aStream print: key; nextPutAll: '->'; print: value
]
