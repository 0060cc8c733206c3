Class {
	#name : 'Error',
	#superclass : 'Exception',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'accessing' }
Error >> isResumable [
	^ false
]
