"
A magnitude in bytes, least significant first. The primitives cover values of up to 64 bits.
"
Class {
	#name : 'LargeInteger',
	#superclass : 'Integer',
	#type : 'bytes',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'arithmetic' }
LargeInteger >> + aNumber [
	<primitive: 21>
	^ super + aNumber
]

{ #category : 'arithmetic' }
LargeInteger >> - aNumber [
	<primitive: 22>
	^ super - aNumber
]

{ #category : 'arithmetic' }
LargeInteger >> * aNumber [
	<primitive: 29>
	^ super * aNumber
]

{ #category : 'arithmetic' }
LargeInteger >> \\ aNumber [
	<primitive: 31>
	^ super \\ aNumber
]

{ #category : 'arithmetic' }
LargeInteger >> // aNumber [
	<primitive: 32>
	^ super // aNumber
]

{ #category : 'arithmetic' }
LargeInteger >> quo: aNumber [
	<primitive: 33>
	^ super quo: aNumber
]

{ #category : 'comparing' }
LargeInteger >> hash [
	^ ByteArray hashBytes: self startingWith: self size
]

{ #category : 'bits' }
LargeInteger >> highBitOfMagnitude [
	^ self size - 1 * 8 + (self at: self size) highBit
]
