"
A length of time.
"
Class {
	#name : 'Duration',
	#superclass : 'Magnitude',
	#instVars : [
		'microseconds'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'instance creation' }
Duration class >> microSeconds: aNumber [
	^ self new setMicroseconds: aNumber rounded
]

{ #category : 'instance creation' }
Duration class >> milliSeconds: aNumber [
	^ self microSeconds: aNumber * 1000
]

{ #category : 'instance creation' }
Duration class >> seconds: aNumber [
	^ self microSeconds: aNumber * 1000000
]

{ #category : 'initialization' }
Duration >> setMicroseconds: anInteger [
	microseconds := anInteger
]

{ #category : 'converting' }
Duration >> asMicroseconds [
	^ microseconds
]

{ #category : 'converting' }
Duration >> asMilliSeconds [
	^ microseconds quo: 1000
]

{ #category : 'converting' }
Duration >> asSeconds [
	^ microseconds quo: 1000000
]

{ #category : 'converting' }
Duration >> asDelay [
	^ Delay forDuration: self
]

{ #category : 'converting' }
Duration >> wait [
	self asDelay wait
]

{ #category : 'comparing' }
Duration >> < other [
	^ microseconds < other asMicroseconds
]

{ #category : 'comparing' }
Duration >> = other [
	^ self class == other class and: [ microseconds = other asMicroseconds ]
]

{ #category : 'comparing' }
Duration >> hash [
	^ microseconds hash
]

{ #category : 'printing' }
Duration >> printOn: aStream [
	| seconds fraction |
	seconds := self asSeconds abs.
	fraction := microseconds abs \\ 1000000.
	microseconds < 0 ifTrue: [ aStream nextPut: $- ].
	aStream print: seconds // 86400.
	{ seconds // 3600 \\ 24. seconds // 60 \\ 60. seconds \\ 60 } do: [ :each |
		aStream nextPut: $:; nextPutAll: (each printPaddedWith: $0 to: 2) ].
	fraction > 0 ifTrue: [
		aStream
			nextPut: $.;
			nextPutAll: ((fraction printPaddedWith: $0 to: 6) trimRight: [ :each | each == $0 ]) ]
]
