"
The error code of a primitive that failed in the operating system.
"
Class {
	#name : 'PrimitiveError',
	#superclass : 'Object',
	#instVars : [
		'errorName',
		'errorCode'
	],
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'accessing' }
PrimitiveError >> errorName [
	^ errorName
]

{ #category : 'accessing' }
PrimitiveError >> errorCode [
	^ errorCode
]
