"
Processor. The VM runs the ready process of the highest priority, with no time slices.
"
Class {
	#name : 'ProcessorScheduler',
	#superclass : 'Object',
	#instVars : [
		'quiescentProcessLists',
		'activeProcess'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'accessing' }
ProcessorScheduler >> activeProcess [
	^ activeProcess
]

{ #category : 'accessing' }
ProcessorScheduler >> activePriority [
	^ activeProcess priority
]

{ #category : 'accessing' }
ProcessorScheduler >> preemptedProcess [
	"A process that is preempted goes to the back of its list."
	quiescentProcessLists reverseDo: [ :list | list isEmpty ifFalse: [ ^ list last ] ].
	^ nil
]

{ #category : 'scheduling' }
ProcessorScheduler >> yield [
	<primitive: 167>
	^ self primitiveFailed
]

{ #category : 'scheduling' }
ProcessorScheduler >> terminateActive [
	activeProcess terminate
]

{ #category : 'scheduling' }
ProcessorScheduler >> relinquishProcessorForMicroseconds: anInteger [
	<primitive: 230>
	^ self primitiveFailed
]

{ #category : 'scheduling' }
ProcessorScheduler >> startIdleProcess [
	[ [ self relinquishProcessorForMicroseconds: 1000000 ] repeat ]
		forkAt: self lowestPriority
		named: 'idle'
]

{ #category : 'priorities' }
ProcessorScheduler >> lowestPriority [
	^ 10
]

{ #category : 'priorities' }
ProcessorScheduler >> systemBackgroundPriority [
	^ 20
]

{ #category : 'priorities' }
ProcessorScheduler >> userBackgroundPriority [
	^ 30
]

{ #category : 'priorities' }
ProcessorScheduler >> userSchedulingPriority [
	^ 40
]

{ #category : 'priorities' }
ProcessorScheduler >> userInterruptPriority [
	^ 50
]

{ #category : 'priorities' }
ProcessorScheduler >> lowIOPriority [
	^ 60
]

{ #category : 'priorities' }
ProcessorScheduler >> highIOPriority [
	^ 70
]

{ #category : 'priorities' }
ProcessorScheduler >> timingPriority [
	^ 80
]

{ #category : 'priorities' }
ProcessorScheduler >> highestPriority [
	^ 80
]
