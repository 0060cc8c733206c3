"
A TCP or UDP socket, which must be sent #destroy when it is no longer needed. Waiting stops only
the calling process. Timeouts are in seconds, and nil waits for ever. In a resumed image, every
socket from before is invalid.
"
Class {
	#name : 'Socket',
	#superclass : 'Object',
	#instVars : [
		'socketHandle',
		'semaphore',
		'readSemaphore',
		'writeSemaphore'
	],
	#classVars : [
		'IsToldOfStartUp'
	],
	#category : 'Network',
	#package : 'Network'
}

{ #category : 'instance creation' }
Socket class >> newTCP [
	^ self new openWith: [ :socket :indices | socket createOfType: 0 signalling: indices ]
]

{ #category : 'instance creation' }
Socket class >> newUDP [
	^ self new openWith: [ :socket :indices | socket createOfType: 1 signalling: indices ]
]

{ #category : 'instance creation' }
Socket class >> standardTimeout [
	^ 45
]

{ #category : 'session' }
Socket class >> shutDown: isQuitting [
	"Sockets stay open while the image is saved."
]

{ #category : 'session' }
Socket class >> startUp: isResuming [
	isResuming ifTrue: [ self allInstances do: [ :each | each wakeWaiters ] ]
]

{ #category : 'connecting' }
Socket >> bindTo: address port: port [
	self primitiveSocket: socketHandle bindTo: address port: port
]

{ #category : 'connecting' }
Socket >> connectTo: address port: port [
	self primitiveSocket: socketHandle connectTo: address port: port.
	self waitOn: semaphore for: self class standardTimeout until: [ self isWaitingForConnection not ].
	self isConnected ifFalse: [ ConnectionClosed signal: 'Cannot connect to port ' , port printString , ': ' , self socketErrorMessage ]
]

{ #category : 'connecting' }
Socket >> listenOn: port backlogSize: backlog interface: address [
	self bindTo: address port: port.
	self primitiveSocket: socketHandle listenWithBacklog: backlog
]

{ #category : 'connecting' }
Socket >> waitForAcceptFor: timeout [
	"The next client, or nil if the time runs out or I stop listening."
	[ self waitOn: semaphore for: timeout until: [ self isWaitingForConnection not ] ] on: ConnectionTimedOut do: [ ^ nil ].
	self isConnected ifFalse: [ ^ nil ].
	^ self class new openWith: [ :socket :indices |
		socket primitiveAcceptFrom: socketHandle receiveSize: 0 sendSize: 0 connection: indices first read: indices second write: indices third ]
]

{ #category : 'closing' }
Socket >> stopSending [
	"The other end reads an end of stream, and can still send."
	self primitiveStopSending: socketHandle
]

{ #category : 'closing' }
Socket >> close [
	self primitiveClose: socketHandle
]

{ #category : 'closing' }
Socket >> destroy [
	socketHandle ifNil: [ ^ self ].
	self primitiveDestroy: socketHandle.
	socketHandle := nil.
	self releaseSemaphores; wakeWaiters
]

{ #category : 'testing' }
Socket >> isValid [
	^ self status ~= -1
]

{ #category : 'testing' }
Socket >> isWaitingForConnection [
	^ self status = 1
]

{ #category : 'testing' }
Socket >> isConnected [
	^ self status = 2
]

{ #category : 'testing' }
Socket >> isOtherEndClosed [
	^ self status = 3
]

{ #category : 'testing' }
Socket >> isThisEndClosed [
	^ self status = 4
]

{ #category : 'testing' }
Socket >> dataAvailable [
	^ self primitiveHasData: socketHandle
]

{ #category : 'testing' }
Socket >> sendDone [
	^ self primitiveCanSend: socketHandle
]

{ #category : 'accessing' }
Socket >> socketHandle [
	^ socketHandle
]

{ #category : 'accessing' }
Socket >> localPort [
	^ self primitiveLocalPort: socketHandle
]

{ #category : 'accessing' }
Socket >> remotePort [
	^ self primitiveRemotePort: socketHandle
]

{ #category : 'accessing' }
Socket >> remoteAddress [
	^ self primitiveRemoteAddress: socketHandle
]

{ #category : 'accessing' }
Socket >> socketErrorMessage [
	^ (self primitiveError: socketHandle) ifNil: [ 'the socket is closed' ] ifNotNil: [ :number | SocketError describe: number ]
]

{ #category : 'accessing' }
Socket >> getOption: name [
	^ self primitiveSocket: socketHandle getOption: name
]

{ #category : 'accessing' }
Socket >> setOption: name value: anInteger [
	^ self primitiveSocket: socketHandle setOption: name value: anInteger printString
]

{ #category : 'receiving' }
Socket >> receiveData [
	"What has arrived, as a String; it is empty at the end of the stream."
	| buffer |
	buffer := String new: 2000.
	^ buffer first: (self receiveDataTimeout: nil into: buffer startingAt: 1)
]

{ #category : 'receiving' }
Socket >> receiveDataTimeout: timeout into: buffer startingAt: start [
	"Answers the number of bytes, which is 0 only at the end of the stream."
	| count |
	[ self waitForDataFor: timeout.
	count := self primitiveSocket: socketHandle receiveInto: buffer startingAt: start count: buffer size - start + 1.
	count = 0 and: [ start <= buffer size and: [ self canReceive ] ] ] whileTrue.
	^ count
]

{ #category : 'receiving' }
Socket >> receiveUDPDataInto: buffer [
	"The size of the next datagram, or 0 if there is none; then its sender's address and port."
	^ self primitiveSocket: socketHandle receiveDatagramInto: buffer startingAt: 1 count: buffer size
]

{ #category : 'receiving' }
Socket >> waitForDataFor: timeout [
	self waitOn: readSemaphore for: timeout until: [ self dataAvailable or: [ self canReceive not ] ]
]

{ #category : 'sending' }
Socket >> sendData: bytes [
	| sent |
	sent := 0.
	[ sent < bytes size ] whileTrue: [
		self waitForSendDoneFor: self class standardTimeout.
		sent := sent + (self primitiveSocket: socketHandle send: bytes startingAt: sent + 1 count: bytes size - sent) ].
	^ sent
]

{ #category : 'sending' }
Socket >> sendUDPData: bytes toHost: address port: port [
	^ self primitiveSocket: socketHandle sendDatagram: bytes to: address port: port startingAt: 1 count: bytes size
]

{ #category : 'sending' }
Socket >> waitForSendDoneFor: timeout [
	self waitOn: writeSemaphore for: timeout until: [
		self sendDone or: [
			(self isConnected or: [ self isOtherEndClosed and: [ (self primitiveError: socketHandle) = 0 ] ]) ifFalse: [ ConnectionClosed signal: 'The connection is closed' ].
			false ] ]
]

{ #category : 'private' }
Socket >> openWith: aBlock [
	"The block makes my handle, given the indices of my semaphores."
	IsToldOfStartUp ifNil: [
		IsToldOfStartUp := true.
		Smalltalk addToStartUpList: Socket ].
	semaphore := Semaphore new.
	readSemaphore := Semaphore new.
	writeSemaphore := Semaphore new.
	[ socketHandle := aBlock value: self value: (self semaphores collect: [ :each | Smalltalk registerExternalObject: each ]) ]
		ifCurtailed: [ self releaseSemaphores ]
]

{ #category : 'private' }
Socket >> createOfType: type signalling: indices [
	^ self primitiveCreate: 0 type: type receiveSize: 0 sendSize: 0 connection: indices first read: indices second write: indices third
]

{ #category : 'private' }
Socket >> semaphores [
	^ { semaphore. readSemaphore. writeSemaphore }
]

{ #category : 'private' }
Socket >> releaseSemaphores [
	self semaphores do: [ :each | Smalltalk unregisterExternalObject: each ]
]

{ #category : 'private' }
Socket >> wakeWaiters [
	self semaphores do: [ :each | each ifNotNil: [ each signal ] ]
]

{ #category : 'private' }
Socket >> status [
	^ self primitiveStatus: socketHandle
]

{ #category : 'private' }
Socket >> canReceive [
	^ self isConnected or: [ self isThisEndClosed ]
]

{ #category : 'private' }
Socket >> waitOn: aSemaphore for: timeout until: aBlock [
	"A negative answer from the VM is its promise to signal."
	aBlock whileFalse: [
		timeout
			ifNil: [ aSemaphore wait ]
			ifNotNil: [ (aSemaphore waitTimeoutSeconds: timeout) ifTrue: [ ConnectionTimedOut signal: 'No answer in ' , timeout printString , ' seconds' ] ] ]
]

{ #category : 'primitives' }
Socket >> primitiveCreate: family type: type receiveSize: receiveSize sendSize: sendSize connection: connection read: read write: write [
	<primitive: 'primitiveSocketCreate3Semaphores' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'make a socket'
]

{ #category : 'primitives' }
Socket >> primitiveAcceptFrom: handle receiveSize: receiveSize sendSize: sendSize connection: connection read: read write: write [
	<primitive: 'primitiveSocketAccept3Semaphores' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'accept a client'
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle bindTo: address port: port [
	<primitive: 'primitiveSocketBindToPort' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'use port ' , port printString
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle connectTo: address port: port [
	<primitive: 'primitiveSocketConnectToPort' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'connect'
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle listenWithBacklog: backlog [
	<primitive: 'primitiveSocketListenWithBacklog' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'listen'
]

{ #category : 'primitives' }
Socket >> primitiveStopSending: handle [
	<primitive: 'primitiveSocketStopSending' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'stop sending'
]

{ #category : 'primitives' }
Socket >> primitiveClose: handle [
	<primitive: 'primitiveSocketCloseConnection' module: 'SocketPlugin'>
	^ self
]

{ #category : 'primitives' }
Socket >> primitiveDestroy: handle [
	<primitive: 'primitiveSocketDestroy' module: 'SocketPlugin'>
	^ self
]

{ #category : 'primitives' }
Socket >> primitiveStatus: handle [
	<primitive: 'primitiveSocketConnectionStatus' module: 'SocketPlugin'>
	^ -1
]

{ #category : 'primitives' }
Socket >> primitiveError: handle [
	<primitive: 'primitiveSocketError' module: 'SocketPlugin'>
	^ nil
]

{ #category : 'primitives' }
Socket >> primitiveHasData: handle [
	<primitive: 'primitiveSocketReceiveDataAvailable' module: 'SocketPlugin'>
	^ false
]

{ #category : 'primitives' }
Socket >> primitiveCanSend: handle [
	<primitive: 'primitiveSocketSendDone' module: 'SocketPlugin'>
	^ false
]

{ #category : 'primitives' }
Socket >> primitiveLocalPort: handle [
	<primitive: 'primitiveSocketLocalPort' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'tell the port'
]

{ #category : 'primitives' }
Socket >> primitiveRemotePort: handle [
	<primitive: 'primitiveSocketRemotePort' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'tell the port'
]

{ #category : 'primitives' }
Socket >> primitiveRemoteAddress: handle [
	<primitive: 'primitiveSocketRemoteAddress' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'tell the address'
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle getOption: name [
	<primitive: 'primitiveSocketGetOptions' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'read ' , name
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle setOption: name value: text [
	<primitive: 'primitiveSocketSetOptions' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'set ' , name
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle receiveInto: buffer startingAt: start count: count [
	<primitive: 'primitiveSocketReceiveDataBufCount' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'receive'
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle receiveDatagramInto: buffer startingAt: start count: count [
	<primitive: 'primitiveSocketReceiveUDPDataBufCount' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'receive'
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle send: bytes startingAt: start count: count [
	<primitive: 'primitiveSocketSendDataBufCount' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'send'
]

{ #category : 'primitives' }
Socket >> primitiveSocket: handle sendDatagram: bytes to: address port: port startingAt: start count: count [
	<primitive: 'primitiveSocketSendUDPDataBufCount' module: 'SocketPlugin' error: error>
	^ SocketError signalCode: error while: 'send'
]
