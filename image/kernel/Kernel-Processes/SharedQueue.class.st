"
A queue between processes. #next waits for an element.
"
Class {
	#name : 'SharedQueue',
	#superclass : 'Object',
	#instVars : [
		'items',
		'available',
		'lock'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'initialization' }
SharedQueue >> initialize [
	items := OrderedCollection new.
	available := Semaphore new.
	lock := Semaphore forMutualExclusion
]

{ #category : 'accessing' }
SharedQueue >> next [
	available wait.
	^ lock critical: [ items removeFirst ]
]

{ #category : 'accessing' }
SharedQueue >> nextPut: anObject [
	lock critical: [ items addLast: anObject ].
	available signal.
	^ anObject
]

{ #category : 'accessing' }
SharedQueue >> size [
	^ items size
]

{ #category : 'accessing' }
SharedQueue >> isEmpty [
	^ items isEmpty
]
