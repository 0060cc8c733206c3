Class {
	#name : 'Delay',
	#superclass : 'Object',
	#instVars : [
		'microseconds'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'instance creation' }
Delay class >> forMilliseconds: aNumber [
	^ self new setMicroseconds: aNumber * 1000
]

{ #category : 'instance creation' }
Delay class >> forSeconds: aNumber [
	^ self forMilliseconds: aNumber * 1000
]

{ #category : 'instance creation' }
Delay class >> forDuration: aDuration [
	^ self new setMicroseconds: aDuration asMicroseconds
]

{ #category : 'initialization' }
Delay >> setMicroseconds: aNumber [
	microseconds := aNumber
]

{ #category : 'waiting' }
Delay >> wait [
	| semaphore |
	semaphore := Semaphore new.
	(Alarm do: [ semaphore signal ]) ringAfter: microseconds.
	semaphore wait
]
