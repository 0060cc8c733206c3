"
The name of a file or a folder.
"
Class {
	#name : 'FileReference',
	#superclass : 'Object',
	#instVars : [
		'path'
	],
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'instance creation' }
FileReference class >> path: aString [
	^ self new setPath: aString
]

{ #category : 'initialization' }
FileReference >> setPath: aString [
	path := aString asString
]

{ #category : 'accessing' }
FileReference >> pathString [
	^ path
]

{ #category : 'accessing' }
FileReference >> basename [
	^ path allButFirst: (path lastIndexOf: $/)
]

{ #category : 'accessing' }
FileReference >> / aString [
	^ FileReference path: path , '/' , aString
]

{ #category : 'accessing' }
FileReference >> asFileReference [
	^ self
]

{ #category : 'accessing' }
FileReference >> size [
	^ self readStreamDo: [ :stream | stream size ]
]

{ #category : 'accessing' }
FileReference >> contents [
	^ self readStreamDo: [ :stream | stream upToEnd ]
]

{ #category : 'testing' }
FileReference >> exists [
	^ self mode notNil
]

{ #category : 'testing' }
FileReference >> isDirectory [
	^ self hasType: 8r040000
]

{ #category : 'testing' }
FileReference >> isFile [
	^ self hasType: 8r100000
]

{ #category : 'streams' }
FileReference >> readStream [
	^ FileStream open: path writable: false
]

{ #category : 'streams' }
FileReference >> writeStream [
	"As in Pharo, what the file held is overwritten but not truncated."
	^ FileStream open: path writable: true
]

{ #category : 'streams' }
FileReference >> binaryReadStream [
	^ self readStream binary
]

{ #category : 'streams' }
FileReference >> binaryWriteStream [
	^ self writeStream binary
]

{ #category : 'streams' }
FileReference >> readStreamDo: aBlock [
	^ self with: self readStream do: aBlock
]

{ #category : 'streams' }
FileReference >> writeStreamDo: aBlock [
	^ self with: self writeStream do: aBlock
]

{ #category : 'streams' }
FileReference >> binaryReadStreamDo: aBlock [
	^ self with: self binaryReadStream do: aBlock
]

{ #category : 'streams' }
FileReference >> binaryWriteStreamDo: aBlock [
	^ self with: self binaryWriteStream do: aBlock
]

{ #category : 'operations' }
FileReference >> delete [
	self isDirectory
		ifTrue: [ self primitiveDeleteDirectory: path utf8Encoded ]
		ifFalse: [ self primitiveDelete: path utf8Encoded ]
]

{ #category : 'operations' }
FileReference >> ensureDelete [
	self exists ifTrue: [ self delete ]
]

{ #category : 'operations' }
FileReference >> createDirectory [
	self primitiveCreateDirectory: path utf8Encoded
]

{ #category : 'operations' }
FileReference >> ensureCreateDirectory [
	| slash |
	self isDirectory ifTrue: [ ^ self ].
	slash := path lastIndexOf: $/.
	slash > 1 ifTrue: [ (path first: slash - 1) asFileReference ensureCreateDirectory ].
	self isDirectory ifFalse: [ self createDirectory ]
]

{ #category : 'printing' }
FileReference >> printOn: aStream [
	aStream nextPutAll: 'File @ '; nextPutAll: path
]

{ #category : 'private' }
FileReference >> with: aStream do: aBlock [
	^ [ aBlock value: aStream ] ensure: [ aStream close ]
]

{ #category : 'private' }
FileReference >> mode [
	^ self primitiveAttributeOf: path utf8Encoded number: 2
]

{ #category : 'private' }
FileReference >> hasType: bits [
	^ ((self mode ifNil: [ 0 ]) bitAnd: 8r170000) = bits
]

{ #category : 'primitives' }
FileReference >> primitiveAttributeOf: bytes number: anInteger [
	<primitive: 'primitiveFileAttribute' module: 'FileAttributesPlugin'>
	^ nil
]

{ #category : 'primitives' }
FileReference >> primitiveDelete: bytes [
	<primitive: 'primitiveFileDelete' module: 'FilePlugin'>
	^ FileException signal: 'Cannot delete ' , path
]

{ #category : 'primitives' }
FileReference >> primitiveDeleteDirectory: bytes [
	<primitive: 'primitiveDirectoryDelete' module: 'FilePlugin'>
	^ FileException signal: 'Cannot delete ' , path
]

{ #category : 'primitives' }
FileReference >> primitiveCreateDirectory: bytes [
	<primitive: 'primitiveDirectoryCreate' module: 'FilePlugin'>
	^ FileException signal: 'Cannot create ' , path
]
