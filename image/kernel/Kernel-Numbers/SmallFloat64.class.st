"
A float that fits in an object reference.
"
Class {
	#name : 'SmallFloat64',
	#superclass : 'Float',
	#type : 'immediate',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'arithmetic' }
SmallFloat64 >> + aNumber [
	<primitive: 541>
	^ aNumber adaptToFloat: self andSend: #+
]

{ #category : 'arithmetic' }
SmallFloat64 >> - aNumber [
	<primitive: 542>
	^ aNumber adaptToFloat: self andSend: #-
]

{ #category : 'arithmetic' }
SmallFloat64 >> * aNumber [
	<primitive: 549>
	^ aNumber adaptToFloat: self andSend: #*
]

{ #category : 'arithmetic' }
SmallFloat64 >> / aNumber [
	<primitive: 550>
	^ self failedToDivideBy: aNumber
]

{ #category : 'comparing' }
SmallFloat64 >> < aNumber [
	<primitive: 543>
	^ aNumber adaptToFloat: self andCompare: #<
]

{ #category : 'comparing' }
SmallFloat64 >> > aNumber [
	<primitive: 544>
	^ aNumber adaptToFloat: self andCompare: #>
]

{ #category : 'comparing' }
SmallFloat64 >> <= aNumber [
	<primitive: 545>
	^ aNumber adaptToFloat: self andCompare: #<=
]

{ #category : 'comparing' }
SmallFloat64 >> >= aNumber [
	<primitive: 546>
	^ aNumber adaptToFloat: self andCompare: #>=
]

{ #category : 'comparing' }
SmallFloat64 >> = aNumber [
	<primitive: 547>
	^ aNumber isNumber and: [ aNumber adaptToFloat: self andCompare: #= ]
]

{ #category : 'comparing' }
SmallFloat64 >> ~= aNumber [
	<primitive: 548>
	^ (self = aNumber) not
]

{ #category : 'comparing' }
SmallFloat64 >> basicIdentityHash [
	<primitive: 171>
	^ self primitiveFailed
]

{ #category : 'comparing' }
SmallFloat64 >> identityHash [
	^ (self basicAt: 1) hashMultiply bitXor: (self basicAt: 2)
]

{ #category : 'functions' }
SmallFloat64 >> truncated [
	<primitive: 551>
	^ self asTrueFraction truncated
]

{ #category : 'functions' }
SmallFloat64 >> timesTwoPower: anInteger [
	<primitive: 554>
	^ self failedToScaleBy: anInteger
]

{ #category : 'functions' }
SmallFloat64 >> sqrt [
	<primitive: 555>
	^ self failedSqrt
]

{ #category : 'functions' }
SmallFloat64 >> fractionPart [
	<primitive: 552>
	^ self primitiveFailed
]

{ #category : 'functions' }
SmallFloat64 >> exponent [
	<primitive: 553>
	^ self primitiveFailed
]

{ #category : 'functions' }
SmallFloat64 >> sin [
	<primitive: 556>
	^ self primitiveFailed
]

{ #category : 'functions' }
SmallFloat64 >> arcTan [
	<primitive: 557>
	^ self primitiveFailed
]

{ #category : 'functions' }
SmallFloat64 >> ln [
	<primitive: 558>
	^ self primitiveFailed
]

{ #category : 'functions' }
SmallFloat64 >> exp [
	<primitive: 559>
	^ self primitiveFailed
]
