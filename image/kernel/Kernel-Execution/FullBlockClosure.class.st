"
A closure whose code is a CompiledBlock.
"
Class {
	#name : 'FullBlockClosure',
	#superclass : 'BlockClosure',
	#instVars : [
		'receiver'
	],
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'accessing' }
FullBlockClosure >> receiver [
	^ receiver
]

{ #category : 'accessing' }
FullBlockClosure >> compiledBlock [
	^ startpcOrCode
]

{ #category : 'accessing' }
FullBlockClosure >> method [
	^ startpcOrCode method
]

{ #category : 'accessing' }
FullBlockClosure >> startpc [
	^ startpcOrCode initialPC
]

{ #category : 'accessing' }
FullBlockClosure >> numTemps [
	^ startpcOrCode numTemps
]

{ #category : 'evaluating' }
FullBlockClosure >> value [
	<primitive: 207>
	^ self failedWithArgumentCount: 0
]

{ #category : 'evaluating' }
FullBlockClosure >> value: first [
	<primitive: 207>
	^ self failedWithArgumentCount: 1
]

{ #category : 'evaluating' }
FullBlockClosure >> value: first value: second [
	<primitive: 207>
	^ self failedWithArgumentCount: 2
]

{ #category : 'evaluating' }
FullBlockClosure >> value: first value: second value: third [
	<primitive: 207>
	^ self failedWithArgumentCount: 3
]

{ #category : 'evaluating' }
FullBlockClosure >> value: first value: second value: third value: fourth [
	<primitive: 207>
	^ self failedWithArgumentCount: 4
]

{ #category : 'evaluating' }
FullBlockClosure >> valueWithArguments: anArray [
	<primitive: 208>
	^ self failedWithArgumentCount: anArray size
]

{ #category : 'evaluating' }
FullBlockClosure >> valueNoContextSwitch [
	<primitive: 209>
	^ self failedWithArgumentCount: 0
]
