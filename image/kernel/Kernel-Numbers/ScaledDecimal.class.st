"
An exact number that prints with a fixed count of decimals, as in 3.14s2.
"
Class {
	#name : 'ScaledDecimal',
	#superclass : 'Fraction',
	#instVars : [
		'scale'
	],
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'instance creation' }
ScaledDecimal class >> newFromNumber: aNumber scale: anInteger [
	^ (self numerator: aNumber numerator denominator: aNumber denominator) setScale: anInteger
]

{ #category : 'accessing' }
ScaledDecimal >> scale [
	^ scale
]

{ #category : 'accessing' }
ScaledDecimal >> setScale: anInteger [
	scale := anInteger
]

{ #category : 'printing' }
ScaledDecimal >> printOn: aStream [
	aStream nextPutAll: (self printShowingDecimalPlaces: scale); nextPut: $s; print: scale
]
