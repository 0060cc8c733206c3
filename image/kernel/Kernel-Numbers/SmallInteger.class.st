"
An integer of 61 bits.
"
Class {
	#name : 'SmallInteger',
	#superclass : 'Integer',
	#type : 'immediate',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'limits' }
SmallInteger class >> maxVal [
	^ 16rFFFFFFFFFFFFFFF
]

{ #category : 'limits' }
SmallInteger class >> minVal [
	^ -16r1000000000000000
]

{ #category : 'arithmetic' }
SmallInteger >> + aNumber [
	<primitive: 1>
	^ super + aNumber
]

{ #category : 'arithmetic' }
SmallInteger >> - aNumber [
	<primitive: 2>
	^ super - aNumber
]

{ #category : 'arithmetic' }
SmallInteger >> * aNumber [
	<primitive: 9>
	^ super * aNumber
]

{ #category : 'arithmetic' }
SmallInteger >> / aNumber [
	<primitive: 10>
	^ super / aNumber
]

{ #category : 'arithmetic' }
SmallInteger >> \\ aNumber [
	<primitive: 11>
	^ super \\ aNumber
]

{ #category : 'arithmetic' }
SmallInteger >> // aNumber [
	<primitive: 12>
	^ super // aNumber
]

{ #category : 'arithmetic' }
SmallInteger >> quo: aNumber [
	<primitive: 13>
	^ super quo: aNumber
]

{ #category : 'comparing' }
SmallInteger >> < aNumber [
	<primitive: 3>
	^ super < aNumber
]

{ #category : 'comparing' }
SmallInteger >> > aNumber [
	<primitive: 4>
	^ super > aNumber
]

{ #category : 'comparing' }
SmallInteger >> <= aNumber [
	<primitive: 5>
	^ super <= aNumber
]

{ #category : 'comparing' }
SmallInteger >> >= aNumber [
	<primitive: 6>
	^ super >= aNumber
]

{ #category : 'comparing' }
SmallInteger >> = aNumber [
	<primitive: 7>
	^ super = aNumber
]

{ #category : 'comparing' }
SmallInteger >> ~= aNumber [
	<primitive: 8>
	^ super ~= aNumber
]

{ #category : 'comparing' }
SmallInteger >> hash [
	^ self
]

{ #category : 'comparing' }
SmallInteger >> identityHash [
	^ self hashMultiply
]

{ #category : 'comparing' }
SmallInteger >> basicIdentityHash [
	^ self
]

{ #category : 'bits' }
SmallInteger >> bitAnd: anInteger [
	<primitive: 14>
	^ super bitAnd: anInteger
]

{ #category : 'bits' }
SmallInteger >> bitOr: anInteger [
	<primitive: 15>
	^ super bitOr: anInteger
]

{ #category : 'bits' }
SmallInteger >> bitXor: anInteger [
	<primitive: 16>
	^ super bitXor: anInteger
]

{ #category : 'bits' }
SmallInteger >> bitShift: count [
	<primitive: 17>
	^ super bitShift: count
]

{ #category : 'bits' }
SmallInteger >> highBitOfMagnitude [
	| rest count |
	rest := self abs.
	count := 0.
	[ rest > 255 ] whileTrue: [ rest := rest bitShift: -8. count := count + 8 ].
	[ rest > 0 ] whileTrue: [ rest := rest bitShift: -1. count := count + 1 ].
	^ count
]

{ #category : 'testing' }
SmallInteger >> even [
	^ (self bitAnd: 1) = 0
]

{ #category : 'testing' }
SmallInteger >> odd [
	^ (self bitAnd: 1) = 1
]

{ #category : 'converting' }
SmallInteger >> asFloat [
	<primitive: 40>
	^ self primitiveFailed
]

{ #category : 'copying' }
SmallInteger >> shallowCopy [
]

{ #category : 'printing' }
SmallInteger >> printString: base [
	| count rest digits |
	(base between: 2 and: 36) ifFalse: [ ^ self error: 'A base must be between 2 and 36' ].
	self < 0 ifTrue: [ ^ super printString: base ].
	count := 1.
	rest := self.
	[ (rest := rest // base) > 0 ] whileTrue: [ count := count + 1 ].
	digits := ByteString new: count.
	rest := self.
	count to: 1 by: -1 do: [ :index |
		digits at: index put: (Character digitValue: rest \\ base).
		rest := rest // base ].
	^ digits
]
