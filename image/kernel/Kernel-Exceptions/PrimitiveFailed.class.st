Class {
	#name : 'PrimitiveFailed',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
PrimitiveFailed class >> signalFor: selector in: aClass [
	^ self signal: 'primitive #' , selector , ' in ' , aClass name , ' failed'
]
