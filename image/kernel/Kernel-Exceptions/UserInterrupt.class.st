"
Signalled in the evaluation that Ctrl-C stops. It is no Error, so ordinary handlers let it pass.
"
Class {
	#name : 'UserInterrupt',
	#superclass : 'Exception',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'accessing' }
UserInterrupt >> isResumable [
	^ false
]
