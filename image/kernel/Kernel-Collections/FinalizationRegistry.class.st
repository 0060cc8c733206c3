"
Sends #finalize to an object, or to a stand-in, once nothing else refers to the object.
"
Class {
	#name : 'FinalizationRegistry',
	#superclass : 'Object',
	#instVars : [
		'entries',
		'lock'
	],
	#classVars : [
		'Default'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'accessing' }
FinalizationRegistry class >> default [
	^ Default ifNil: [ Default := self new ]
]

{ #category : 'finalization process' }
FinalizationRegistry class >> startFinalizationProcess [
	| semaphore |
	semaphore := Smalltalk specialObjectsArray at: 42 put: Semaphore new.
	[ [ semaphore wait. self mournAll ] repeat ]
		forkAt: Processor userInterruptPriority
		named: 'finalization'
]

{ #category : 'finalization process' }
FinalizationRegistry class >> mournAll [
	| mourner |
	[ (mourner := self nextMourner) isNil ] whileFalse: [
		[ mourner mourn ] on: Error , UserInterrupt do: [ :each | Smalltalk report: each ] ]
]

{ #category : 'finalization process' }
FinalizationRegistry class >> nextMourner [
	<primitive: 172>
	^ nil
]

{ #category : 'initialization' }
FinalizationRegistry >> initialize [
	entries := IdentitySet new.
	lock := Semaphore forMutualExclusion
]

{ #category : 'adding' }
FinalizationRegistry >> add: anObject [
	^ self add: anObject finalizer: anObject
]

{ #category : 'adding' }
FinalizationRegistry >> add: anObject finalizer: finalizer [
	lock critical: [ entries add: ((Ephemeron key: anObject value: finalizer) container: self) ].
	^ anObject
]

{ #category : 'accessing' }
FinalizationRegistry >> size [
	^ entries size
]

{ #category : 'finalization' }
FinalizationRegistry >> finalizeEphemeron: anEphemeron [
	lock critical: [ entries remove: anEphemeron ].
	anEphemeron value finalize
]
