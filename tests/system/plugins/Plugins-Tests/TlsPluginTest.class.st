"
A client and a server that pass buffers to each other. The script that runs me makes the
certificates, and has the authority of trusted.pem trusted.
"
Class {
	#name : 'TlsPluginTest',
	#superclass : 'PluginTest',
	#instVars : [
		'client',
		'server'
	],
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
TlsPluginTest >> module [
	^ 'SqueakSSL'
]

{ #category : 'running' }
TlsPluginTest >> setUp [
	client := self call: 'Create'.
	server := self call: 'Create'
]

{ #category : 'running' }
TlsPluginTest >> tearDown [
	self call: 'Destroy' with: { client }; call: 'Destroy' with: { server }
]

{ #category : 'running' }
TlsPluginTest >> step: name of: session input: bytes [
	| output count |
	output := ByteArray new: 20000.
	count := self call: name with: { session. bytes. 1. bytes size. output }.
	^ count < 0 ifTrue: [ count ] ifFalse: [ output first: count ]
]

{ #category : 'running' }
TlsPluginTest >> connectTo: name showing: certificate [
	"Answers the client's certificate state."
	| bytes |
	self call: 'SetStringProperty' with: { client. 2. name }; call: 'SetStringProperty' with: { server. 1. certificate }.
	bytes := self step: 'Accept' of: server input: (self step: 'Connect' of: client input: #[ ]).
	self assert: (self step: 'Connect' of: client input: (bytes first: 10)) equals: -1.
	self assert: (self step: 'Connect' of: client input: (bytes allButFirst: 10)) equals: #[ ].
	bytes := self step: 'Accept' of: server input: (self step: 'Encrypt' of: client input: 'hello').
	self assert: (self step: 'Decrypt' of: client input: bytes) equals: #[ ].
	self assert: (self step: 'Decrypt' of: server input: #[ ]) asString equals: 'hello'.
	^ self call: 'GetIntProperty' with: { client. 3 }
]

{ #category : 'tests' }
TlsPluginTest >> testATrustedServerOfTheRightName [
	self assert: (self connectTo: 'server.test' showing: 'trusted.pem') equals: 0.
	self assert: (self call: 'GetStringProperty' with: { client. 0 }) equals: 'server.test'.
	self assert: (self call: 'GetStringProperty' with: { server. 2 }) equals: 'server.test'.
	self assert: (self call: 'GetIntProperty' with: { server. 3 }) equals: -1.
	self assert: (self step: 'Decrypt' of: client input: (self step: 'Encrypt' of: server input: 'back')) asString equals: 'back'
]

{ #category : 'tests' }
TlsPluginTest >> testAnAddressIsCheckedButNotIndicated [
	self assert: (self connectTo: '127.0.0.1' showing: 'trusted.pem') equals: 0.
	self assert: (self call: 'GetStringProperty' with: { server. 2 }) isNil
]

{ #category : 'tests' }
TlsPluginTest >> testANameMayEndWithTheRoot [
	self assert: (self connectTo: 'server.test.' showing: 'trusted.pem') equals: 0.
	self assert: (self call: 'GetStringProperty' with: { server. 2 }) equals: 'server.test'
]

{ #category : 'tests' }
TlsPluginTest >> testWithoutANameThePeerHasItsCommonName [
	self assert: (self connectTo: '' showing: 'trusted.pem') equals: 0.
	self assert: (self call: 'GetStringProperty' with: { client. 0 }) equals: 'Server'
]

{ #category : 'tests' }
TlsPluginTest >> testARefusalIsFinal [
	| bytes |
	self call: 'SetStringProperty' with: { server. 1. 'untrusted.pem' }.
	bytes := self step: 'Accept' of: server input: (self step: 'Connect' of: client input: #[ ]).
	self assert: (self step: 'Connect' of: client input: bytes) equals: -5.
	self assert: (self step: 'Connect' of: client input: #[ ]) equals: -5.
	self assert: (self step: 'Encrypt' of: client input: 'secret') equals: -2.
	self assert: (self call: 'GetIntProperty' with: { client. 3 }) equals: 2.
	self assert: (self call: 'GetStringProperty' with: { client. 0 }) equals: ''
]

{ #category : 'tests' }
TlsPluginTest >> testANameThatCannotBeSetIsNotTakenForNone [
	self assertFails: (self call: 'SetStringProperty' with: { client. 2. 'server.test' copyWith: (Character value: 0) }).
	self assert: (self step: 'Connect' of: client input: #[ ]) equals: -5
]

{ #category : 'tests' }
TlsPluginTest >> testADamagedRecordIsRefused [
	| record |
	self connectTo: 'server.test' showing: 'trusted.pem'.
	record := self step: 'Encrypt' of: client input: 'secret'.
	record at: record size put: (record last bitXor: 1).
	self assert: (self step: 'Decrypt' of: server input: record) equals: -5
]

{ #category : 'tests' }
TlsPluginTest >> testStepsOutOfOrderAreRefused [
	self assert: (self step: 'Encrypt' of: client input: 'early') equals: -2.
	self assert: (self step: 'Accept' of: server input: 'GET / HTTP/1.1') equals: -5.
	self call: 'SetStringProperty' with: { client. 1. 'missing.pem' }.
	self assert: (self step: 'Connect' of: client input: #[ ]) equals: -5.
	self call: 'Destroy' with: { client }.
	self assert: (self step: 'Connect' of: client input: #[ ]) equals: -2
]
