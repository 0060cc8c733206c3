"
A header, literals and bytecodes.
"
Class {
	#name : 'CompiledCode',
	#superclass : 'Object',
	#type : 'compiledMethod',
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'instance creation' }
CompiledCode class >> basicNew: byteCount header: header [
	<primitive: 79>
	^ self primitiveFailed
]

{ #category : 'instance creation' }
CompiledCode class >> newMethod: byteCount header: header [
	^ self basicNew: byteCount header: header
]

{ #category : 'accessing' }
CompiledCode >> objectAt: index [
	<primitive: 68>
	^ self errorSubscriptBounds: index
]

{ #category : 'accessing' }
CompiledCode >> objectAt: index put: value [
	<primitive: 69>
	^ self primitiveFailed
]

{ #category : 'accessing' }
CompiledCode >> header [
	^ self objectAt: 1
]

{ #category : 'accessing' }
CompiledCode >> numLiterals [
	^ self header bitAnd: 16r7FFF
]

{ #category : 'accessing' }
CompiledCode >> numTemps [
	^ (self header bitShift: -18) bitAnd: 63
]

{ #category : 'accessing' }
CompiledCode >> numArgs [
	^ (self header bitShift: -24) bitAnd: 15
]

{ #category : 'accessing' }
CompiledCode >> frameSize [
	^ (self header anyMask: 16r20000) ifTrue: [ 56 ] ifFalse: [ 16 ]
]

{ #category : 'accessing' }
CompiledCode >> initialPC [
	^ self numLiterals + 1 * 8 + 1
]

{ #category : 'accessing' }
CompiledCode >> endPC [
	^ self size
]

{ #category : 'accessing' }
CompiledCode >> literalAt: index [
	^ self objectAt: index + 1
]

{ #category : 'accessing' }
CompiledCode >> literalAt: index put: value [
	^ self objectAt: index + 1 put: value
]

{ #category : 'accessing' }
CompiledCode >> literals [
	^ (1 to: self numLiterals) collect: [ :index | self literalAt: index ]
]

{ #category : 'accessing' }
CompiledCode >> bytecodes [
	^ ((self initialPC to: self endPC) collect: [ :pc | self at: pc ]) asByteArray
]

{ #category : 'accessing' }
CompiledCode >> primitive [
	(self header anyMask: 16r10000) ifFalse: [ ^ 0 ].
	^ (self at: self initialPC + 1) + ((self at: self initialPC + 2) * 256)
]

{ #category : 'accessing' }
CompiledCode >> usesSistaBytecodes [
	^ self header < 0
]

{ #category : 'accessing' }
CompiledCode >> flushCache [
	<primitive: 116>
	^ self primitiveFailed
]

{ #category : 'scanning' }
CompiledCode >> instructionSizeAt: pc [
	"Sista's prefixes count as part of the instruction that they extend."
	| byte |
	byte := self at: pc.
	self usesSistaBytecodes ifFalse: [
		^ (byte between: 128 and: 143)
			ifTrue: [ #( 2 2 2 2 3 2 2 1 1 1 2 3 3 3 3 4 ) at: byte - 127 ]
			ifFalse: [ (byte between: 160 and: 175) ifTrue: [ 2 ] ifFalse: [ 1 ] ] ].
	byte < 224 ifTrue: [ ^ 1 ].
	byte < 226 ifTrue: [ ^ 2 + (self instructionSizeAt: pc + 2) ].
	^ byte < 248 ifTrue: [ 2 ] ifFalse: [ 3 ]
]

{ #category : 'scanning' }
CompiledCode >> pcPreviousTo: target [
	| pc next |
	pc := self initialPC.
	[ (next := pc + (self instructionSizeAt: pc)) < target ] whileTrue: [ pc := next ].
	^ pc
]

{ #category : 'printing' }
CompiledCode >> printOn: aStream [
	aStream print: self methodClass; nextPutAll: '>>'; print: self selector
]
