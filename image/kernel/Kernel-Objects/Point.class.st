"
A pair of coordinates. Arithmetic takes another point or a number.
"
Class {
	#name : 'Point',
	#superclass : 'Object',
	#instVars : [
		'x',
		'y'
	],
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'instance creation' }
Point class >> x: anX y: aY [
	^ self basicNew setX: anX setY: aY
]

{ #category : 'accessing' }
Point >> x [
	^ x
]

{ #category : 'accessing' }
Point >> y [
	^ y
]

{ #category : 'accessing' }
Point >> setX: anX setY: aY [
	x := anX.
	y := aY
]

{ #category : 'arithmetic' }
Point >> + other [
	^ other isPoint ifTrue: [ (x + other x) @ (y + other y) ] ifFalse: [ (x + other) @ (y + other) ]
]

{ #category : 'arithmetic' }
Point >> - other [
	^ other isPoint ifTrue: [ (x - other x) @ (y - other y) ] ifFalse: [ (x - other) @ (y - other) ]
]

{ #category : 'arithmetic' }
Point >> * other [
	^ other isPoint ifTrue: [ (x * other x) @ (y * other y) ] ifFalse: [ (x * other) @ (y * other) ]
]

{ #category : 'arithmetic' }
Point >> / other [
	^ other isPoint ifTrue: [ (x / other x) @ (y / other y) ] ifFalse: [ (x / other) @ (y / other) ]
]

{ #category : 'arithmetic' }
Point >> // other [
	^ other isPoint
		ifTrue: [ (x // other x) @ (y // other y) ]
		ifFalse: [ (x // other) @ (y // other) ]
]

{ #category : 'arithmetic' }
Point >> negated [
	^ x negated @ y negated
]

{ #category : 'arithmetic' }
Point >> abs [
	^ x abs @ y abs
]

{ #category : 'arithmetic' }
Point >> rounded [
	^ x rounded @ y rounded
]

{ #category : 'arithmetic' }
Point >> max: other [
	^ (x max: other x) @ (y max: other y)
]

{ #category : 'arithmetic' }
Point >> min: other [
	^ (x min: other x) @ (y min: other y)
]

{ #category : 'arithmetic' }
Point >> dotProduct: other [
	^ x * other x + (y * other y)
]

{ #category : 'arithmetic' }
Point >> r [
	^ (self dotProduct: self) sqrt
]

{ #category : 'arithmetic' }
Point >> distanceTo: other [
	^ (other - self) r
]

{ #category : 'arithmetic' }
Point >> adaptToInteger: aNumber andSend: selector [
	^ aNumber @ aNumber perform: selector with: self
]

{ #category : 'arithmetic' }
Point >> adaptToFraction: aNumber andSend: selector [
	^ self adaptToInteger: aNumber andSend: selector
]

{ #category : 'arithmetic' }
Point >> adaptToFloat: aNumber andSend: selector [
	^ self adaptToInteger: aNumber andSend: selector
]

{ #category : 'comparing' }
Point >> = other [
	^ other isPoint and: [ x = other x and: [ y = other y ] ]
]

{ #category : 'comparing' }
Point >> hash [
	^ (x hash hashMultiply + y hash) hashMultiply
]

{ #category : 'testing' }
Point >> isPoint [
	^ true
]

{ #category : 'printing' }
Point >> printOn: aStream [
	aStream nextPut: $(; print: x; nextPut: $@; print: y; nextPut: $)
]
