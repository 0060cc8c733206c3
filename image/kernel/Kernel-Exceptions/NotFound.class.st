Class {
	#name : 'NotFound',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
NotFound class >> signalFor: anObject [
	^ self signal: anObject printString , ' not found'
]
