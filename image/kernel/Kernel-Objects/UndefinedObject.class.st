"
The class of nil.
"
Class {
	#name : 'UndefinedObject',
	#superclass : 'Object',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'testing' }
UndefinedObject >> isNil [
	^ true
]

{ #category : 'testing' }
UndefinedObject >> isNotNil [
	^ false
]

{ #category : 'testing' }
UndefinedObject >> notNil [
	^ false
]

{ #category : 'testing' }
UndefinedObject >> isEmptyOrNil [
	^ true
]

{ #category : 'testing' }
UndefinedObject >> isLiteral [
	^ true
]

{ #category : 'testing' }
UndefinedObject >> ifNil: aBlock [
	^ aBlock value
]

{ #category : 'testing' }
UndefinedObject >> ifNotNil: aBlock [
	^ self
]

{ #category : 'testing' }
UndefinedObject >> ifNil: nilBlock ifNotNil: aBlock [
	^ nilBlock value
]

{ #category : 'testing' }
UndefinedObject >> ifNotNil: aBlock ifNil: nilBlock [
	^ nilBlock value
]

{ #category : 'copying' }
UndefinedObject >> shallowCopy [
]

{ #category : 'printing' }
UndefinedObject >> printOn: aStream [
	aStream nextPutAll: 'nil'
]
