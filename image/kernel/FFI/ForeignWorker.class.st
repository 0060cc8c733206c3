"
A thread that makes foreign calls, one at a time, while Smalltalk runs on.
The VM reads its variable.
"
Class {
	#name : 'ForeignWorker',
	#superclass : 'Object',
	#instVars : [
		'handle'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ForeignWorker class >> mainThread [
	| address |
	address := (ExternalAddress loadSymbol: 'mainThreadWorker' module: nil) pointerAtOffset: 0.
	address isNull ifTrue: [ ^ ForeignError signal: 'The main thread takes calls only with --worker' ].
	^ self basicNew setHandle: address
]

{ #category : 'initialization' }
ForeignWorker >> initialize [
	handle := ExternalAddress new
]

{ #category : 'calling' }
ForeignWorker >> call: aFunction with: arguments [
	| done index |
	handle isNull ifTrue: [ self primitiveStart ].
	done := Semaphore new.
	index := ExternalSemaphoreTable registerExternalObject: done.
	^ [ | task |
		task := self primitiveCall: aFunction with: arguments signalling: index.
		done wait.
		self primitiveResultOf: task ] ensure: [ ExternalSemaphoreTable unregisterExternalObject: done ]
]

{ #category : 'calling' }
ForeignWorker >> release [
	"The thread ends once it has made the calls that it was given."
	<primitive: 'primitiveReleaseWorker'>
	handle isNull ifFalse: [ ^ self primitiveFailed ]
]

{ #category : 'private' }
ForeignWorker >> setHandle: anAddress [
	handle := anAddress
]

{ #category : 'private' }
ForeignWorker >> primitiveStart [
	<primitive: 'primitiveCreateWorker'>
	^ ForeignError signal: 'Cannot start a thread'
]

{ #category : 'private' }
ForeignWorker >> primitiveCall: aFunction with: arguments signalling: index [
	<primitive: 'primitiveWorkerCallout'>
	^ aFunction refuse: arguments
]

{ #category : 'private' }
ForeignWorker >> primitiveResultOf: task [
	<primitive: 'primitiveWorkerExtractReturnValue'>
	^ self primitiveFailed
]
