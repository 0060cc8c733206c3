"
Objects keep their contents, identity and hash through collections.
"
Class {
	#name : 'CollectorTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Memory',
	#package : 'Conformance-Memory'
}

{ #category : 'fixtures' }
CollectorTest >> old: anObject [
	"Pinning moves an object to old space."

	anObject pinned: true; pinned: false.
	^ anObject
]

{ #category : 'fixtures' }
CollectorTest >> assertSurvives: store read: read in: holder [
	"The young object is reachable only through the old holder."

	self atMost: 1.
	self old: holder.
	self heat: [ store value: holder value: 0 ].
	self scavenge.
	store value: holder value: (Array with: 'young' copy).
	self scavenge.
	300 timesRepeat: [ Array new: 3 ].
	self scavenge.
	self assert: (read value: holder) equals: #( 'young' )
]

{ #category : 'fixtures' }
CollectorTest >> treeOfDepth: depth [

	^ depth = 0 ifTrue: [ 1 ] ifFalse: [ ProbeFixed first: (self treeOfDepth: depth - 1) second: (self treeOfDepth: depth - 1) ]
]

{ #category : 'fixtures' }
CollectorTest >> leavesOf: tree [

	^ tree isInteger ifTrue: [ tree ] ifFalse: [ (self leavesOf: tree first) + (self leavesOf: tree second) ]
]

{ #category : 'fixtures' }
CollectorTest >> holdAtDepth: n [

	| mine |
	n = 0 ifTrue: [ self scavenge; collect. ^ 0 ].
	mine := Array with: n.
	^ (self holdAtDepth: n - 1) + mine first
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfVariableStore [

	self assertSurvives: [ :holder :value | holder first: value ] read: [ :holder | holder first ] in: ProbeFixed new
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfElementStore [

	self assertSurvives: [ :holder :value | holder at: 2 put: value ] read: [ :holder | holder at: 2 ] in: (ProbePointers new: 2)
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfArrayStore [

	| array |
	array := Array new: 2.
	self primitive: 184 on: array with: true.
	self assertSurvives: [ :holder :value | array at: 2 put: value ] read: [ :holder | array at: 2 ] in: Probe new
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfLargeArrays [

	#( 1 40000 70000 ) do: [ :index |
		self assertSurvives: [ :holder :value | holder at: index put: value ] read: [ :holder | holder at: index ] in: (ProbePointers new: 70000) ]
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfSlotStore [

	self assertSurvives: [ :holder :value | holder slotAt: 1 put: value ] read: [ :holder | holder first ] in: ProbeFixed new
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfBulkCopy [

	self
		assertSurvives: [ :holder :value | holder from: 4000 to: 4001 copy: { 1. value } at: 1 ]
		read: [ :holder | holder at: 4001 ]
		in: (ProbePointers new: 5000)
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfStateCopy [

	self
		assertSurvives: [ :holder :value | holder takeStateOf: (ProbeFixed first: value second: 0) ]
		read: [ :holder | holder first ]
		in: ProbeFixed new
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfSharedVariables [

	| shared |
	self atMost: 1.
	self collect.
	self assertSurvives: [ :holder :value | shared := value ] read: [ :holder | shared ] in: Probe new
]

{ #category : 'tests' }
CollectorTest >> testBarrierOfLiteralVariableStore [

	| binding |
	binding := self cached: #binding is: [ #key -> nil ].
	self primitive: 184 on: binding with: true.
	self
		assertSurvives: [ :holder :value | self run: #[ 64 241 0 88 ] on: nil literals: { binding } arguments: { value } ]
		read: [ :holder | binding value ]
		in: Probe new
]

{ #category : 'tests' }
CollectorTest >> testCopyOfALargeArrayKeepsYoungElements [

	| large |
	self atMost: 1.
	large := ProbePointers new: 100000.
	large at: 99999 put: 'young' copy.
	large := large duplicate.
	self scavenge; scavenge.
	self assert: (large at: 99999) equals: 'young'
]

{ #category : 'tests' }
CollectorTest >> testTreesSurviveAmongGarbage [

	| kept |
	self atMost: 1.
	kept := (1 to: 8) collect: [ :each | self treeOfDepth: 7. self scavenge. self treeOfDepth: each ].
	self collect.
	self assert: (kept collect: [ :each | self leavesOf: each ]) equals: #( 2 4 8 16 32 64 128 256 )
]

{ #category : 'tests' }
CollectorTest >> testLongListNeedsNoDeepStack [

	| list count |
	self atMost: 1.
	self class hotRuns * 80 timesRepeat: [ list := ProbeFixed first: list second: nil ].
	self collect.
	count := 0.
	[ list isNil ] whileFalse: [ count := count + 1. list := list first ].
	self assert: count equals: self class hotRuns * 80
]

{ #category : 'tests' }
CollectorTest >> testDeepStackKeepsItsObjects [

	self atMost: 1.
	self assert: (self holdAtDepth: 3000) equals: 4501500
]

{ #category : 'tests' }
CollectorTest >> testHashesAndBitsSurviveCompaction [

	| all hashes |
	self atMost: 1.
	all := (1 to: 300) collect: [ :each | self old: ((ProbeBytes new: each) fill: each \\ 256) ].
	hashes := all collect: [ :each | each identityHash ].
	1 to: 300 by: 2 do: [ :index | all at: index put: nil ].
	self collect.
	2 to: 300 by: 2 do: [ :index |
		| each |
		each := all at: index.
		self assert: { each identityHash. each size. each at: index } equals: { hashes at: index. index. index \\ 256 } ]
]

{ #category : 'tests' }
CollectorTest >> testPinningAnswersThePreviousState [

	| probe |
	self atMost: 1.
	probe := ProbeFixed first: 'held' copy second: 2.
	self assert: { probe pinned. probe pinned: true. probe pinned: true } equals: #( false false true ).
	self collect.
	self assert: { probe first. probe pinned. probe pinned: false. probe pinned } equals: #( 'held' true true false ).
	self assertFailed: (self primitive: 184 on: 3 with: true).
	self assertFailed: (probe pinned: nil)
]

{ #category : 'tests' }
CollectorTest >> testAllocatePinned [

	self atMost: 20.
	self assert: (self primitive: 598 on: ProbeFixed) pinned.
	self assert: (self primitive: 599 on: ProbeBytes with: 9) pinned
]

{ #category : 'tests' }
CollectorTest >> testInstanceKeepsItsClassAlive [

	| object |
	self atMost: 1.
	object := (self newSubclassOf: ProbeChild) basicNew.
	self scavenge; collect.
	self assert: object role equals: #child
]

{ #category : 'primitives' }
CollectorTest >> signalCollectionsTo: index [

	<primitive: 'primitiveSetGCSemaphore'>
	^ self primitiveFailed
]

{ #category : 'tests' }
CollectorTest >> testACollectionSignalsItsSemaphore [

	| collected |
	self atMost: 3.
	collected := Semaphore new.
	self signalCollectionsTo: (Smalltalk registerExternalObject: collected).
	[
	self scavenge.
	self deny: (collected waitTimeoutSeconds: 10) ] ensure: [
		self signalCollectionsTo: 0.
		Smalltalk unregisterExternalObject: collected ]
]
