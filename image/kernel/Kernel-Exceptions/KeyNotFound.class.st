Class {
	#name : 'KeyNotFound',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
KeyNotFound class >> signalFor: key [
	^ self signal: 'key ' , key printString , ' not found'
]
