Class {
	#name : 'Semaphore',
	#superclass : 'ProcessList',
	#instVars : [
		'excessSignals'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'instance creation' }
Semaphore class >> forMutualExclusion [
	^ self new signal; yourself
]

{ #category : 'initialization' }
Semaphore >> initialize [
	excessSignals := 0
]

{ #category : 'initialization' }
Semaphore >> initSignals [
	excessSignals := 0
]

{ #category : 'communication' }
Semaphore >> signal [
	<primitive: 85>
	^ self primitiveFailed
]

{ #category : 'communication' }
Semaphore >> wait [
	<primitive: 86>
	^ self primitiveFailed
]

{ #category : 'communication' }
Semaphore >> waitTimeoutMilliseconds: milliseconds [
	"Answers whether the time ran out. An alarm that rings before I am waited on tries again."
	| process hasExpired alarm |
	process := Processor activeProcess.
	hasExpired := false.
	alarm := Alarm do: [ :ringing |
		process suspendingList == self
			ifTrue: [ hasExpired := true. process suspend; resume ]
			ifFalse: [ ringing ringAfter: 1000 ] ].
	[ alarm ringAfter: milliseconds * 1000. self wait ] ensure: [ alarm cancel ].
	^ hasExpired
]

{ #category : 'communication' }
Semaphore >> waitTimeoutMSecs: milliseconds [
	^ self waitTimeoutMilliseconds: milliseconds
]

{ #category : 'communication' }
Semaphore >> waitTimeoutSeconds: seconds [
	^ self waitTimeoutMilliseconds: seconds * 1000
]

{ #category : 'communication' }
Semaphore >> critical: aBlock [
	"No process switch can come between setting the state and the wait. A process that is terminated
	while it still waits has taken no signal, and so gives none back."
	| state |
	^ [ state := #waiting.
	self wait.
	state := #inside.
	aBlock value ] ensure: [
		(state == #inside or: [ state == #waiting
			and: [ (Processor activeProcess wasTakenFrom: self) not ] ]) ifTrue: [ self signal ] ]
]

{ #category : 'testing' }
Semaphore >> isSignaled [
	^ excessSignals > 0
]
