Class {
	#name : 'False',
	#superclass : 'Boolean',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'logic' }
False >> not [
	^ true
]

{ #category : 'logic' }
False >> asBit [
	^ 0
]

{ #category : 'printing' }
False >> printOn: aStream [
	aStream nextPutAll: 'false'
]
