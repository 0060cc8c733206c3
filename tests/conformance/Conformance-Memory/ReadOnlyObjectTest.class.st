"
Every way of storing into an object respects its read-only bit.
"
Class {
	#name : 'ReadOnlyObjectTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Memory',
	#package : 'Conformance-Memory'
}

{ #category : 'fixtures' }
ReadOnlyObjectTest >> locked: aProbe [

	aProbe locked: true.
	^ aProbe
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testSettingAnswersThePreviousState [

	| probe |
	probe := ProbeFixed new.
	self assert: { probe locked. probe locked: true. probe locked. probe locked: false. probe locked } equals: #( false false true true false )
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testImmediatesAndLiteralsAreReadOnly [

	self assert: (self primitive: 163 on: 3).
	self assert: (self primitive: 163 on: #( 1 2 )).
	self assert: (self primitive: 163 on: 'text')
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testObjectsThatTheVMWritesAreRefused [

	{ thisContext. Semaphore new. Processor. Processor activeProcess. ProbeWeak new: 1 } do: [ :each |
		self assertFailed: (self primitive: 164 on: each with: true) ]
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testElementStores [

	self atMost: 400.
	{ ProbePointers. ProbeMixed. ProbeBytes. ProbeShorts. ProbeWords. ProbeLongs } do: [ :class |
		| probe before |
		probe := self locked: (class new: 2).
		before := probe at: 1.
		self assert: (probe at: 1 put: 1) equals: #'no modification'.
		self assert: (probe from: 1 to: 1 copy: (class new: 1) at: 1) equals: #'no modification'.
		self assert: (probe at: 1) equals: before ]
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testOtherStoringPrimitives [

	| words |
	words := self locked: (ProbeWords new: 2).
	self assert: (words characterAt: 1 put: $a) equals: #'no modification'.
	self assert: (words int16At: 1 put: 1) equals: #'no modification'.
	self assert: (words int32At: 1 put: 1) equals: #'no modification'.
	self assert: (words at: 1) equals: 0
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testSlotAndClassChanges [

	| probe |
	probe := self locked: (ProbeFixed first: 1 second: 2).
	self assert: (probe slotAt: 1 put: 5) equals: #'no modification'.
	self assert: (probe takeClassOf: ProbeSwapped new) equals: #'no modification'.
	self assert: probe sum equals: 3
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testFillsAndTypedStores [

	self assertFailed: (self primitive: 616 on: (self locked: (ProbeBytes new: 1)) withAll: #( 0 1 )).
	self assertFailed: ((self locked: (ProbeWords new: 2)) fill: 1).
	self assertFailed: ((self locked: ProbeFixed new) takeStateOf: ProbeFixed new)
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testLiteralArrayAndString [

	self atMost: 300.
	self should: [ #( 1 2 ) at: 1 put: 3 ] raise: ModificationForbidden.
	self should: [ 'text' at: 1 put: $n ] raise: ModificationForbidden
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testVariableStoreSignals [

	| probe |
	probe := self locked: (ProbeFixed first: 1 second: 2).
	self should: [ probe first: 5 ] raise: ModificationForbidden.
	self assert: probe first equals: 1
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testRefusedStoreGoesOnWithTheRightStack [

	| refusals probe |
	refusals := OrderedCollection new.
	ProbeRefuser refusals: refusals.
	probe := self locked: ProbeRefuser new.
	self assert: (probe storeBoth: #value) equals: 10.
	self assert: refusals holds: #( #value 1 3 2 ).
	self assert: probe first equals: nil
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testLiteralVariableStore [

	| binding |
	binding := self cached: #binding is: [ (#key -> 0) beReadOnlyObject; yourself ].
	self should: [ self run: #[ 81 241 0 88 ] literals: { binding } ] raise: ModificationForbidden.
	self assert: binding value equals: 0
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testHotStoreMeetsAReadOnlyObject [

	| probe |
	probe := ProbeFixed new.
	self should: [ self heat: [ :each | each second: 1 ] on: probe thenOn: (self locked: ProbeFixed new) ] raise: ModificationForbidden.
	self should: [ self heat: [ :each | each at: 1 put: 1 ] on: (Array new: 1) thenOn: #( 0 ) ] raise: ModificationForbidden
]

{ #category : 'tests' }
ReadOnlyObjectTest >> testWritableAgain [

	| probe |
	probe := self locked: ProbeFixed new.
	probe locked: false; first: 1.
	self assert: probe first equals: 1
]
