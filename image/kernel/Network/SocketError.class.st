"
The system refused an operation on a socket.
"
Class {
	#name : 'SocketError',
	#superclass : 'NetworkError',
	#category : 'Network',
	#package : 'Network'
}

{ #category : 'signaling' }
SocketError class >> signalCode: error while: action [
	"The error is a primitive's."
	^ self signal: 'Cannot ' , action , ': ' , (error isNil ifTrue: [ 'the socket is closed' ] ifFalse: [
		error isSymbol ifTrue: [ error asString ] ifFalse: [ self describe: error errorCode ] ])
]

{ #category : 'signaling' }
SocketError class >> describe: errorNumber [
	<primitive: 'primitiveErrorDescription' module: 'SocketPlugin'>
	^ 'error ' , errorNumber printString
]
