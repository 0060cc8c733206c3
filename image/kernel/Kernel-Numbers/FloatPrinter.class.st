"
Prints the shortest decimal that reads back as the same float, by Steele and White's method.
"
Class {
	#name : 'FloatPrinter',
	#superclass : 'Object',
	#instVars : [
		'stream'
	],
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'instance creation' }
FloatPrinter class >> on: aStream [
	^ self new setStream: aStream
]

{ #category : 'initialization' }
FloatPrinter >> setStream: aStream [
	stream := aStream
]

{ #category : 'printing' }
FloatPrinter >> print: aFloat [
	aFloat isNaN ifTrue: [ ^ stream nextPutAll: 'Float nan' ].
	aFloat isInfinite ifTrue: [
		^ stream nextPutAll: (aFloat > 0 ifTrue: [ 'Float infinity' ]
			ifFalse: [ 'Float infinity negated' ]) ].
	aFloat signBit = 1 ifTrue: [ stream nextPut: $- ].
	aFloat = 0.0 ifTrue: [ stream nextPutAll: '0.0' ] ifFalse: [ self printPositive: aFloat abs ]
]

{ #category : 'private' }
FloatPrinter >> printPositive: aFloat [
	"The value is rest / scale, and reads back from within above / scale and below / scale."
	| significand unit rest scale above below point slack digits digit |
	significand := aFloat significandAsInteger.
	unit := 1 << (aFloat unitExponent max: 0).
	scale := 4 << (aFloat unitExponent negated max: 0).
	rest := significand * unit * 4.
	above := unit * 2.
	below := (significand = (1 << 52) and: [ aFloat unitExponent > -1074 ])
		ifTrue: [ unit ]
		ifFalse: [ above ].
	slack := significand even asBit.
	point := (significand highBit + aFloat unitExponent - 1 * 30103 // 100000) - 1.
	point > 0 ifTrue: [ scale := scale * (10 raisedTo: point) ] ifFalse: [
		unit := 10 raisedTo: point negated.
		rest := rest * unit.
		above := above * unit.
		below := below * unit ].
	[ rest + above + slack > scale ] whileTrue: [ scale := scale * 10. point := point + 1 ].
	digits := String new writeStream.
	[ digit := rest * 10 // scale.
	rest := rest * 10 \\ scale.
	above := above * 10.
	below := below * 10.
	rest - slack < below or: [ rest + above + slack > scale ] ] whileFalse: [ digits print: digit ].
	(rest + above + slack > scale and: [ rest - slack >= below or: [ rest * 2 >= scale ] ])
		ifTrue: [ digit := digit + 1 ].
	self printDigits: (digits print: digit; contents) pointAfter: point
]

{ #category : 'private' }
FloatPrinter >> printDigits: digits pointAfter: point [
	(point between: -3 and: 6) ifFalse: [
		self printDigits: digits pointAfter: 1.
		^ stream nextPut: $e; print: point - 1 ].
	point <= 0 ifTrue: [
		^ self printDigits: (digits padLeftTo: digits size + 1 - point with: $0) pointAfter: 1 ].
	(digits padRightTo: point + 1 with: $0) withIndexDo: [ :each :index |
		stream nextPut: each.
		index = point ifTrue: [ stream nextPut: $. ] ]
]
