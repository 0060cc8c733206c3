"
Signals OutOfMemory in the process that was running when the VM ran short of memory.
"
Class {
	#name : 'LowSpaceWatcher',
	#superclass : 'Object',
	#classVars : [
		'Signal'
	],
	#category : 'Kernel-System',
	#package : 'Kernel-System'
}

{ #category : 'session' }
LowSpaceWatcher class >> start [
	Signal := Semaphore new.
	self arm.
	[ [ Signal wait. self interruptCulprit ] repeat ]
		forkAt: Processor highestPriority
		named: 'low space'
]

{ #category : 'session' }
LowSpaceWatcher class >> startUp: isResuming [
	self arm
]

{ #category : 'private' }
LowSpaceWatcher class >> interruptCulprit [
	| culprit |
	culprit := Smalltalk specialObjectsArray at: 23.
	Smalltalk specialObjectsArray at: 23 put: nil.
	(culprit isNil or: [ culprit isTerminated ]) ifTrue: [ ^ self arm ].
	culprit interruptWith: [ [ OutOfMemory signal: 'Memory is running out' ] ensure: [ self arm ] ]
]

{ #category : 'private' }
LowSpaceWatcher class >> arm [
	self primitiveSemaphore: Signal.
	self primitiveThreshold: 400000
]

{ #category : 'private' }
LowSpaceWatcher class >> primitiveSemaphore: aSemaphore [
	<primitive: 124>
	^ self primitiveFailed
]

{ #category : 'private' }
LowSpaceWatcher class >> primitiveThreshold: bytes [
	<primitive: 125>
	^ self primitiveFailed
]
