"
Resuming with a Boolean takes the branch for that value.
"
Class {
	#name : 'NonBooleanReceiver',
	#superclass : 'Error',
	#instVars : [
		'object'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'accessing' }
NonBooleanReceiver >> object [
	^ object
]

{ #category : 'accessing' }
NonBooleanReceiver >> object: anObject [
	object := anObject
]

{ #category : 'accessing' }
NonBooleanReceiver >> isResumable [
	^ true
]
