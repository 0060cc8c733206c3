"
What the CompilerPlugin says of a literal or of compiled code: see image/compiler/literal.h.
"
Class {
	#name : 'LiteralDescription',
	#superclass : 'Object',
	#instVars : [
		'kind',
		'bytes',
		'integer',
		'elements',
		'isWritten',
		'offset'
	],
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'instance creation' }
LiteralDescription class >> from: anObject [
	"The plugin answers simple constants as themselves, and all else as an Array of my fields."
	^ anObject isArray
		ifTrue: [ self new setFields: anObject ]
		ifFalse: [ self new setConstant: anObject ]
]

{ #category : 'instance creation' }
LiteralDescription class >> kinds [
	"In the order of LiteralKind. The plugin never uses those that are nil here."
	^ #( nil nil nil nil largePositive largeNegative nil fraction scaledDecimal character string
		symbol nil array binding classBinding pragma code )
]

{ #category : 'initialization' }
LiteralDescription >> setConstant: anObject [
	kind := #constant.
	elements := { anObject }.
	isWritten := false
]

{ #category : 'initialization' }
LiteralDescription >> setFields: anArray [
	kind := self class kinds at: anArray first + 1.
	bytes := anArray at: 2.
	integer := anArray at: 3.
	elements := (anArray at: 4) collect: [ :each | LiteralDescription from: each ].
	isWritten := anArray at: 5.
	offset := anArray at: 6
]

{ #category : 'accessing' }
LiteralDescription >> kind [
	^ kind
]

{ #category : 'accessing' }
LiteralDescription >> bytes [
	^ bytes
]

{ #category : 'accessing' }
LiteralDescription >> elements [
	^ elements
]

{ #category : 'accessing' }
LiteralDescription >> isWritten [
	^ isWritten
]

{ #category : 'accessing' }
LiteralDescription >> offset [
	^ offset
]

{ #category : 'accessing' }
LiteralDescription >> header [
	^ integer
]

{ #category : 'accessing' }
LiteralDescription >> name [
	^ bytes utf8Decoded asSymbol
]

{ #category : 'accessing' }
LiteralDescription >> bindingsDo: aBlock [
	kind == #binding ifTrue: [ aBlock value: self ].
	kind == #code ifTrue: [ elements do: [ :each | each bindingsDo: aBlock ] ]
]

{ #category : 'converting' }
LiteralDescription >> constants [
	^ elements collect: [ :each | each constant ]
]

{ #category : 'converting' }
LiteralDescription >> constant [
	| object |
	object := self newObject.
	(isWritten or: [ #( nil true false ) identityIncludes: object ]) ifTrue: [ ^ object ].
	object isReadOnlyObject ifFalse: [ object beReadOnlyObject ].
	^ object
]

{ #category : 'private' }
LiteralDescription >> bytesAs: aClass [
	aClass adoptInstance: bytes.
	^ bytes
]

{ #category : 'private' }
LiteralDescription >> newObject [
	| ratio |
	kind == #constant ifTrue: [ ^ elements first ].
	kind == #symbol ifTrue: [ ^ self name ].
	kind == #string ifTrue: [ ^ bytes utf8Decoded ].
	kind == #array ifTrue: [ ^ self constants ].
	kind == #character ifTrue: [ ^ Character value: integer ].
	kind == #largePositive ifTrue: [ ^ self bytesAs: LargePositiveInteger ].
	kind == #largeNegative ifTrue: [ ^ self bytesAs: LargeNegativeInteger ].
	ratio := elements first constant / elements second constant.
	kind == #fraction ifTrue: [ ^ ratio ].
	^ ScaledDecimal newFromNumber: ratio scale: elements third constant
]
