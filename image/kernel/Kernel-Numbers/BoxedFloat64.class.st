"
A float whose exponent is too large or too small for an immediate.
"
Class {
	#name : 'BoxedFloat64',
	#superclass : 'Float',
	#type : 'words',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'arithmetic' }
BoxedFloat64 >> + aNumber [
	<primitive: 41>
	^ aNumber adaptToFloat: self andSend: #+
]

{ #category : 'arithmetic' }
BoxedFloat64 >> - aNumber [
	<primitive: 42>
	^ aNumber adaptToFloat: self andSend: #-
]

{ #category : 'arithmetic' }
BoxedFloat64 >> * aNumber [
	<primitive: 49>
	^ aNumber adaptToFloat: self andSend: #*
]

{ #category : 'arithmetic' }
BoxedFloat64 >> / aNumber [
	<primitive: 50>
	^ self failedToDivideBy: aNumber
]

{ #category : 'comparing' }
BoxedFloat64 >> < aNumber [
	<primitive: 43>
	^ aNumber adaptToFloat: self andCompare: #<
]

{ #category : 'comparing' }
BoxedFloat64 >> > aNumber [
	<primitive: 44>
	^ aNumber adaptToFloat: self andCompare: #>
]

{ #category : 'comparing' }
BoxedFloat64 >> <= aNumber [
	<primitive: 45>
	^ aNumber adaptToFloat: self andCompare: #<=
]

{ #category : 'comparing' }
BoxedFloat64 >> >= aNumber [
	<primitive: 46>
	^ aNumber adaptToFloat: self andCompare: #>=
]

{ #category : 'comparing' }
BoxedFloat64 >> = aNumber [
	<primitive: 47>
	^ aNumber isNumber and: [ aNumber adaptToFloat: self andCompare: #= ]
]

{ #category : 'comparing' }
BoxedFloat64 >> ~= aNumber [
	<primitive: 48>
	^ (self = aNumber) not
]

{ #category : 'functions' }
BoxedFloat64 >> truncated [
	<primitive: 51>
	^ self asTrueFraction truncated
]

{ #category : 'functions' }
BoxedFloat64 >> timesTwoPower: anInteger [
	<primitive: 54>
	^ self failedToScaleBy: anInteger
]

{ #category : 'functions' }
BoxedFloat64 >> sqrt [
	<primitive: 55>
	^ self failedSqrt
]

{ #category : 'functions' }
BoxedFloat64 >> fractionPart [
	<primitive: 52>
	^ self primitiveFailed
]

{ #category : 'functions' }
BoxedFloat64 >> exponent [
	<primitive: 53>
	^ self primitiveFailed
]

{ #category : 'functions' }
BoxedFloat64 >> sin [
	<primitive: 56>
	^ self primitiveFailed
]

{ #category : 'functions' }
BoxedFloat64 >> arcTan [
	<primitive: 57>
	^ self primitiveFailed
]

{ #category : 'functions' }
BoxedFloat64 >> ln [
	<primitive: 58>
	^ self primitiveFailed
]

{ #category : 'functions' }
BoxedFloat64 >> exp [
	<primitive: 59>
	^ self primitiveFailed
]
