"
Reads a decimal or radix integer, or a decimal float, from a stream of characters.
"
Class {
	#name : 'NumberParser',
	#superclass : 'Object',
	#instVars : [
		'stream'
	],
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'instance creation' }
NumberParser class >> on: aStream [
	^ self new setStream: aStream
]

{ #category : 'initialization' }
NumberParser >> setStream: aStream [
	stream := aStream
]

{ #category : 'parsing' }
NumberParser >> nextNumber [
	^ (stream peekFor: $-) ifTrue: [ self nextUnsigned negated ] ifFalse: [ self nextUnsigned ]
]

{ #category : 'parsing' }
NumberParser >> nextDigitsBase: base [
	| value |
	(self isAtDigitBase: base) ifFalse: [
		^ self error: 'Reading a number failed: a digit was expected' ].
	value := 0.
	[ self isAtDigitBase: base ] whileTrue: [ value := value * base + stream next digitValue ].
	^ value
]

{ #category : 'private' }
NumberParser >> isAtDigitBase: base [
	^ stream atEnd not and: [ stream peek digitValue between: 0 and: base - 1 ]
]

{ #category : 'private' }
NumberParser >> skipPrefix: aString [
	"Only if a digit follows it."
	| start |
	start := stream position.
	((stream next: aString size) = aString and: [ self isAtDigitBase: 10 ]) ifTrue: [ ^ true ].
	stream position: start.
	^ false
]

{ #category : 'private' }
NumberParser >> nextUnsigned [
	| value start decimals |
	value := self nextDigitsBase: 10.
	(stream peekFor: $r) ifTrue: [ ^ self nextDigitsBase: value ].
	(self skipPrefix: '.') ifFalse: [ ^ value * self nextPowerOfTen ].
	start := stream position.
	decimals := self nextDigitsBase: 10.
	^ (decimals / (10 raisedTo: stream position - start) + value * self nextPowerOfTen) asFloat
]

{ #category : 'private' }
NumberParser >> nextPowerOfTen [
	(self skipPrefix: 'e') ifTrue: [ ^ 10 raisedTo: (self nextDigitsBase: 10) ].
	^ (self skipPrefix: 'e-')
		ifTrue: [ 10 raisedTo: (self nextDigitsBase: 10) negated ]
		ifFalse: [ 1 ]
]
