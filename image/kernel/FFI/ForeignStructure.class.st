"
A C structure that is passed by value, as an Array of its members. The VM reads all three variables.
"
Class {
	#name : 'ForeignStructure',
	#superclass : 'Object',
	#instVars : [
		'handle',
		'members',
		'offsets'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'accessing' }
ForeignStructure >> handle [
	handle isNull ifTrue: [
		members do: [ :each | each handle ].
		self primitiveDefine ].
	^ handle
]

{ #category : 'accessing' }
ForeignStructure >> byteSize [
	self handle.
	^ self primitiveByteSize
]

{ #category : 'converting' }
ForeignStructure >> export: values keeping: aCollection [
	| bytes |
	bytes := ByteArray new: self byteSize.
	self write: values to: (ExternalAddress ofObject: bytes).
	^ bytes
]

{ #category : 'converting' }
ForeignStructure >> import: bytes [
	| values |
	values := self readFrom: (ExternalAddress ofObject: bytes).
	bytes unpinInMemory.
	^ values
]

{ #category : 'converting' }
ForeignStructure >> readFrom: address [
	self handle.
	^ members with: offsets collect: [ :member :offset | member readFrom: address + offset ]
]

{ #category : 'converting' }
ForeignStructure >> write: values to: address [
	(values isArray and: [ values size = members size ]) ifFalse: [
		^ ForeignError signal: 'Expected a structure of ' , members size printString , ' members, not ' , values printString ].
	self handle.
	members doWithIndex: [ :member :i | member write: (values at: i) to: address + (offsets at: i) ]
]

{ #category : 'private' }
ForeignStructure >> setMembers: types [
	handle := ExternalAddress new.
	members := types.
	offsets := Array new: types size
]

{ #category : 'private' }
ForeignStructure >> primitiveDefine [
	<primitive: 'primitiveInitializeStructType'>
	^ ForeignError signal: 'A structure needs members, and none may be void'
]

{ #category : 'private' }
ForeignStructure >> primitiveByteSize [
	<primitive: 'primitiveStructByteSize'>
	^ self primitiveFailed
]
