"
An operation on two kinds of number asks the argument to adapt, through #adaptToInteger:andSend:
and its like. Comparisons with floats are exact.
"
Class {
	#name : 'Number',
	#superclass : 'Magnitude',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'instance creation' }
Number class >> readFrom: aStringOrStream [
	^ (NumberParser on: aStringOrStream readStream) nextNumber
]

{ #category : 'arithmetic' }
Number >> // aNumber [
	^ (self / aNumber) floor
]

{ #category : 'arithmetic' }
Number >> \\ aNumber [
	^ self - (self // aNumber * aNumber)
]

{ #category : 'arithmetic' }
Number >> % aNumber [
	^ self \\ aNumber
]

{ #category : 'arithmetic' }
Number >> quo: aNumber [
	^ (self / aNumber) truncated
]

{ #category : 'arithmetic' }
Number >> rem: aNumber [
	^ self - ((self quo: aNumber) * aNumber)
]

{ #category : 'arithmetic' }
Number >> abs [
	^ self < 0 ifTrue: [ self negated ] ifFalse: [ self ]
]

{ #category : 'arithmetic' }
Number >> negated [
	^ 0 - self
]

{ #category : 'arithmetic' }
Number >> reciprocal [
	^ 1 / self
]

{ #category : 'arithmetic' }
Number >> squared [
	^ self * self
]

{ #category : 'arithmetic' }
Number >> ** aNumber [
	^ self raisedTo: aNumber
]

{ #category : 'arithmetic' }
Number >> raisedTo: aNumber [
	aNumber isInteger ifTrue: [ ^ self raisedToInteger: aNumber ].
	self < 0 ifTrue: [ ^ DomainError signal: 'A negative number has no fractional power' ].
	^ self = 0 ifTrue: [ self ] ifFalse: [ (aNumber * self ln) exp ]
]

{ #category : 'arithmetic' }
Number >> raisedToInteger: anInteger [
	| result |
	anInteger < 0 ifTrue: [ ^ (self raisedToInteger: anInteger negated) reciprocal ].
	result := self isFloat ifTrue: [ 1.0 ] ifFalse: [ 1 ].
	anInteger highBit to: 1 by: -1 do: [ :bit |
		result := result * result.
		(anInteger bitAt: bit) = 1 ifTrue: [ result := result * self ] ].
	^ result
]

{ #category : 'functions' }
Number >> sqrt [
	^ self asFloat sqrt
]

{ #category : 'functions' }
Number >> sin [
	^ self asFloat sin
]

{ #category : 'functions' }
Number >> cos [
	^ (self asFloat + Float halfPi) sin
]

{ #category : 'functions' }
Number >> tan [
	^ self sin / self cos
]

{ #category : 'functions' }
Number >> arcTan [
	^ self asFloat arcTan
]

{ #category : 'functions' }
Number >> ln [
	^ self asFloat ln
]

{ #category : 'functions' }
Number >> exp [
	^ self asFloat exp
]

{ #category : 'functions' }
Number >> log [
	^ self log: 10
]

{ #category : 'functions' }
Number >> log: base [
	^ self ln / base ln
]

{ #category : 'rounding' }
Number >> floor [
	| whole |
	whole := self truncated.
	^ whole > self ifTrue: [ whole - 1 ] ifFalse: [ whole ]
]

{ #category : 'rounding' }
Number >> ceiling [
	^ self negated floor negated
]

{ #category : 'rounding' }
Number >> rounded [
	^ (self + (self sign / 2)) truncated
]

{ #category : 'rounding' }
Number >> roundTo: quantum [
	^ (self / quantum) rounded * quantum
]

{ #category : 'rounding' }
Number >> truncateTo: quantum [
	^ (self quo: quantum) * quantum
]

{ #category : 'rounding' }
Number >> round: decimals [
	^ (self asFraction roundTo: (10 raisedTo: decimals negated)) asFloat
]

{ #category : 'rounding' }
Number >> fractionPart [
	^ self - self truncated
]

{ #category : 'testing' }
Number >> isNumber [
	^ true
]

{ #category : 'testing' }
Number >> isZero [
	^ self = 0
]

{ #category : 'testing' }
Number >> isNaN [
	^ false
]

{ #category : 'testing' }
Number >> isInfinite [
	^ false
]

{ #category : 'testing' }
Number >> negative [
	^ self < 0
]

{ #category : 'testing' }
Number >> positive [
	^ self >= 0
]

{ #category : 'testing' }
Number >> strictlyPositive [
	^ self > 0
]

{ #category : 'testing' }
Number >> sign [
	^ self > 0 ifTrue: [ 1 ] ifFalse: [ self < 0 ifTrue: [ -1 ] ifFalse: [ 0 ] ]
]

{ #category : 'testing' }
Number >> even [
	^ self \\ 2 = 0
]

{ #category : 'testing' }
Number >> odd [
	^ self even not
]

{ #category : 'testing' }
Number >> isDivisibleBy: aNumber [
	^ self \\ aNumber = 0
]

{ #category : 'testing' }
Number >> closeTo: aNumber [
	^ self = aNumber or: [ (self - aNumber) abs < (1.0e-4 * ((self abs max: aNumber abs) max: 1)) ]
]

{ #category : 'converting' }
Number >> asInteger [
	^ self truncated
]

{ #category : 'converting' }
Number >> asNumber [
	^ self
]

{ #category : 'converting' }
Number >> @ y [
	<primitive: 18>
	^ Point x: self y: y
]

{ #category : 'converting' }
Number >> seconds [
	^ Duration seconds: self
]

{ #category : 'converting' }
Number >> second [
	^ self seconds
]

{ #category : 'converting' }
Number >> milliSeconds [
	^ Duration milliSeconds: self
]

{ #category : 'converting' }
Number >> adaptToFloat: aFloat andSend: selector [
	^ aFloat perform: selector with: self asFloat
]

{ #category : 'converting' }
Number >> adaptToFloat: aFloat andCompare: selector [
	^ aFloat isFinite
		ifTrue: [ aFloat asTrueFraction perform: selector with: self ]
		ifFalse: [ aFloat perform: selector with: 0.0 ]
]

{ #category : 'converting' }
Number >> adaptToInteger: anInteger andCompare: selector [
	^ self adaptToFraction: anInteger andCompare: selector
]

{ #category : 'intervals' }
Number >> to: stop [
	^ Interval from: self to: stop by: 1
]

{ #category : 'intervals' }
Number >> to: stop by: step [
	^ Interval from: self to: stop by: step
]

{ #category : 'intervals' }
Number >> to: stop do: aBlock [
	self to: stop do: [ :each | aBlock value: each ]
]

{ #category : 'intervals' }
Number >> to: stop by: step do: aBlock [
	| each |
	step = 0 ifTrue: [ ^ self error: 'The step must not be zero' ].
	each := self.
	[ step < 0 ifTrue: [ each >= stop ] ifFalse: [ each <= stop ] ] whileTrue: [
		aBlock value: each.
		each := each + step ]
]

{ #category : 'printing' }
Number >> printShowingDecimalPlaces: places [
	| digits |
	digits := (self asFraction abs * (10 raisedTo: places)) rounded
		printPaddedWith: $0
		to: places + 1.
	^ (self < 0 ifTrue: [ '-' ] ifFalse: [ '' ]) , (digits allButLast: places)
		, (places > 0 ifTrue: [ '.' , (digits last: places) ] ifFalse: [ '' ])
]
