Class {
	#name : 'OutOfMemory',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'accessing' }
OutOfMemory >> isResumable [
	^ true
]
