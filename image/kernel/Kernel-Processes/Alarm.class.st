"
A block for the timer process to evaluate at a set time. Only that process touches Pending;
others hand it their alarms through the list that starts at Incoming.
"
Class {
	#name : 'Alarm',
	#superclass : 'Object',
	#instVars : [
		'deadline',
		'action',
		'next'
	],
	#classVars : [
		'Incoming',
		'Pending',
		'PurgeSize',
		'Timer',
		'SavedAt'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'timer process' }
Alarm class >> startTimerProcess [
	Timer := Semaphore new.
	Pending := SortedCollection sortBlock: [ :a :b | a deadline <= b deadline ].
	PurgeSize := 64.
	[ [ Timer wait. self serve ] repeat ] forkAt: Processor timingPriority named: 'timer'
]

{ #category : 'timer process' }
Alarm class >> serve [
	| now |
	[ Incoming isNil ] whileFalse: [
		Pending add: Incoming.
		Incoming := Incoming next ].
	Pending size > PurgeSize ifTrue: [
		Pending := Pending reject: [ :each | each isCancelled ].
		PurgeSize := Pending size * 2 + 64 ].
	now := Time microsecondClockValue.
	[ Pending notEmpty and: [ Pending first isCancelled or: [ Pending first deadline <= now ] ] ]
		whileTrue: [ Pending removeFirst fire ].
	Pending ifNotEmpty: [ self signal: Timer atUTCMicroseconds: Pending first deadline ]
]

{ #category : 'timer process' }
Alarm class >> signal: aSemaphore atUTCMicroseconds: anInteger [
	<primitive: 242>
	^ self primitiveFailed
]

{ #category : 'session' }
Alarm class >> shutDown: isQuitting [
	SavedAt := Time microsecondClockValue
]

{ #category : 'session' }
Alarm class >> startUp: isResuming [
	"Time does not pass while the image lies in its file."
	| gap |
	gap := isResuming ifTrue: [ Time microsecondClockValue - SavedAt ] ifFalse: [ 0 ].
	Pending do: [ :each | each postponeBy: gap ].
	Timer signal
]

{ #category : 'scheduling' }
Alarm class >> do: aBlock [
	"The block may take the alarm as its argument."
	^ self new setAction: aBlock
]

{ #category : 'accessing' }
Alarm >> deadline [
	^ deadline
]

{ #category : 'accessing' }
Alarm >> isCancelled [
	^ action isNil
]

{ #category : 'scheduling' }
Alarm >> cancel [
	action := nil
]

{ #category : 'scheduling' }
Alarm >> ringAfter: microseconds [
	"No send, and so no process switch, comes between the two stores that link me in."
	deadline := Time microsecondClockValue + (microseconds ceiling min: 1 << 58).
	next := Incoming.
	Incoming := self.
	Timer signal
]

{ #category : 'private' }
Alarm >> setAction: aBlock [
	action := aBlock
]

{ #category : 'private' }
Alarm >> next [
	| link |
	link := next.
	next := nil.
	^ link
]

{ #category : 'private' }
Alarm >> postponeBy: microseconds [
	deadline := deadline + microseconds
]

{ #category : 'private' }
Alarm >> fire [
	action ifNotNil: [ action cull: self ]
]
