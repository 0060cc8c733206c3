"
An open file, read or written as UTF-8 text unless it is made #binary.
"
Class {
	#name : 'FileStream',
	#superclass : 'Stream',
	#instVars : [
		'handle',
		'name',
		'isBinary',
		'buffer',
		'next',
		'limit',
		'lookahead'
	],
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'instance creation' }
FileStream class >> handle: aHandle name: aString [
	^ self new setHandle: aHandle name: aString
]

{ #category : 'instance creation' }
FileStream class >> open: path writable: aBoolean [
	^ self
		handle: ((self primitiveOpen: path utf8Encoded writable: aBoolean)
			ifNil: [ ^ FileException signal: 'Cannot open ' , path ])
		name: path
]

{ #category : 'instance creation' }
FileStream class >> primitiveOpen: bytes writable: aBoolean [
	<primitive: 'primitiveFileOpen' module: 'FilePlugin'>
	^ nil
]

{ #category : 'initialization' }
FileStream >> setHandle: aHandle name: aString [
	handle := aHandle.
	name := aString.
	isBinary := false.
	self discardInput
]

{ #category : 'initialization' }
FileStream >> binary [
	isBinary := true
]

{ #category : 'accessing' }
FileStream >> name [
	^ name
]

{ #category : 'accessing' }
FileStream >> collectionSpecies [
	^ isBinary ifTrue: [ ByteArray ] ifFalse: [ String ]
]

{ #category : 'accessing' }
FileStream >> size [
	^ self primitiveSizeOf: handle
]

{ #category : 'accessing' }
FileStream >> position: anInteger [
	self discardInput.
	self primitiveSetPositionOf: handle to: anInteger
]

{ #category : 'accessing' }
FileStream >> setToEnd [
	self position: self size
]

{ #category : 'accessing' }
FileStream >> truncate [
	self position: 0.
	self primitiveTruncate: handle to: 0
]

{ #category : 'reading' }
FileStream >> peek [
	^ lookahead ifNil: [
		lookahead := self hasByte ifTrue: [
			isBinary ifTrue: [ self nextByte ] ifFalse: [ self nextUtf8Character ] ] ]
]

{ #category : 'reading' }
FileStream >> next [
	| element |
	element := self peek.
	lookahead := nil.
	^ element
]

{ #category : 'reading' }
FileStream >> atEnd [
	^ lookahead isNil and: [ self hasByte not ]
]

{ #category : 'reading' }
FileStream >> contents [
	^ self upToEnd
]

{ #category : 'reading' }
FileStream >> nextByte [
	^ self hasByte ifTrue: [ buffer at: (next := next + 1) ]
]

{ #category : 'writing' }
FileStream >> nextPut: anObject [
	self nextPutAll: (anObject isCharacter ifTrue: [ anObject asString ]
		ifFalse: [ ByteArray with: anObject ]).
	^ anObject
]

{ #category : 'writing' }
FileStream >> nextPutAll: aCollection [
	| bytes |
	bytes := aCollection isString
		ifTrue: [ aCollection utf8Encoded ]
		ifFalse: [ aCollection asByteArray ].
	(bytes isEmpty or: [ (self primitiveWrite: handle from: bytes startingAt: 1 count: bytes size) =
		bytes size ]) ifFalse: [ self failedTo: 'write' ].
	^ aCollection
]

{ #category : 'writing' }
FileStream >> print: anObject [
	self nextPutAll: anObject printString
]

{ #category : 'writing' }
FileStream >> flush [
	self primitiveFlush: handle
]

{ #category : 'writing' }
FileStream >> close [
	| open |
	open := handle ifNil: [ ^ self ].
	handle := nil.
	self primitiveClose: open
]

{ #category : 'private' }
FileStream >> discardInput [
	next := limit := 0.
	lookahead := nil
]

{ #category : 'private' }
FileStream >> hasByte [
	next < limit ifTrue: [ ^ true ].
	buffer ifNil: [ buffer := ByteArray new: self bufferSize ].
	limit := self primitiveRead: handle into: buffer startingAt: 1 count: buffer size.
	next := 0.
	^ limit > 0
]

{ #category : 'private' }
FileStream >> failedTo: verb [
	^ FileException signal: 'Cannot ' , verb , ' ' , name
]

{ #category : 'private' }
FileStream >> bufferSize [
	^ 4096
]

{ #category : 'primitives' }
FileStream >> primitiveRead: aHandle into: bytes startingAt: start count: count [
	<primitive: 'primitiveFileRead' module: 'FilePlugin'>
	^ self failedTo: 'read'
]

{ #category : 'primitives' }
FileStream >> primitiveWrite: aHandle from: bytes startingAt: start count: count [
	<primitive: 'primitiveFileWrite' module: 'FilePlugin'>
	^ 0
]

{ #category : 'primitives' }
FileStream >> primitiveFlush: aHandle [
	<primitive: 'primitiveFileFlush' module: 'FilePlugin'>
	^ self failedTo: 'write'
]

{ #category : 'primitives' }
FileStream >> primitiveClose: aHandle [
	<primitive: 'primitiveFileClose' module: 'FilePlugin'>
	^ self failedTo: 'close'
]

{ #category : 'primitives' }
FileStream >> primitiveSizeOf: aHandle [
	<primitive: 'primitiveFileSize' module: 'FilePlugin'>
	^ self failedTo: 'measure'
]

{ #category : 'primitives' }
FileStream >> primitiveSetPositionOf: aHandle to: anInteger [
	<primitive: 'primitiveFileSetPosition' module: 'FilePlugin'>
	^ self failedTo: 'seek in'
]

{ #category : 'primitives' }
FileStream >> primitiveTruncate: aHandle to: size [
	<primitive: 'primitiveFileTruncate' module: 'FilePlugin'>
	^ self failedTo: 'truncate'
]
