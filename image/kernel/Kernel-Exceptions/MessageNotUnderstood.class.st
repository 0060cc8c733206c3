Class {
	#name : 'MessageNotUnderstood',
	#superclass : 'Error',
	#instVars : [
		'message',
		'receiver'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'accessing' }
MessageNotUnderstood >> message [
	^ message
]

{ #category : 'accessing' }
MessageNotUnderstood >> receiver [
	^ receiver
]

{ #category : 'accessing' }
MessageNotUnderstood >> message: aMessage [
	message := aMessage
]

{ #category : 'accessing' }
MessageNotUnderstood >> receiver: anObject [
	receiver := anObject
]

{ #category : 'accessing' }
MessageNotUnderstood >> messageText [
	^ messageText ifNil: [
		'Instance of ' , receiver class name , ' did not understand '
			, message selector printString ]
]

{ #category : 'accessing' }
MessageNotUnderstood >> isResumable [
	^ true
]
