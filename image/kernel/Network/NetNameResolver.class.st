"
Finds the addresses of hosts. An address is a ByteArray of 4 bytes, or of 16 for IPv6.
"
Class {
	#name : 'NetNameResolver',
	#superclass : 'Object',
	#classVars : [
		'Lock'
	],
	#category : 'Network',
	#package : 'Network'
}

{ #category : 'initialization' }
NetNameResolver class >> initialize [
	Lock := Semaphore forMutualExclusion
]

{ #category : 'accessing' }
NetNameResolver class >> loopBackAddress [
	^ #[ 127 0 0 1 ]
]

{ #category : 'accessing' }
NetNameResolver class >> stringFromAddress: address [
	^ address size = 4
		ifTrue: [ '.' join: (address asArray collect: [ :each | each printString ]) ]
		ifFalse: [ ':' join: ((1 to: 15 by: 2) collect: [ :i | ((address at: i) * 256 + (address at: i + 1) printStringBase: 16) asLowercase ]) ]
]

{ #category : 'lookups' }
NetNameResolver class >> addressForName: hostName [
	"An IPv4 address, unless the name is an IPv6 one. Other processes run meanwhile."
	| found |
	found := Lock critical: [
		self primitiveInitialize: 0.
		self primitiveLookUp: hostName utf8Encoded service: '' flags: 0 family: ((hostName includes: $:) ifTrue: [ 3 ] ifFalse: [ 2 ]) type: 1 protocol: 0.
		self primitiveResult ].
	^ found ifNil: [ NameLookupFailure signal: 'Cannot find the host ' , hostName ]
]

{ #category : 'primitives' }
NetNameResolver class >> primitiveInitialize: semaphoreIndex [
	<primitive: 'primitiveInitializeNetwork' module: 'SocketPlugin'>
	^ self primitiveFailed
]

{ #category : 'primitives' }
NetNameResolver class >> primitiveLookUp: host service: service flags: flags family: family type: type protocol: protocol [
	<primitive: 'primitiveResolverGetAddressInfo' module: 'SocketPlugin'>
	^ nil
]

{ #category : 'primitives' }
NetNameResolver class >> primitiveResult [
	<primitive: 'primitiveResolverNameLookupResult' module: 'SocketPlugin'>
	^ nil
]
