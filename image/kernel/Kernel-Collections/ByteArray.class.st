Class {
	#name : 'ByteArray',
	#superclass : 'ArrayedCollection',
	#type : 'bytes',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'hashing' }
ByteArray class >> hashBytes: bytes startingWith: seed [
	<primitive: 'primitiveStringHash' module: 'MiscPrimitivePlugin'>
	| hash |
	hash := seed bitAnd: 16rFFFFFFF.
	1 to: bytes basicSize do: [ :index | hash := (hash + (bytes basicAt: index)) hashMultiply ].
	^ hash
]

{ #category : 'accessing' }
ByteArray >> atAllPut: anInteger [
	<primitive: 145>
	super atAllPut: anInteger
]

{ #category : 'comparing' }
ByteArray >> hash [
	^ ByteArray hashBytes: self startingWith: 0
]

{ #category : 'testing' }
ByteArray >> isLiteral [
	^ self class == ByteArray
]

{ #category : 'converting' }
ByteArray >> asByteArray [
	^ self
]

{ #category : 'converting' }
ByteArray >> asString [
	^ (ByteString new: self size) replaceBytesFrom: self
]

{ #category : 'converting' }
ByteArray >> utf8Decoded [
	| input |
	(self allSatisfy: [ :byte | byte < 128 ]) ifTrue: [ ^ self asString ].
	input := self readStream.
	^ String streamContents: [ :output |
		[ input atEnd ] whileFalse: [ output nextPut: input nextUtf8Character ] ]
]

{ #category : 'printing' }
ByteArray >> printOn: aStream [
	aStream nextPutAll: '#['.
	self do: [ :each | aStream print: each ] separatedBy: [ aStream space ].
	aStream nextPut: $]
]
