Class {
	#name : 'ByteString',
	#superclass : 'String',
	#type : 'bytes',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'accessing' }
ByteString >> at: index put: aCharacter [
	<primitive: 64>
	(aCharacter isCharacter and: [ aCharacter asInteger > 255 and: [ self isReadOnlyObject not ] ])
		ifFalse: [ ^ self failedToStore: aCharacter at: index ].
	self becomeForward: (WideString withAll: self).
	^ self at: index put: aCharacter
]

{ #category : 'accessing' }
ByteString >> replaceBytesFrom: bytes [
	self replaceFrom: 1 to: self size with: bytes startingAt: 1
]

{ #category : 'comparing' }
ByteString >> compareWith: other [
	<primitive: 158>
	^ super compareWith: other
]

{ #category : 'comparing' }
ByteString >> hash [
	^ ByteArray hashBytes: self startingWith: 0
]

{ #category : 'converting' }
ByteString >> asByteArray [
	^ (ByteArray new: self size) replaceFrom: 1 to: self size with: self startingAt: 1
]

{ #category : 'converting' }
ByteString >> utf8Encoded [
	1 to: self size do: [ :index | (self basicAt: index) > 127 ifTrue: [ ^ super utf8Encoded ] ].
	^ self asByteArray
]

{ #category : 'converting' }
ByteString >> fromSystemBytes [
	"The VM answers paths and arguments as bytes, which are UTF-8 unless they prove not to be."
	^ [ self asByteArray utf8Decoded ] on: Error do: [ :error | self ]
]
