"
The expected values are the standards' examples.
"
Class {
	#name : 'DigestPluginTest',
	#superclass : 'PluginTest',
	#instVars : [
		'module'
	],
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
DigestPluginTest >> module [
	^ module
]

{ #category : 'calling' }
DigestPluginTest >> paddedAbcWithLengthAt: index [
	^ (ByteArray new: 64) replaceFrom: 1 to: 4 with: #[ 97 98 99 128 ]; at: index put: 24; yourself
]

{ #category : 'tests' }
DigestPluginTest >> testMd5LeavesTheSharedInitialStateAlone [
	| initial digest |
	module := 'MD5Plugin'.
	self assert: (self call: 'PluginAvailable').
	initial := #[ 1 35 69 103 137 171 205 239 254 220 186 152 118 84 50 16 ] copy.
	digest := Array with: initial.
	self call: 'ProcessBufferWithState' on: digest with: { self paddedAbcWithLengthAt: 57. initial }.
	self assert: digest first equals: #[ 144 1 80 152 60 210 79 176 214 150 63 125 40 225 127 114 ].
	self assert: initial first equals: 1
]

{ #category : 'tests' }
DigestPluginTest >> testSha1 [
	| schedule state |
	module := 'DSAPrims'.
	self assert: (self call: 'HasSecureHashPrimitive').
	schedule := WordArray new: 80.
	state := WordArray withAll: #( 16r67452301 16rEFCDAB89 16r98BADCFE 16r10325476 16rC3D2E1F0 ).
	self call: 'ExpandBlock' with: { self paddedAbcWithLengthAt: 64. schedule }.
	self call: 'HashBlock' with: { schedule. state }.
	self assert: state asArray equals: #( 16rA9993E36 16r4706816A 16rBA3E2571 16r7850C26C 16r9CD0D89D ).
	schedule at: 80 put: 0.
	self assert: (self call: 'HashBlock' with: { schedule. state }) failsWith: #'bad argument'
]

{ #category : 'tests' }
DigestPluginTest >> testChecksums [
	module := 'ZipPlugin'.
	self assert: (self call: 'UpdateGZipCrc32' with: #( 16rFFFFFFFF 2 10 '0123456789' )) equals: (16rCBF43926 bitXor: 16rFFFFFFFF).
	self assert: (self call: 'UpdateAdler32' with: #( 1 1 9 'Wikipedia' )) equals: 16r11E60398.
	self assert: (self call: 'UpdateAdler32' with: #( 1 1 10 'Wikipedia' )) failsWith: #'bad index'
]
