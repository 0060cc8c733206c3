"
One client of an HttpServer. The buffer holds what has arrived of the next requests.
"
Class {
	#name : 'HttpConnection',
	#superclass : 'Object',
	#instVars : [
		'socket',
		'buffer',
		'filled',
		'method',
		'target',
		'keepsAlive'
	],
	#category : 'Network-HTTP',
	#package : 'Network-HTTP'
}

{ #category : 'instance creation' }
HttpConnection class >> on: aSocket [
	^ self new setSocket: aSocket
]

{ #category : 'limits' }
HttpConnection class >> longestHead [
	^ 8192
]

{ #category : 'limits' }
HttpConnection class >> largestBody [
	^ 16 * 1024 * 1024
]

{ #category : 'limits' }
HttpConnection class >> idleSeconds [
	^ 60
]

{ #category : 'running' }
HttpConnection >> serve [
	[ [ [ self serveRequest ] whileTrue ] on: NetworkError do: [ :error | error return ] ] ensure: [ socket destroy ]
]

{ #category : 'private' }
HttpConnection >> setSocket: aSocket [
	socket := aSocket.
	buffer := String new: self class longestHead.
	filled := 0
]

{ #category : 'private' }
HttpConnection >> serveRequest [
	"Answers whether another may follow."
	| lines |
	keepsAlive := false.
	method := nil.
	lines := OrderedCollection new.
	(self readHeadInto: lines) ifFalse: [
		filled = buffer size ifTrue: [ self refuse: '431 Request Header Fields Too Large' ].
		^ false ].
	(self parse: lines) ifTrue: [ self respond ] ifFalse: [ self refuse: '400 Bad Request' ].
	^ keepsAlive
]

{ #category : 'private' }
HttpConnection >> readHeadInto: lines [
	"Answers false if the stream ends or the buffer fills before the empty line."
	| start position count |
	start := 1.
	position := 0.
	[ position = filled ifTrue: [
		count := filled = buffer size ifTrue: [ 0 ] ifFalse: [ socket receiveDataTimeout: self class idleSeconds into: buffer startingAt: filled + 1 ].
		count = 0 ifTrue: [ ^ false ].
		filled := filled + count ].
	position := position + 1.
	(buffer at: position) == Character lf ifTrue: [
		| line |
		line := (buffer copyFrom: start to: position) trimBoth.
		start := position + 1.
		line isEmpty ifFalse: [ lines add: line ].
		(line isEmpty and: [ lines notEmpty ]) ifTrue: [
			buffer replaceFrom: 1 to: filled - position with: buffer startingAt: start.
			filled := filled - position.
			^ true ] ] ] repeat
]

{ #category : 'private' }
HttpConnection >> parse: lines [
	"Answers false for what is no request. Bodies are not read, so a request with one is the last."
	| words connection hasBody |
	words := lines removeFirst substrings.
	(words size = 3 and: [ words last beginsWith: 'HTTP/1.' ]) ifFalse: [ ^ false ].
	method := words first.
	target := words second copyUpTo: $?.
	connection := ''.
	hasBody := false.
	lines do: [ :line |
		| name |
		name := (line copyUpTo: $:) asLowercase.
		name = 'connection' ifTrue: [ connection := (line copyAfter: $:) trimBoth asLowercase ].
		(name = 'transfer-encoding' or: [ name = 'content-length' and: [ (line copyAfter: $:) trimBoth ~= '0' ] ]) ifTrue: [ hasBody := true ] ].
	keepsAlive := hasBody not and: [ words last = 'HTTP/1.0' ifTrue: [ connection = 'keep-alive' ] ifFalse: [ connection ~= 'close' ] ].
	^ true
]

{ #category : 'private' }
HttpConnection >> respond [
	| digits |
	(method = 'GET' or: [ method = 'HEAD' ]) ifFalse: [ ^ self refuse: '501 Not Implemented' ].
	target = '/small' ifTrue: [ ^ self send: '200 OK' type: 'text/html' body: '<!DOCTYPE html><title>Small</title><p>Hello from Fresnel.</p>' , String lf ].
	target = '/bytes' ifTrue: [ ^ self sendBytes: 64 ].
	digits := (target beginsWith: '/bytes/') ifTrue: [ target allButFirst: 7 ] ifFalse: [ '' ].
	(digits isEmpty or: [ digits isAllDigits not ]) ifTrue: [ ^ self refuse: '404 Not Found' ].
	(digits size > 10 or: [ digits asInteger > self class largestBody ]) ifTrue: [ ^ self refuse: '400 Bad Request' ].
	self sendBytes: digits asInteger
]

{ #category : 'private' }
HttpConnection >> sendBytes: count [
	"The letters of the alphabet, over and over."
	| body done |
	body := String new: count.
	done := count min: 26.
	body replaceFrom: 1 to: done with: 'abcdefghijklmnopqrstuvwxyz' startingAt: 1.
	[ done < count ] whileTrue: [
		body replaceFrom: done + 1 to: (2 * done min: count) with: body startingAt: 1.
		done := 2 * done ].
	self send: '200 OK' type: 'application/octet-stream' body: body
]

{ #category : 'private' }
HttpConnection >> refuse: status [
	self send: status type: 'text/plain' body: status , String lf
]

{ #category : 'private' }
HttpConnection >> send: status type: type body: body [
	| head |
	head := String streamContents: [ :stream |
		{ 'HTTP/1.1 ' , status.
		'Content-Type: ' , type.
		'Content-Length: ' , body size printString.
		keepsAlive ifTrue: [ 'Connection: keep-alive' ] ifFalse: [ 'Connection: close' ].
		'' } do: [ :line | stream nextPutAll: line; nextPutAll: String crlf ] ].
	socket sendData: (method = 'HEAD' ifTrue: [ head ] ifFalse: [ head , body ])
]
