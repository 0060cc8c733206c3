"
A ratio in its lowest terms, with a positive denominator.
"
Class {
	#name : 'Fraction',
	#superclass : 'Number',
	#instVars : [
		'numerator',
		'denominator'
	],
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'instance creation' }
Fraction class >> numerator: top denominator: bottom [
	^ self basicNew setNumerator: top denominator: bottom
]

{ #category : 'instance creation' }
Fraction class >> reducing: top over: bottom [
	| divisor |
	bottom = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: top ].
	divisor := (top gcd: bottom) * bottom sign.
	^ divisor = bottom
		ifTrue: [ top quo: divisor ]
		ifFalse: [ Fraction numerator: (top quo: divisor) denominator: (bottom quo: divisor) ]
]

{ #category : 'accessing' }
Fraction >> numerator [
	^ numerator
]

{ #category : 'accessing' }
Fraction >> denominator [
	^ denominator
]

{ #category : 'accessing' }
Fraction >> setNumerator: top denominator: bottom [
	numerator := top.
	denominator := bottom
]

{ #category : 'arithmetic' }
Fraction >> + aNumber [
	aNumber isFraction ifFalse: [ ^ aNumber adaptToFraction: self andSend: #+ ].
	^ self
		with: aNumber
		answer: numerator * aNumber denominator + (aNumber numerator * denominator)
		over: denominator * aNumber denominator
]

{ #category : 'arithmetic' }
Fraction >> - aNumber [
	^ self + aNumber negated
]

{ #category : 'arithmetic' }
Fraction >> * aNumber [
	aNumber isFraction ifFalse: [ ^ aNumber adaptToFraction: self andSend: #* ].
	^ self
		with: aNumber
		answer: numerator * aNumber numerator
		over: denominator * aNumber denominator
]

{ #category : 'arithmetic' }
Fraction >> / aNumber [
	aNumber isFraction ifFalse: [ ^ aNumber adaptToFraction: self andSend: #/ ].
	^ self
		with: aNumber
		answer: numerator * aNumber denominator
		over: denominator * aNumber numerator
]

{ #category : 'arithmetic' }
Fraction >> negated [
	^ self shallowCopy setNumerator: numerator negated denominator: denominator
]

{ #category : 'comparing' }
Fraction >> < aNumber [
	^ self compare: #< with: aNumber
]

{ #category : 'comparing' }
Fraction >> > aNumber [
	^ self compare: #> with: aNumber
]

{ #category : 'comparing' }
Fraction >> <= aNumber [
	^ self compare: #<= with: aNumber
]

{ #category : 'comparing' }
Fraction >> >= aNumber [
	^ self compare: #>= with: aNumber
]

{ #category : 'comparing' }
Fraction >> = aNumber [
	^ aNumber isNumber and: [ self compare: #= with: aNumber ]
]

{ #category : 'comparing' }
Fraction >> hash [
	^ denominator = 1
		ifTrue: [ numerator hash ]
		ifFalse: [ numerator hash hashMultiply bitXor: denominator hash ]
]

{ #category : 'testing' }
Fraction >> isFraction [
	^ true
]

{ #category : 'converting' }
Fraction >> truncated [
	^ numerator quo: denominator
]

{ #category : 'converting' }
Fraction >> asFraction [
	^ numerator / denominator
]

{ #category : 'converting' }
Fraction >> asFloat [
	"Divide to more bits than a float has, with a last one that tells whether anything remains."
	| shift top bottom quotient |
	numerator < 0 ifTrue: [ ^ self negated asFloat negated ].
	shift := 56 + denominator highBit - numerator highBit.
	top := numerator << (shift max: 0).
	bottom := denominator << (shift negated max: 0).
	quotient := top quo: bottom.
	^ quotient * 2 + (quotient * bottom < top) asBit asFloatTimesTwoPower: -1 - shift
]

{ #category : 'converting' }
Fraction >> adaptToInteger: anInteger andSend: selector [
	^ (Fraction numerator: anInteger denominator: 1) perform: selector with: self
]

{ #category : 'converting' }
Fraction >> adaptToInteger: anInteger andCompare: selector [
	^ anInteger * denominator perform: selector with: numerator
]

{ #category : 'printing' }
Fraction >> printOn: aStream [
	aStream nextPut: $(; print: numerator; nextPut: $/; print: denominator; nextPut: $)
]

{ #category : 'private' }
Fraction >> compare: selector with: aNumber [
	aNumber isFraction ifFalse: [ ^ aNumber adaptToFraction: self andCompare: selector ].
	^ numerator * aNumber denominator perform: selector with: aNumber numerator * denominator
]

{ #category : 'private' }
Fraction >> with: aNumber answer: top over: bottom [
	"The result of an operation with aNumber. It has a scale if an operand has one."
	| result |
	result := Fraction reducing: top over: bottom.
	(self class == ScaledDecimal or: [ aNumber class == ScaledDecimal ]) ifFalse: [ ^ result ].
	^ ScaledDecimal
		newFromNumber: result
		scale: (self scale max: (aNumber isInteger ifTrue: [ 0 ] ifFalse: [ aNumber scale ]))
]

{ #category : 'private' }
Fraction >> scale [
	^ 0
]
