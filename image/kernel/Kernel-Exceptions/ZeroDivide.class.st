Class {
	#name : 'ZeroDivide',
	#superclass : 'ArithmeticError',
	#instVars : [
		'dividend'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
ZeroDivide class >> signalWithDividend: aNumber [
	^ self new dividend: aNumber; signal
]

{ #category : 'accessing' }
ZeroDivide >> dividend [
	^ dividend
]

{ #category : 'accessing' }
ZeroDivide >> dividend: aNumber [
	dividend := aNumber
]

{ #category : 'accessing' }
ZeroDivide >> isResumable [
	^ true
]
