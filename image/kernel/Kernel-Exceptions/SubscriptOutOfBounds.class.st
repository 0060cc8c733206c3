Class {
	#name : 'SubscriptOutOfBounds',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
SubscriptOutOfBounds class >> signalFor: index [
	^ self signal: index printString
]
