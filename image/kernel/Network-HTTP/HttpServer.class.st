"
A small HTTP/1.1 server for trying sockets under load. It answers /small, /bytes and /bytes/N, with
a process for each connection. Saved while running, it listens again when the image resumes.
"
Class {
	#name : 'HttpServer',
	#superclass : 'Object',
	#instVars : [
		'address',
		'port',
		'listener'
	],
	#category : 'Network-HTTP',
	#package : 'Network-HTTP'
}

{ #category : 'instance creation' }
HttpServer class >> startOn: port interface: address [
	"Port 0 takes any that is free."
	^ self new startOn: port interface: address
]

{ #category : 'accessing' }
HttpServer >> port [
	^ port
]

{ #category : 'running' }
HttpServer >> startOn: aPort interface: anAddress [
	port := aPort.
	address := anAddress.
	self listen.
	[ [ listener isNil ] whileFalse: [ self acceptClient ] ] forkAt: Processor userSchedulingPriority + 1 named: 'HTTP listener'
]

{ #category : 'running' }
HttpServer >> stop [
	| socket |
	socket := listener.
	listener := nil.
	socket ifNotNil: [ socket destroy ]
]

{ #category : 'private' }
HttpServer >> listen [
	| socket |
	socket := Socket newTCP.
	[ socket
		listenOn: port backlogSize: 128 interface: address;
		setOption: 'TCP_NODELAY' value: 1 ] ifCurtailed: [ socket destroy ].
	port := socket localPort.
	listener := socket
]

{ #category : 'private' }
HttpServer >> acceptClient [
	(listener waitForAcceptFor: nil)
		ifNotNil: [ :client | [ (HttpConnection on: client) serve ] forkAt: Processor userSchedulingPriority named: 'HTTP connection' ]
		ifNil: [
			listener ifNotNil: [
				listener destroy.
				self listen ] ]
]
