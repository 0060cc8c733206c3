"
Everything here stays on the loopback interface.
"
Class {
	#name : 'SocketPluginTest',
	#superclass : 'PluginTest',
	#instVars : [
		'sockets',
		'client',
		'server'
	],
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
SocketPluginTest >> module [
	^ 'SocketPlugin'
]

{ #category : 'running' }
SocketPluginTest >> setUp [
	sockets := OrderedCollection new
]

{ #category : 'running' }
SocketPluginTest >> tearDown [
	sockets do: [ :each | each destroy ]
]

{ #category : 'running' }
SocketPluginTest >> loopback [
	^ NetNameResolver loopBackAddress
]

{ #category : 'running' }
SocketPluginTest >> newListenerOn: address backlog: backlog [
	^ (sockets add: Socket newTCP) listenOn: 0 backlogSize: backlog interface: address; yourself
]

{ #category : 'running' }
SocketPluginTest >> connectOn: address [
	| listener |
	listener := self newListenerOn: address backlog: 4.
	(client := sockets add: Socket newTCP) connectTo: address port: listener localPort.
	server := sockets add: (listener waitForAcceptFor: 100)
]

{ #category : 'running' }
SocketPluginTest >> newDatagramSocket [
	^ (sockets add: Socket newUDP) bindTo: self loopback port: 0; yourself
]

{ #category : 'running' }
SocketPluginTest >> endpointOfHost: host service: service flags: flags family: family [
	| endpoint |
	self call: 'InitializeNetwork' with: #( 0 ); call: 'ResolverGetAddressInfo' with: { host. service. flags. family. 1. 0 }.
	endpoint := ByteArray new: (self call: 'ResolverGetAddressInfoSize').
	self call: 'ResolverGetAddressInfoResult' with: { endpoint }.
	^ endpoint
]

{ #category : 'tests' }
SocketPluginTest >> testEachEndKnowsTheOther [
	self connectOn: self loopback.
	self assert: server remotePort equals: client localPort.
	self assert: server remoteAddress equals: self loopback.
	self deny: server dataAvailable
]

{ #category : 'tests' }
SocketPluginTest >> testASenderWaitsForRoom [
	| sent received buffer |
	self connectOn: self loopback.
	client setOption: 'SO_SNDBUF' value: 65536.
	sent := ByteArray new: 8000000.
	1 to: sent size by: 9973 do: [ :i | sent at: i put: i \\ 251 ].
	[ client sendData: sent; close ] forkAt: Processor activePriority + 1.
	self assert: client isConnected.
	buffer := ByteArray new: sent size.
	received := 0.
	[ received < sent size ] whileTrue: [ received := received + (server receiveDataTimeout: 100 into: buffer startingAt: received + 1) ].
	self assert: buffer = sent.
	self assert: server receiveData isEmpty.
	self assert: server isOtherEndClosed
]

{ #category : 'tests' }
SocketPluginTest >> testAHalfClosedConnectionCarriesTheReply [
	self connectOn: self loopback.
	client sendData: 'request'; stopSending.
	self assert: client isThisEndClosed.
	self assert: server receiveData equals: 'request'.
	self assert: server receiveData isEmpty.
	server sendData: 'reply'; close.
	self assert: client receiveData equals: 'reply'.
	self assert: client receiveData isEmpty
]

{ #category : 'tests' }
SocketPluginTest >> testSendingOnAResetConnectionIsAnError [
	self connectOn: self loopback.
	server setOption: 'SO_LINGER' value: 0; close.
	self should: [ [ client sendData: 'anybody?' ] repeat ] raise: ConnectionClosed
]

{ #category : 'tests' }
SocketPluginTest >> testClosingWakesAReader [
	| done |
	self connectOn: self loopback.
	done := Semaphore new.
	[ server waitForDataFor: nil. done signal ] forkAt: Processor activePriority + 1.
	server close.
	self deny: (done waitTimeoutSeconds: 100)
]

{ #category : 'tests' }
SocketPluginTest >> testARefusalHasItsReason [
	| port |
	port := ((sockets add: Socket newTCP) bindTo: self loopback port: 0) localPort.
	client := sockets add: Socket newTCP.
	sockets first close.
	self should: [ client connectTo: self loopback port: port ] raise: ConnectionClosed.
	self assert: client socketErrorMessage equals: 'Connection refused'
]

{ #category : 'tests' }
SocketPluginTest >> testAListenerWithoutBacklogBecomesTheConnection [
	server := self newListenerOn: self loopback backlog: 1.
	(sockets add: Socket newTCP) connectTo: self loopback port: server localPort; sendData: 'one'.
	[ server isWaitingForConnection ] whileTrue: [ (Delay forMilliseconds: 1) wait ].
	self assert: server receiveData equals: 'one'
]

{ #category : 'tests' }
SocketPluginTest >> testADestroyedSocketIsInvalid [
	| handle |
	client := Socket newTCP.
	handle := client socketHandle.
	client destroy.
	sockets add: Socket newTCP.
	self assertFails: (self call: 'SocketConnectionStatus' with: { handle })
]

{ #category : 'tests' }
SocketPluginTest >> testOptionsAreReadBack [
	client := sockets add: Socket newTCP.
	self assert: (client getOption: 'TCP_NODELAY') equals: #( 0 0 ).
	client setOption: 'TCP_NODELAY' value: 1; setOption: 'SO_RCVBUF' value: 20000.
	self deny: (client getOption: 'TCP_NODELAY') last = 0.
	self assert: ((client getOption: 'SO_RCVBUF') last between: 20000 and: 40000).
	self should: [ client getOption: 'SO_UNHEARD_OF' ] raise: SocketError
]

{ #category : 'tests' }
SocketPluginTest >> testDatagramsNameTheirSender [
	| buffer |
	client := self newDatagramSocket.
	server := self newDatagramSocket.
	buffer := String new: 4.
	self assert: (server receiveUDPDataInto: buffer) first equals: 0.
	client sendUDPData: 'ping' toHost: self loopback port: server localPort.
	server waitForDataFor: 100.
	self assert: (server receiveUDPDataInto: buffer) equals: { 4. self loopback. client localPort. false }.
	self assert: buffer equals: 'ping'.
	server sendData: 'pong'.
	self assert: client receiveData equals: 'pong'
]

{ #category : 'tests' }
SocketPluginTest >> testIPv6 [
	| address |
	address := NetNameResolver addressForName: '::1'.
	[ self connectOn: address ] on: SocketError do: [ ^ self skip: 'this machine has no IPv6' ].
	client sendData: 'six'.
	self assert: server receiveData equals: 'six'.
	self assert: server remoteAddress equals: address
]

{ #category : 'tests' }
SocketPluginTest >> testUnixSockets [
	| endpoint listener |
	endpoint := self endpointOfHost: '' service: 'local.socket' flags: 0 family: 1.
	listener := sockets add: Socket newTCP.
	client := sockets add: Socket newTCP.
	self
		call: 'SocketBindTo' with: { listener socketHandle. endpoint };
		call: 'SocketListenWithBacklog' with: { listener socketHandle. 4 };
		call: 'SocketConnectTo' with: { client socketHandle. endpoint }.
	client sendData: 'local'.
	self assert: (sockets add: (listener waitForAcceptFor: 100)) receiveData equals: 'local'
]

{ #category : 'tests' }
SocketPluginTest >> testAnEndpointIsNamedAgain [
	| endpoint host service |
	endpoint := self endpointOfHost: '127.0.0.1' service: '80' flags: 1 family: 0.
	self assert: (#( 'Family' 'Type' 'Next' 'Size' ) collect: [ :each | self call: 'ResolverGetAddressInfo' , each ]) equals: #( 2 1 false -1 ).
	self assert: (self call: 'SocketAddressGetPort' on: endpoint with: #( )) equals: 80.
	self call: 'SocketAddressSetPort' on: endpoint with: #( 8080 ); call: 'ResolverGetNameInfo' with: { endpoint. 1 }.
	host := String new: (self call: 'ResolverGetNameInfoHostSize').
	service := String new: (self call: 'ResolverGetNameInfoServiceSize').
	self call: 'ResolverGetNameInfoHostResult' with: { host }; call: 'ResolverGetNameInfoServiceResult' with: { service }.
	self assert: host , ':' , service equals: '127.0.0.1:8080'
]

{ #category : 'tests' }
SocketPluginTest >> testALookupSignalsItsEnd [
	| done |
	done := Semaphore new.
	self call: 'InitializeNetwork' with: { Smalltalk registerExternalObject: done }.
	self call: 'ResolverStartNameLookup' with: #( '127.0.0.1' ).
	self deny: (done waitTimeoutSeconds: 100).
	self assert: (self call: 'ResolverStatus') equals: 1.
	self assert: (self call: 'ResolverNameLookupResult') equals: self loopback.
	self call: 'ResolverStartNameLookup' with: #( '' ).
	self deny: (done waitTimeoutSeconds: 100).
	self assert: (self call: 'ResolverStatus') equals: 3.
	self deny: (self call: 'ResolverError') = 0.
	self call: 'ResolverAbortLookup'.
	self assert: (self call: 'ResolverStatus') equals: 1
]

{ #category : 'tests' }
SocketPluginTest >> testAServerThatHasRepliedLetsItsPeersRun [
	| turns |
	self connectOn: self loopback.
	client sendData: 'ab'.
	server waitForDataFor: 100; sendData: 'reply'.
	turns := 0.
	[ turns := turns + 1 ] fork.
	self assert: server dataAvailable.
	self assert: turns equals: 1.
	server sendData: 'reply'.
	[ turns := turns + 1 ] fork.
	self assert: server receiveData equals: 'ab'.
	self assert: turns equals: 2
]

{ #category : 'tests' }
SocketPluginTest >> testLocalhostIsFoundWithoutLettingOthersRun [
	| hasRun other |
	hasRun := false.
	other := [ hasRun := true ] forkAt: Processor activePriority - 1.
	self call: 'InitializeNetwork' with: #( 0 ).
	#( 'localhost' 'LocalHost' '127.0.0.1' ) do: [ :name |
		self call: 'ResolverStartNameLookup' with: { name }.
		self assert: (self call: 'ResolverNameLookupResult') equals: self loopback ].
	self deny: hasRun.
	other terminate
]

{ #category : 'tests' }
SocketPluginTest >> testAHandlePointsAtItsDescriptor [
	| socket descriptor |
	socket := sockets add: Socket newTCP.
	descriptor := (self pointerIn: socket socketHandle) integerAt: 0 size: 4 signed: true.
	socket bindTo: #[ 127 0 0 1 ] port: 0.
	self assert: (self libc: 'listen' with: { descriptor. 1 }) equals: 0.
	(sockets add: Socket newTCP) connectTo: #[ 127 0 0 1 ] port: socket localPort.
	self assertFails: (self file: 'Size' with: { socket socketHandle })
]
