"
Two named slots.
"
Class {
	#name : 'ProbeFixed',
	#superclass : 'Probe',
	#instVars : [
		'first',
		'second'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'instance creation' }
ProbeFixed class >> first: a second: b [

	^ self new first: a; second: b; yourself
]

{ #category : 'accessing' }
ProbeFixed >> first [

	^ first
]

{ #category : 'accessing' }
ProbeFixed >> first: anObject [

	first := anObject
]

{ #category : 'accessing' }
ProbeFixed >> second [

	^ second
]

{ #category : 'accessing' }
ProbeFixed >> second: anObject [

	second := anObject
]

{ #category : 'accessing' }
ProbeFixed >> sum [

	^ first + second
]

{ #category : 'accessing' }
ProbeFixed >> kind [

	^ #fixed
]

{ #category : 'accessing' }
ProbeFixed >> first: a during: aBlock [
	"Answers the first slot as it is after the block has run."

	first := a.
	aBlock value.
	^ first
]

{ #category : 'accessing' }
ProbeFixed >> during: aBlock thenFirst: a [

	first := 0.
	aBlock value.
	first := a
]
