Class {
	#name : 'BuiltinProcessTest',
	#superclass : 'BuiltinTestCase',
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'tests' }
BuiltinProcessTest >> testDelaysEndInOrderOfTheirDeadlines [
	| order long |
	order := SharedQueue new.
	long := [ (Delay forSeconds: 1000) wait. order nextPut: #long ]
		forkAt: Processor activePriority + 1.
	[ (Delay forMilliseconds: 1) wait. order nextPut: #short ] fork.
	self assert: order next equals: #short.
	long terminate.
	self assert: order isEmpty
]

{ #category : 'tests' }
BuiltinProcessTest >> testWaitWithATimeout [
	| semaphore |
	semaphore := Semaphore new.
	self assert: (semaphore waitTimeoutMilliseconds: 0).
	self assert: (semaphore waitTimeoutMilliseconds: 1).
	[ semaphore signal ] fork.
	self deny: (semaphore waitTimeoutSeconds: 1000).
	self deny: semaphore isSignaled
]

{ #category : 'tests' }
BuiltinProcessTest >> testTerminatingAWaiterGivesNoSignalBack [
	| lock |
	lock := Semaphore forMutualExclusion.
	lock critical: [
		([ lock critical: [ self fail ] ] forkAt: Processor activePriority + 1) terminate.
		self deny: lock isSignaled ].
	self assert: lock isSignaled
]

{ #category : 'tests' }
BuiltinProcessTest >> testTerminatingTheHolderReleasesTheLock [
	| lock |
	lock := Semaphore forMutualExclusion.
	([ lock critical: [ Semaphore new wait ] ] forkAt: Processor activePriority + 1) terminate.
	self assert: lock isSignaled
]

{ #category : 'tests' }
BuiltinProcessTest >> testTerminatingAProcessThatNeverRan [
	| process |
	process := [ self fail ] forkAt: Processor activePriority - 1.
	process terminate.
	self assert: process isTerminated
]

{ #category : 'tests' }
BuiltinProcessTest >> testMutexIsReentrant [
	| mutex |
	mutex := Mutex new.
	self assert: (mutex critical: [ mutex critical: [ 3 ] ]) equals: 3
]

{ #category : 'tests' }
BuiltinProcessTest >> testFinalization [
	| registry done |
	registry := FinalizationRegistry new.
	done := Semaphore new.
	registry add: Object new finalizer: (BuiltinFinalizer new semaphore: done).
	Smalltalk garbageCollect.
	self deny: (done waitTimeoutSeconds: 100).
	self assert: registry size equals: 0
]

{ #category : 'tests' }
BuiltinProcessTest >> testResumingAConditionThatIsNoBoolean [
	self
		assert: (#( true false ) collect: [ :each | [ 3 ifTrue: [ #yes ] ifFalse: [ #no ] ]
			on: NonBooleanReceiver do: [ :error | error resume: each ] ])
		equals: #( yes no )
]

{ #category : 'tests' }
BuiltinProcessTest >> testResignal [
	self
		assert: ([ [ Warning signal ] on: Warning do: [ :warning | warning
			resignalAs: ZeroDivide new ] ] on: ZeroDivide do: [ :error | #replaced ])
		equals: #replaced
]

{ #category : 'tests' }
BuiltinProcessTest >> testAnErrorIsNotResumable [
	self
		should: [ [ Error signal ] on: Error do: [ :error | error resume: 1 ] ]
		raise: IllegalResumeAttempt
]
