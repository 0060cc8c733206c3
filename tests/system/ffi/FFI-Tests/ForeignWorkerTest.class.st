Class {
	#name : 'ForeignWorkerTest',
	#superclass : 'ForeignTestCase',
	#category : 'FFI-Tests',
	#package : 'FFI-Tests'
}

{ #category : 'support' }
ForeignWorkerTest >> awaitGate [
	^ (self function: 'await_gate' takes: #( ) answers: #int32) call: #( ) on: worker
]

{ #category : 'support' }
ForeignWorkerTest >> openGate: value [
	(self function: 'open_gate' takes: #( int32 ) answers: #void) call: { value }
]

{ #category : 'tests' }
ForeignWorkerTest >> testWorkerKeepsItsOwnThread [
	| identity |
	identity := self function: 'thread_identity' takes: #( ) answers: #uint64.
	self assert: (identity call: #( ) on: worker) equals: (identity call: #( ) on: worker).
	self deny: (identity call: #( ) on: worker) equals: (identity call: #( ))
]

{ #category : 'tests' }
ForeignWorkerTest >> testOtherProcessesRunDuringACall [
	[ Smalltalk garbageCollect. self openGate: 5 ] forkAt: Processor activePriority - 1.
	self assert: self awaitGate equals: 5
]

{ #category : 'tests' }
ForeignWorkerTest >> testWorkerOutlivesATerminatedCaller [
	([ self awaitGate ] forkAt: Processor activePriority + 1) terminate.
	self openGate: 1.
	self assert: ((self function: 'same_int32' takes: #( int32 ) answers: #int32) call: #( 9 ) on: worker) equals: 9
]

{ #category : 'tests' }
ForeignWorkerTest >> testReleasedWorkerFinishesItsCall [
	[ worker release. self openGate: 6 ] forkAt: Processor activePriority - 1.
	self assert: self awaitGate equals: 6
]

{ #category : 'tests' }
ForeignWorkerTest >> testProcessesShareAWorker [
	| same sums |
	same := self function: 'same_int32' takes: #( int32 ) answers: #int32.
	sums := SharedQueue new.
	1 to: 4 do: [ :factor |
		[ sums nextPut: ((1 to: 20) inject: 0 into: [ :sum :i | sum + (same call: { i * factor } on: worker) ]) ] fork ].
	self assert: ((1 to: 4) collect: [ :each | sums next ]) asSortedCollection asArray equals: #( 210 420 630 840 )
]
