"
Nothing happens if it is not handled.
"
Class {
	#name : 'Notification',
	#superclass : 'Exception',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
Notification >> defaultAction [
	^ nil
]
