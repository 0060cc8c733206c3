"
An IEEE 754 double.
"
Class {
	#name : 'Float',
	#superclass : 'Number',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'constants' }
Float class >> pi [
	^ 3.141592653589793
]

{ #category : 'constants' }
Float class >> halfPi [
	^ 1.5707963267948966
]

{ #category : 'constants' }
Float class >> e [
	^ 2.718281828459045
]

{ #category : 'constants' }
Float class >> epsilon [
	^ 2.220446049250313e-16
]

{ #category : 'constants' }
Float class >> fmax [
	^ 1.7976931348623157e308
]

{ #category : 'constants' }
Float class >> fmin [
	^ 4.9406564584124654e-324
]

{ #category : 'constants' }
Float class >> infinity [
	^ 1.0e999
]

{ #category : 'constants' }
Float class >> negativeInfinity [
	^ -1.0e999
]

{ #category : 'constants' }
Float class >> negativeZero [
	^ -0.0
]

{ #category : 'constants' }
Float class >> nan [
	^ self infinity - self infinity
]

{ #category : 'constants' }
Float class >> precision [
	^ 53
]

{ #category : 'accessing' }
Float >> basicAt: index [
	"Index 1 is the high half."
	<primitive: 38>
	^ self errorSubscriptBounds: index
]

{ #category : 'accessing' }
Float >> basicAt: index put: value [
	<primitive: 39>
	^ self primitiveFailed
]

{ #category : 'accessing' }
Float >> at: index [
	^ self basicAt: index
]

{ #category : 'accessing' }
Float >> signBit [
	^ (self basicAt: 1) bitShift: -31
]

{ #category : 'arithmetic' }
Float >> negated [
	^ -1.0 * self
]

{ #category : 'arithmetic' }
Float >> abs [
	^ self <= 0.0 ifTrue: [ 0.0 - self ] ifFalse: [ self ]
]

{ #category : 'comparing' }
Float >> hash [
	"Equal to the hash of an equal integer or fraction."
	^ self isFinite ifTrue: [ self asTrueFraction hash ] ifFalse: [ self basicAt: 1 ]
]

{ #category : 'testing' }
Float >> isFloat [
	^ true
]

{ #category : 'testing' }
Float >> isLiteral [
	^ self isFinite
]

{ #category : 'testing' }
Float >> isNaN [
	^ self ~= self
]

{ #category : 'testing' }
Float >> isFinite [
	^ self - self = 0.0
]

{ #category : 'testing' }
Float >> isInfinite [
	^ self abs = Float infinity
]

{ #category : 'converting' }
Float >> asFloat [
	^ self
]

{ #category : 'converting' }
Float >> asFraction [
	^ self asTrueFraction
]

{ #category : 'converting' }
Float >> asTrueFraction [
	| magnitude |
	self isFinite ifFalse: [ ^ self error: self printString , ' has no exact value' ].
	magnitude := self significandAsInteger * (2 raisedTo: self unitExponent).
	^ self < 0.0 ifTrue: [ magnitude negated ] ifFalse: [ magnitude ]
]

{ #category : 'converting' }
Float >> significandAsInteger [
	| high |
	high := (self basicAt: 1) bitAnd: 16rFFFFF.
	((self basicAt: 1) anyMask: 16r7FF00000) ifTrue: [ high := high + 16r100000 ].
	^ (high bitShift: 32) + (self basicAt: 2)
]

{ #category : 'converting' }
Float >> unitExponent [
	"My magnitude is my significand as an integer times two to this power."
	^ ((((self basicAt: 1) bitShift: -20) bitAnd: 16r7FF) max: 1) - 1075
]

{ #category : 'converting' }
Float >> rounded [
	^ self fractionPart abs < 0.5 ifTrue: [ self truncated ] ifFalse: [ self truncated + self sign ]
]

{ #category : 'converting' }
Float >> adaptToInteger: anInteger andSend: selector [
	^ anInteger asFloat perform: selector with: self
]

{ #category : 'converting' }
Float >> adaptToInteger: anInteger andCompare: selector [
	"Up to 2^53, a float holds every integer exactly."
	^ (anInteger between: -9007199254740992 and: 9007199254740992)
		ifTrue: [ anInteger asFloat perform: selector with: self ]
		ifFalse: [ self adaptToFraction: anInteger andCompare: selector ]
]

{ #category : 'converting' }
Float >> adaptToFraction: aFraction andSend: selector [
	^ aFraction asFloat perform: selector with: self
]

{ #category : 'converting' }
Float >> adaptToFraction: aNumber andCompare: selector [
	^ self isFinite
		ifTrue: [ aNumber perform: selector with: self asTrueFraction ]
		ifFalse: [ 0.0 perform: selector with: self ]
]

{ #category : 'copying' }
Float >> shallowCopy [
]

{ #category : 'printing' }
Float >> printOn: aStream [
	(FloatPrinter on: aStream) print: self
]

{ #category : 'private' }
Float >> failedToDivideBy: aNumber [
	^ aNumber = 0
		ifTrue: [ ZeroDivide signalWithDividend: self ]
		ifFalse: [ aNumber adaptToFloat: self andSend: #/ ]
]

{ #category : 'private' }
Float >> failedToScaleBy: anInteger [
	anInteger isInteger ifFalse: [ ^ self * (2.0 raisedTo: anInteger) ].
	^ anInteger abs > 4000
		ifTrue: [ self timesTwoPower: 4000 * anInteger sign ]
		ifFalse: [ self primitiveFailed ]
]

{ #category : 'private' }
Float >> failedSqrt [
	^ self isNaN
		ifTrue: [ self ]
		ifFalse: [ DomainError signal: 'A negative number has no square root' ]
]
