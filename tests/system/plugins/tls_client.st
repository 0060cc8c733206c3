"A TLS client that drives the plugin as Pharo's Zodiac does, and only listens. It prints the
certificate state and what the server said. The script that runs it fills in the capitals."
| session socket in out count result |
#( #( 'Create' 0 ) #( 'SetStringProperty' 3 ) #( 'GetIntProperty' 2 ) #( 'Connect' 5 ) #( 'Decrypt' 5 ) ) do: [ :each |
	| pattern |
	pattern := 'tls' , each first.
	1 to: each last do: [ :i | pattern := pattern , 'with: a' , i printString , ' ' ].
	Object compile: pattern , ' <primitive: ''primitive' , each first , ''' module: ''SqueakSSL''> ^ self primitiveFailed' ].
session := self tlsCreate.
self tlsSetStringPropertywith: session with: 1 with: 'OWN_CERTIFICATE'.
self tlsSetStringPropertywith: session with: 2 with: 'NAME'.
socket := Socket newTCP.
socket setOption: 'SO_SNDBUF' value: 4096.
socket connectTo: #[ 127 0 0 1 ] port: PORT.
in := ByteArray new: 4096.
out := ByteArray new: 17408.
count := 0.
[ (result := self tlsConnectwith: session with: in with: 1 with: count with: out) > 0 or: [ result = -1 ] ] whileTrue: [
	result > 0 ifTrue: [ socket sendData: (out first: result) ].
	count := socket receiveDataTimeout: 30 into: in startingAt: 1 ].
count := 0.
result = 0 ifTrue: [
	[ (result := self tlsDecryptwith: session with: in with: 1 with: count with: out) = 0 ] whileTrue: [
		count := socket receiveDataTimeout: 30 into: in startingAt: 1 ] ].
(self tlsGetIntPropertywith: session with: 3) printString , ' '
	, (result > 0 ifTrue: [ (out first: result) asString ] ifFalse: [ 'failed' ])
