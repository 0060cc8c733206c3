"
A thread of Smalltalk execution. The VM reads and writes the first four variables.
"
Class {
	#name : 'Process',
	#superclass : 'Object',
	#instVars : [
		'nextLink',
		'suspendedContext',
		'priority',
		'myList',
		'name',
		'isTerminated',
		'onTermination',
		'takenFrom'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'instance creation' }
Process class >> on: aBlock [
	^ self basicNew setBlock: aBlock
]

{ #category : 'instance creation' }
Process class >> forContext: aContext priority: anInteger [
	^ self basicNew suspendedContext: aContext; priority: anInteger; yourself
]

{ #category : 'accessing' }
Process >> nextLink [
	^ nextLink
]

{ #category : 'accessing' }
Process >> suspendedContext [
	^ suspendedContext
]

{ #category : 'accessing' }
Process >> priority [
	^ priority
]

{ #category : 'accessing' }
Process >> suspendingList [
	^ myList
]

{ #category : 'accessing' }
Process >> suspendedContext: aContext [
	suspendedContext := aContext
]

{ #category : 'accessing' }
Process >> name [
	^ name ifNil: [ self identityHash printString ]
]

{ #category : 'accessing' }
Process >> name: aString [
	name := aString
]

{ #category : 'accessing' }
Process >> priority: anInteger [
	| isReady |
	(anInteger between: Processor lowestPriority and: Processor highestPriority) ifFalse: [
		^ self error: 'Invalid priority: ' , anInteger printString ].
	isReady := myList class == ProcessList.
	isReady ifTrue: [ self suspend ].
	priority := anInteger.
	isReady ifTrue: [ self resume ]
]

{ #category : 'testing' }
Process >> isActiveProcess [
	^ self == Processor activeProcess
]

{ #category : 'testing' }
Process >> isTerminated [
	^ isTerminated == true
]

{ #category : 'testing' }
Process >> isSuspended [
	^ myList isNil and: [ self isActiveProcess not and: [ self isTerminated not ] ]
]

{ #category : 'testing' }
Process >> wasTakenFrom: aSemaphore [
	^ takenFrom == aSemaphore
]

{ #category : 'changing state' }
Process >> resume [
	self isTerminated ifTrue: [ ^ self error: 'A terminated process cannot be resumed' ].
	self primitiveResume
]

{ #category : 'changing state' }
Process >> suspend [
	"Answers the list that I was on, if any."
	<primitive: 88>
	^ nil
]

{ #category : 'changing state' }
Process >> terminate [
	"My unwind blocks run in me, and have finished when this answers."
	| done |
	self isActiveProcess ifTrue: [ ^ self unwindAndEnd ].
	self isTerminated ifTrue: [ ^ self ].
	onTermination ifNotNil: [ ^ self ].
	done := onTermination := Semaphore new.
	self interruptWith: #unwindAndEnd arguments: #( ).
	priority := priority max: Processor activePriority.
	self resume.
	done wait
]

{ #category : 'changing state' }
Process >> signalException: anException [
	self interruptWith: [ anException signal ]
]

{ #category : 'changing state' }
Process >> interruptWith: aBlock [
	"Make me evaluate aBlock at once, wherever I am. If I was waiting, the wait ends."
	self isActiveProcess ifTrue: [ ^ aBlock value ].
	self isTerminated ifTrue: [ ^ self ].
	self interruptWith: #evaluateAndContinue: arguments: { aBlock }.
	self resume
]

{ #category : 'private' }
Process >> setBlock: aBlock [
	priority := Processor activePriority.
	suspendedContext := Context
		sender: nil
		receiver: self
		method: Process >> #run:
		arguments: { aBlock }
]

{ #category : 'private' }
Process >> run: aBlock [
	aBlock value.
	self end
]

{ #category : 'private' }
Process >> primitiveResume [
	<primitive: 87>
	^ self primitiveFailed
]

{ #category : 'private' }
Process >> interruptWith: selector arguments: anArray [
	takenFrom := self suspend.
	suspendedContext := Context
		sender: suspendedContext
		receiver: self
		method: Process >> selector
		arguments: anArray
]

{ #category : 'private' }
Process >> evaluateAndContinue: aBlock [
	aBlock value.
	takenFrom := nil.
	thisContext sender jump
]

{ #category : 'private' }
Process >> unwindAndEnd [
	thisContext unwindTo: nil.
	self end
]

{ #category : 'private' }
Process >> end [
	"At the top priority nothing runs between the signal and my stopping."
	priority := Processor highestPriority.
	isTerminated := true.
	onTermination ifNotNil: [ onTermination signal ].
	[ self suspend ] repeat
]

{ #category : 'private' }
Process >> continueIn: aContext [
	"I am active. Abandon my present frames for aContext."
	[ self suspend; suspendedContext: aContext; resume ] forkAt: Processor highestPriority.
	self suspend
]

{ #category : 'printing' }
Process >> printOn: aStream [
	aStream nextPutAll: 'a Process named '; nextPutAll: self name
]
