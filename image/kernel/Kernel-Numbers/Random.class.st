"
Park and Miller's minimal standard generator.
"
Class {
	#name : 'Random',
	#superclass : 'Object',
	#instVars : [
		'seed'
	],
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'instance creation' }
Random class >> seed: anInteger [
	^ self new seed: anInteger
]

{ #category : 'initialization' }
Random >> initialize [
	self seed: Time microsecondClockValue
]

{ #category : 'initialization' }
Random >> seed: anInteger [
	seed := anInteger - 1 \\ 2147483646 + 1
]

{ #category : 'accessing' }
Random >> next [
	seed := seed * 16807 \\ 2147483647.
	^ seed / 2147483647.0
]

{ #category : 'accessing' }
Random >> nextInteger: limit [
	^ (self next * limit) truncated + 1
]

{ #category : 'accessing' }
Random >> nextInt: limit [
	^ self nextInteger: limit
]
