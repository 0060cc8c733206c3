"
Handlers and unwind blocks that ran for long without being needed, and then are.
"
Class {
	#name : 'InlinedMarkerTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'log',
		'cache'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'running' }
InlinedMarkerTest >> setUp [

	super setUp.
	log := 0
]

{ #category : 'fixtures' }
InlinedMarkerTest >> protect: aBlock [

	^ [ aBlock value ] ensure: [ log := log * 10 + 1 ]
]

{ #category : 'fixtures' }
InlinedMarkerTest >> leaveIf: aBoolean [

	log := 0.
	self protect: [
		[ aBoolean ifTrue: [ ^ #left ] ] ifCurtailed: [ log := log * 10 + 2 ].
		log := log * 10 + 3 ].
	^ #stayed
]

{ #category : 'fixtures' }
InlinedMarkerTest >> divideBy: divisor [

	| steps |
	log := 0.
	steps := 0.
	^ [ self protect: [ steps := steps + 1. 12 // divisor ] ]
		on: ZeroDivide
		do: [ :error | error return: steps * 100 + log ]
]

{ #category : 'fixtures' }
InlinedMarkerTest >> waitOn: aSemaphore [

	log := 0.
	self protect: [ aSemaphore wait. log := 5 ]
]

{ #category : 'fixtures' }
InlinedMarkerTest >> contextAfterAssigning: value [

	| local |
	local := value + 1.
	^ (thisContext tempAt: 2) + local
]

{ #category : 'fixtures' }
InlinedMarkerTest >> cacheOr: value [

	^ cache ifNil: [ cache := value ]
]

{ #category : 'tests' }
InlinedMarkerTest >> testFirstEarlyReturnRunsTheUnwindBlocks [

	self assert: (self heat: [ self leaveIf: false ]) equals: #stayed.
	self assert: log equals: 31.
	self assert: (self leaveIf: true) equals: #left.
	self assert: log equals: 21
]

{ #category : 'tests' }
InlinedMarkerTest >> testEveryEarlyReturnRunsTheUnwindBlocks [

	| wrong |
	wrong := 0.
	self heat: [
		self leaveIf: false.
		log = 31 ifFalse: [ wrong := wrong + 1 ].
		self leaveIf: true.
		log = 21 ifFalse: [ wrong := wrong + 1 ] ].
	self assert: wrong equals: 0
]

{ #category : 'tests' }
InlinedMarkerTest >> testFirstErrorFindsItsHandler [

	self assert: (self heat: [ :each | self divideBy: each ] on: 4 thenOn: 0) equals: 100.
	self assert: log equals: 1
]

{ #category : 'tests' }
InlinedMarkerTest >> testEveryErrorFindsItsHandler [

	| wrong |
	wrong := 0.
	self heat: [
		(self divideBy: 4) + (self divideBy: 0) + log = 104 ifFalse: [ wrong := wrong + 1 ] ].
	self assert: wrong equals: 0
]

{ #category : 'tests' }
InlinedMarkerTest >> testTerminationRunsTheUnwindBlock [

	| semaphore process |
	semaphore := Semaphore new.
	self heat: [ self waitOn: semaphore signal ].
	self assert: log equals: 51.
	process := [ self waitOn: semaphore ] forkAt: self higher.
	self assert: log equals: 0.
	process terminate.
	self assert: log equals: 1
]

{ #category : 'tests' }
InlinedMarkerTest >> testOwnContextShowsTheTemporaries [

	self assert: (self heat: [ :each | self contextAfterAssigning: each ] on: 1 thenOn: 20) equals: 42
]

{ #category : 'tests' }
InlinedMarkerTest >> testAssignmentUsedAsAValue [

	self assert: (self heat: [ cache := nil. self cacheOr: 3. self cacheOr: 4 ]) equals: 3
]
