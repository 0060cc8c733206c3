"
The semaphores that the VM signals by their index in special object 38.
"
Class {
	#name : 'ExternalSemaphoreTable',
	#superclass : 'Object',
	#classVars : [
		'Lock'
	],
	#category : 'Kernel-System',
	#package : 'Kernel-System'
}

{ #category : 'initialization' }
ExternalSemaphoreTable class >> initialize [
	Lock := Semaphore forMutualExclusion
]

{ #category : 'accessing' }
ExternalSemaphoreTable class >> registerExternalObject: anObject [
	"Answers its index."
	^ Lock critical: [
		| index |
		index := self table indexOf: nil.
		index = 0 ifTrue: [
			index := self table size + 1.
			Smalltalk specialObjectsArray at: 39 put: self table , (Array new: index + 15) ].
		self table at: index put: anObject.
		index ]
]

{ #category : 'accessing' }
ExternalSemaphoreTable class >> unregisterExternalObject: anObject [
	Lock critical: [
		| index |
		index := self table findFirst: [ :each | each == anObject ].
		index > 0 ifTrue: [ self table at: index put: nil ] ]
]

{ #category : 'accessing' }
ExternalSemaphoreTable class >> table [
	^ Smalltalk specialObjectsArray at: 39
]
