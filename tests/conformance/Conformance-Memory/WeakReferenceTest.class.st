"
Weak slots and ephemerons.
"
Class {
	#name : 'WeakReferenceTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Memory',
	#package : 'Conformance-Memory'
}

{ #category : 'fixtures' }
WeakReferenceTest >> settle [
	"Collect, and let the finalisation process mourn."

	self atMost: 1; collect.
	(Delay forMilliseconds: 1) wait
]

{ #category : 'fixtures' }
WeakReferenceTest >> weakOnGarbage [

	^ (ProbeWeak new: 1) at: 1 put: Object new; yourself
]

{ #category : 'fixtures' }
WeakReferenceTest >> ephemeronOnGarbage [

	| key |
	key := Array with: 'key' copy.
	^ ProbeEphemeron key: key value: { key }
]

{ #category : 'fixtures' }
WeakReferenceTest >> chainOf: count from: firstKey [
	"Each value is the key of the next. They are listed last first, the worst order for a naive collector."

	| key |
	key := firstKey.
	^ ((1 to: count) collect: [ :each | ProbeEphemeron key: key value: (key := Object new) ]) reversed
]

{ #category : 'tests' }
WeakReferenceTest >> testWeakSlotIsCleared [

	| weak |
	weak := self weakOnGarbage.
	self settle.
	self assert: (weak at: 1) equals: nil
]

{ #category : 'tests' }
WeakReferenceTest >> testOldWeakArrayLosesAYoungObject [

	| weak |
	weak := ProbeWeak new: 1.
	weak pinned: true.
	[ weak at: 1 put: Object new. nil ] value.
	self scavenge; settle.
	self assert: (weak at: 1) equals: nil
]

{ #category : 'tests' }
WeakReferenceTest >> testWeakSlotFollowsALiveObject [

	| weak kept |
	kept := Object new.
	weak := ProbeWeak new: 3.
	weak at: 1 put: kept; at: 2 put: 3; at: 3 put: 1.5.
	self scavenge; settle.
	self assert: { weak at: 1. weak at: 2. weak at: 3 } equals: { kept. 3. 1.5 }
]

{ #category : 'tests' }
WeakReferenceTest >> testNamedSlotsOfAWeakObjectAreStrong [

	| weak |
	weak := self weakOnGarbage.
	weak first: 'strong' copy.
	self scavenge; settle.
	self assert: weak first equals: 'strong'
]

{ #category : 'tests' }
WeakReferenceTest >> testTemporaryOfAHotMethodIsStrong [

	| block |
	block := [ :collect |
		| kept weak |
		kept := Object new.
		weak := ProbeWeak new: 1.
		weak at: 1 put: kept.
		collect ifTrue: [ self collect ].
		(weak at: 1) notNil ].
	self assert: (self heat: block on: false thenOn: true)
]

{ #category : 'tests' }
WeakReferenceTest >> testHotCodeDoesNotKeepItsLastReceiverAlive [

	| weak |
	weak := ProbeWeak new: 1.
	[ :probe | weak at: 1 put: probe. self heat: [ probe sum ] ] value: (ProbeFixed first: 1 second: 2).
	self settle.
	self assert: (weak at: 1) equals: nil
]

{ #category : 'tests' }
WeakReferenceTest >> testEphemeronWithALiveKeyKeepsItsValue [

	| key ephemeron |
	key := Object new.
	ephemeron := ProbeEphemeron key: key value: 'value' copy.
	self scavenge; settle.
	self assert: { ephemeron timesMourned. ephemeron key. ephemeron value } equals: { 0. key. 'value' }
]

{ #category : 'tests' }
WeakReferenceTest >> testEphemeronFiresOnceThoughItsValueHoldsItsKey [

	| ephemeron |
	ephemeron := self ephemeronOnGarbage.
	self settle.
	self assert: ephemeron timesMourned equals: 1.
	self settle.
	self assert: ephemeron timesMourned equals: 1.
	self assert: ephemeron key equals: #( 'key' ).
	self assert: ephemeron value first identicalTo: ephemeron key
]

{ #category : 'tests' }
WeakReferenceTest >> testFiredKeyStaysInWeakSlots [

	| ephemeron weak |
	ephemeron := self ephemeronOnGarbage.
	weak := ProbeWeak new: 1.
	weak at: 1 put: ephemeron key.
	self settle.
	self assert: (weak at: 1) identicalTo: ephemeron key
]

{ #category : 'tests' }
WeakReferenceTest >> testImmediateKeyNeverFires [

	| ephemeron |
	ephemeron := ProbeEphemeron key: 3 value: nil.
	self settle.
	self assert: ephemeron timesMourned equals: 0
]

{ #category : 'tests' }
WeakReferenceTest >> testChainFromALiveKeyDoesNotFire [

	| key chain |
	key := Object new.
	chain := self chainOf: 200 from: key.
	self scavenge; settle.
	self assert: (chain allSatisfy: [ :each | each timesMourned = 0 ]).
	self assert: chain last key identicalTo: key
]

{ #category : 'tests' }
WeakReferenceTest >> testChainFromADeadKeyFiresOnceEach [

	| chain |
	chain := self chainOf: 200 from: Object new.
	self settle; settle.
	self assert: (chain allSatisfy: [ :each | each timesMourned = 1 ])
]

{ #category : 'tests' }
WeakReferenceTest >> testEmptyMournerQueueFailsWithACode [

	self settle.
	self assert: (self primitive: 172 on: nil) equals: #'not found'
]
