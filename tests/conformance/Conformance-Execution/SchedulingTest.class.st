"
Processes, semaphores and the timer.
"
Class {
	#name : 'SchedulingTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'log'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'running' }
SchedulingTest >> setUp [

	super setUp.
	log := OrderedCollection new
]

{ #category : 'fixtures' }
SchedulingTest >> startRound [

	self atMost: 40.
	log := OrderedCollection new
]

{ #category : 'fixtures' }
SchedulingTest >> letLowerPrioritiesRun [

	| done |
	done := Semaphore new.
	[ done signal ] forkAt: self lower - 5.
	done wait
]

{ #category : 'fixtures' }
SchedulingTest >> descend: n then: aBlock [

	^ n = 0 ifTrue: [ aBlock value ] ifFalse: [ (self descend: n - 1 then: aBlock) + 1 ]
]

{ #category : 'tests' }
SchedulingTest >> testHigherPriorityRunsAtOnce [

	self startRound.
	[ log add: 1 ] forkAt: self higher.
	log add: 2.
	self assert: log holds: #( 1 2 )
]

{ #category : 'tests' }
SchedulingTest >> testLowerPriorityWaits [

	self startRound.
	[ log add: 2 ] forkAt: self lower.
	Processor yield.
	log add: 1.
	self letLowerPrioritiesRun.
	self assert: log holds: #( 1 2 )
]

{ #category : 'tests' }
SchedulingTest >> testHighestReadyPriorityGoesFirst [

	self startRound.
	#( 2 0 1 ) do: [ :each | [ log add: each ] forkAt: self lower - each ].
	self letLowerPrioritiesRun.
	self assert: log holds: #( 0 1 2 )
]

{ #category : 'tests' }
SchedulingTest >> testYieldTakesTurns [

	self startRound.
	#( 10 20 ) do: [ :base | [ 1 to: 3 do: [ :each | log add: base + each. Processor yield ] ] forkAt: self lower ].
	self letLowerPrioritiesRun.
	self assert: log holds: #( 11 21 12 22 13 23 )
]

{ #category : 'tests' }
SchedulingTest >> testPreemptedProcessGoesToTheBack [

	| top |
	self startRound.
	top := self higher.
	[ [ log add: 1 ] forkAt: top. log add: 3 ] forkAt: self lower.
	[ log add: 2 ] forkAt: self lower.
	self letLowerPrioritiesRun.
	self assert: log holds: #( 1 2 3 )
]

{ #category : 'tests' }
SchedulingTest >> testExcessSignalsAreCounted [

	| semaphore |
	semaphore := Semaphore new.
	semaphore signal; signal; wait.
	self assert: semaphore isSignaled.
	semaphore wait.
	self deny: semaphore isSignaled
]

{ #category : 'tests' }
SchedulingTest >> testWaitersWakeInOrderOfArrival [

	| semaphore |
	self startRound.
	semaphore := Semaphore new.
	#( 0 2 1 ) do: [ :each | [ semaphore wait. log add: each ] forkAt: self higher + each ].
	semaphore signal; signal; signal.
	self assert: log holds: #( 0 2 1 )
]

{ #category : 'tests' }
SchedulingTest >> testPingPongKeepsEachProcesssLocals [

	| ping pong total sum |
	self atMost: 2.
	ping := Semaphore new.
	pong := Semaphore new.
	[
	| own |
	own := 0.5.
	1 to: 3000 do: [ :each | ping wait. own := own + each. total := own. pong signal ] ] forkAt: self higher.
	sum := 0.
	1 to: 3000 do: [ :each | ping signal. pong wait. sum := sum + each ].
	self assert: total equals: sum + 0.5
]

{ #category : 'tests' }
SchedulingTest >> testSuspendAndResume [

	| process |
	self startRound.
	process := [ log add: 1. log add: Processor activeProcess suspend ] forkAt: self higher.
	log add: 2.
	process resume.
	self assert: log holds: #( 1 2 nil )
]

{ #category : 'tests' }
SchedulingTest >> testSuspendingAWaiterAnswersItsList [

	| semaphore process |
	self startRound.
	semaphore := Semaphore new.
	process := [ semaphore wait. log add: #woken ] forkAt: self higher.
	self assert: (self primitive: 88 on: process) identicalTo: semaphore.
	self assertFailed: (self primitive: 88 on: process).
	semaphore signal.
	self assert: log holds: #( ).
	process resume.
	self assert: log holds: #( #woken )
]

{ #category : 'tests' }
SchedulingTest >> testResumeNeedsASuspendedContext [

	self assertFailed: (self primitive: 87 on: Processor activeProcess)
]

{ #category : 'tests' }
SchedulingTest >> testTerminationRunsEnsureBlocks [

	| process |
	self startRound.
	process := [ [ [ Semaphore new wait. log add: #woken ] ensure: [ log add: 1 ] ] ensure: [ log add: 2 ] ] forkAt: self higher.
	process terminate.
	self letLowerPrioritiesRun.
	self assert: log holds: #( 1 2 ).
	self assert: process isTerminated
]

{ #category : 'tests' }
SchedulingTest >> testEditTheFrameOfAWaitingProcess [

	| semaphore process |
	self startRound.
	semaphore := Semaphore new.
	process := [ [ :value | semaphore wait. log add: value + 1 ] value: 1 ] forkAt: self higher.
	process suspendedContext tempAt: 1 put: 2.5.
	semaphore signal.
	self assert: log holds: #( 3.5 )
]

{ #category : 'tests' }
SchedulingTest >> testCriticalSectionsExcludeEachOther [

	| mutex |
	self startRound.
	mutex := Semaphore forMutualExclusion.
	#( 1 2 ) do: [ :each | [ mutex critical: [ log add: each. Processor yield. log add: each ] ] forkAt: self lower ].
	self letLowerPrioritiesRun.
	self assert: log holds: #( 1 1 2 2 )
]

{ #category : 'tests' }
SchedulingTest >> testManyDeepProcessesWaitAtOnce [

	| semaphore |
	self atMost: 1.
	semaphore := Semaphore new.
	1 to: 200 do: [ :each | [ :n | [ log add: (self descend: n then: [ semaphore wait. 0 ]) ] forkAt: self higher ] value: each ].
	self collect.
	200 timesRepeat: [ semaphore signal ].
	self assert: log holds: (1 to: 200) asArray
]

{ #category : 'tests' }
SchedulingTest >> testTimerInterruptsALoopWithoutSends [

	| stop turns |
	self atMost: 3.
	stop := false.
	turns := 0.
	[ (Delay forMilliseconds: 2) wait. stop := true ] forkAt: self higher.
	[ stop ] whileFalse: [ turns := turns + 1 bitAnd: 1023 ].
	self assert: stop
]

{ #category : 'tests' }
SchedulingTest >> testTimerInterruptsALoopThatReadsASlot [

	| flag |
	self atMost: 3.
	flag := ProbeFixed first: 0 second: 0.
	[ (Delay forMilliseconds: 2) wait. flag first: 1.5 ] forkAt: self higher.
	[ flag sum = 0 ] whileTrue.
	self assert: flag sum equals: 1.5
]

{ #category : 'tests' }
SchedulingTest >> testTerminateASpinningProcess [

	| process started |
	self startRound; atMost: 3.
	started := Semaphore new.
	process := [ [ started signal. [ true ] whileTrue ] ensure: [ log add: #unwound ] ] forkAt: self lower.
	started wait.
	(Delay forMilliseconds: 2) wait.
	process terminate.
	self letLowerPrioritiesRun.
	self assert: log holds: #( #unwound )
]

{ #category : 'tests' }
SchedulingTest >> testDelayLastsAtLeastItsTime [

	| before |
	self atMost: 2.
	before := self primitive: 240 on: nil.
	(Delay forMilliseconds: 3) wait.
	self assert: (self primitive: 240 on: nil) - before >= 2000
]
