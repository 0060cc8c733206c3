"
A C scalar. The VM reads the first and third variables.
A string is a pointer to UTF-8 that ends with a zero; as an argument, it lasts for the call.
"
Class {
	#name : 'ForeignType',
	#superclass : 'Object',
	#instVars : [
		'handle',
		'name',
		'code'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ForeignType class >> from: description [
	"A name, or for a structure an Array of its members' descriptions."
	| code |
	description isArray ifTrue: [ ^ ForeignStructure new setMembers: (self allFrom: description) ].
	code := #( void float double uint8 uint16 uint32 uint64 int8 int16 int32 int64 pointer )
		indexOf: (description == #string ifTrue: [ #pointer ] ifFalse: [ description ]).
	code = 0 ifTrue: [ ^ ForeignError signal: 'There is no C type ' , description printString ].
	^ self new setName: description code: code
]

{ #category : 'instance creation' }
ForeignType class >> allFrom: descriptions [
	^ descriptions asArray collect: [ :each | self from: each ]
]

{ #category : 'accessing' }
ForeignType >> handle [
	handle isNull ifTrue: [ self primitiveDefine ].
	^ handle
]

{ #category : 'accessing' }
ForeignType >> byteSize [
	self handle.
	^ self primitiveByteSize
]

{ #category : 'converting' }
ForeignType >> export: value keeping: aCollection [
	"What the VM passes for an argument. An object whose address that is joins the collection."
	| object |
	code = 12 ifFalse: [ ^ (code <= 3 and: [ value isNumber ]) ifTrue: [ value asFloat ] ifFalse: [ value ] ].
	value ifNil: [ ^ ExternalAddress new ].
	(value isKindOf: ExternalAddress) ifTrue: [ ^ value ].
	(value isKindOf: ForeignCallback) ifTrue: [ ^ value address ].
	object := value isString ifTrue: [ value utf8Encoded , #[ 0 ] ] ifFalse: [ value ].
	^ ExternalAddress ofObject: (aCollection add: object)
]

{ #category : 'converting' }
ForeignType >> import: value [
	name == #void ifTrue: [ ^ nil ].
	^ name == #string ifTrue: [ value readString ] ifFalse: [ value ]
]

{ #category : 'converting' }
ForeignType >> readFrom: address [
	name == #float ifTrue: [ ^ address float32AtOffset: 0 ].
	name == #double ifTrue: [ ^ address float64AtOffset: 0 ].
	code = 12 ifTrue: [ ^ self import: (address pointerAtOffset: 0) ].
	^ address integerAt: 0 size: self byteSize signed: code >= 8
]

{ #category : 'converting' }
ForeignType >> write: value to: address [
	name == #void ifTrue: [ ^ self ].
	name == #float ifTrue: [ ^ address float32AtOffset: 0 put: value asFloat ].
	name == #double ifTrue: [ ^ address float64AtOffset: 0 put: value asFloat ].
	code = 12 ifTrue: [ ^ address pointerAtOffset: 0 put: (value ifNil: [ ExternalAddress new ]) ].
	address integerAt: 0 put: value size: self byteSize signed: code >= 8
]

{ #category : 'private' }
ForeignType >> setName: aSymbol code: anInteger [
	handle := ExternalAddress new.
	name := aSymbol.
	code := anInteger
]

{ #category : 'private' }
ForeignType >> primitiveDefine [
	<primitive: 'primitiveFillBasicType'>
	^ self primitiveFailed
]

{ #category : 'private' }
ForeignType >> primitiveByteSize [
	<primitive: 'primitiveTypeByteSize'>
	^ self primitiveFailed
]
