"
Mutual exclusion that its holder may enter again.
"
Class {
	#name : 'Mutex',
	#superclass : 'Object',
	#instVars : [
		'semaphore',
		'owner'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'initialization' }
Mutex >> initialize [
	semaphore := Semaphore forMutualExclusion
]

{ #category : 'communication' }
Mutex >> critical: aBlock [
	owner == Processor activeProcess ifTrue: [ ^ aBlock value ].
	^ semaphore critical: [
		[ owner := Processor activeProcess. aBlock value ] ensure: [ owner := nil ] ]
]
