"
A C pointer. Offsets start at zero, and nothing checks what they reach.
Every address is null in a run that resumes a saved image.
"
Class {
	#name : 'ExternalAddress',
	#superclass : 'ByteArray',
	#type : 'bytes',
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ExternalAddress class >> new [
	^ self basicNew: 8
]

{ #category : 'instance creation' }
ExternalAddress class >> fromInteger: anInteger [
	^ self new setValue: anInteger
]

{ #category : 'instance creation' }
ExternalAddress class >> allocate: byteCount [
	"Zeroed memory, which lasts until #free."
	<primitive: 'primitiveFFIAllocate'>
	^ ForeignError signal: 'Cannot allocate ' , byteCount printString , ' bytes'
]

{ #category : 'instance creation' }
ExternalAddress class >> ofObject: anObject [
	"Pins an object that holds no pointers. Keep a reference to it while C has the address."
	(anObject class isBits and: [ anObject isNumber not ]) ifFalse: [
		^ ForeignError signal: anObject printString , ' cannot be passed as a pointer' ].
	anObject pinInMemory.
	^ self fromInteger: (self primitiveAddressOf: anObject)
]

{ #category : 'instance creation' }
ExternalAddress class >> loadSymbol: name module: library [
	"With no library, searches the VM and the libraries that it is linked with."
	<primitive: 'primitiveLoadSymbolFromModule'>
	^ ForeignError signal: 'Cannot find ' , name , ' in ' , (library ifNil: [ 'the VM' ] ifNotNil: [ library asByteArray utf8Decoded ])
]

{ #category : 'session' }
ExternalAddress class >> initialize [
	Smalltalk addToStartUpList: self
]

{ #category : 'session' }
ExternalAddress class >> startUp: isResuming [
	isResuming ifFalse: [ ^ self ].
	self allInstances do: [ :each | each setValue: 0 ].
	ForeignCallback forgetAll
]

{ #category : 'private' }
ExternalAddress class >> primitiveAddressOf: anObject [
	<primitive: 'primitiveGetAddressOfOOP'>
	^ self primitiveFailed
]

{ #category : 'private' }
ExternalAddress class >> primitiveCopy: source to: target size: byteCount [
	<primitive: 'primitiveCopyFromTo'>
	^ self primitiveFailed
]

{ #category : 'accessing' }
ExternalAddress >> isNull [
	^ self asInteger = 0
]

{ #category : 'accessing' }
ExternalAddress >> asInteger [
	^ self ownWordAt: 0
]

{ #category : 'accessing' }
ExternalAddress >> + offset [
	^ ExternalAddress fromInteger: self asInteger + offset
]

{ #category : 'accessing' }
ExternalAddress >> free [
	<primitive: 'primitiveFFIFree'>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> integerAt: offset size: byteCount signed: aBoolean [
	^ self primitiveIntegerAt: offset + 1 size: byteCount signed: aBoolean
]

{ #category : 'memory' }
ExternalAddress >> integerAt: offset put: anInteger size: byteCount signed: aBoolean [
	^ self primitiveIntegerAt: offset + 1 put: anInteger size: byteCount signed: aBoolean
]

{ #category : 'memory' }
ExternalAddress >> pointerAtOffset: offset [
	<primitive: 639>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> pointerAtOffset: offset put: anAddress [
	<primitive: 654>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> float32AtOffset: offset [
	<primitive: 643>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> float32AtOffset: offset put: aFloat [
	<primitive: 658>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> float64AtOffset: offset [
	<primitive: 644>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> float64AtOffset: offset put: aFloat [
	<primitive: 659>
	^ self primitiveFailed
]

{ #category : 'memory' }
ExternalAddress >> readBytes: byteCount [
	| bytes |
	bytes := ByteArray new: byteCount.
	ExternalAddress primitiveCopy: self to: bytes size: byteCount.
	^ bytes
]

{ #category : 'memory' }
ExternalAddress >> writeBytes: bytes [
	ExternalAddress primitiveCopy: bytes to: self size: bytes size
]

{ #category : 'memory' }
ExternalAddress >> readString [
	"UTF-8 that ends with a zero; nil for a null pointer."
	| size |
	self isNull ifTrue: [ ^ nil ].
	size := 0.
	[ (self integerAt: size size: 1 signed: false) = 0 ] whileFalse: [ size := size + 1 ].
	^ (self readBytes: size) utf8Decoded
]

{ #category : 'printing' }
ExternalAddress >> printOn: aStream [
	aStream nextPutAll: '@ 16r'; nextPutAll: (self asInteger printString: 16)
]

{ #category : 'private' }
ExternalAddress >> setValue: anInteger [
	self ownWordAt: 0 put: anInteger
]

{ #category : 'private' }
ExternalAddress >> ownWordAt: offset [
	<primitive: 607>
	^ self primitiveFailed
]

{ #category : 'private' }
ExternalAddress >> ownWordAt: offset put: anInteger [
	<primitive: 622>
	^ self primitiveFailed
]

{ #category : 'private' }
ExternalAddress >> primitiveIntegerAt: index size: byteCount signed: aBoolean [
	<primitive: 'primitiveFFIIntegerAt'>
	^ self primitiveFailed
]

{ #category : 'private' }
ExternalAddress >> primitiveIntegerAt: index put: anInteger size: byteCount signed: aBoolean [
	<primitive: 'primitiveFFIIntegerAtPut'>
	^ self primitiveFailed
]
