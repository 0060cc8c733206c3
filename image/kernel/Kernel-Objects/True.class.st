Class {
	#name : 'True',
	#superclass : 'Boolean',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'logic' }
True >> not [
	^ false
]

{ #category : 'logic' }
True >> asBit [
	^ 1
]

{ #category : 'printing' }
True >> printOn: aStream [
	aStream nextPutAll: 'true'
]
