Class {
	#name : 'ForeignCallbackTest',
	#superclass : 'ForeignTestCase',
	#category : 'FFI-Tests',
	#package : 'FFI-Tests'
}

{ #category : 'support' }
ForeignCallbackTest >> relay [
	^ self function: 'relay_int32' takes: #( pointer int32 ) answers: #int32
]

{ #category : 'support' }
ForeignCallbackTest >> callback: aBlock [
	^ self callbackTaking: #( int32 ) answers: #int32 do: aBlock
]

{ #category : 'tests' }
ForeignCallbackTest >> testEveryTypeGoesThrough [
	self samplesDo: [ :name :type :values | | relay seen callback |
		relay := self function: 'relay_' , name takes: { #pointer. type } answers: type.
		callback := self callbackTaking: { type } answers: type do: [ :value | seen := value ].
		values do: [ :each |
			self assert: relay with: { callback. each } answers: each.
			self assert: seen equals: each ] ]
]

{ #category : 'tests' }
ForeignCallbackTest >> testSortingWhileObjectsMove [
	| bytes order |
	bytes := #[ 5 200 3 9 1 ] copy.
	order := self callbackTaking: #( pointer pointer ) answers: #int32 do: [ :left :right |
		Smalltalk garbageCollect.
		(left readBytes: 1) first - (right readBytes: 1) first ].
	(self system: 'qsort' takes: #( pointer uint64 uint64 pointer ) answers: #void) call: { bytes. 5. 1. order }.
	self assert: bytes equals: #[ 1 3 5 9 200 ]
]

{ #category : 'tests' }
ForeignCallbackTest >> testNestingOnOneThread [
	| relay callback |
	relay := self relay.
	{ [ :n | relay call: { callback. n } ]. [ :n | relay call: { callback. n } on: worker ] } do: [ :recur |
		callback := self callback: [ :n | n = 0 ifTrue: [ 0 ] ifFalse: [ n + (recur value: n - 1) ] ].
		self assert: (recur value: 40) equals: 820 ]
]

{ #category : 'tests' }
ForeignCallbackTest >> testCallbacksFromUnknownThreads [
	self assert: ((self function: 'sum_on_threads' takes: #( pointer int32 ) answers: #int64)
		call: { self callback: [ :n | n * 2 ]. 25 } on: worker) equals: 4 * 650
]

{ #category : 'tests' }
ForeignCallbackTest >> testOuterCallbackWaitsForTheInnerOne [
	| entered order done |
	entered := Semaphore new.
	done := Semaphore new.
	order := OrderedCollection new.
	[ order add: (self relay call: { self callback: [ :n | entered signal. (Delay forMilliseconds: 20) wait. n ]. 2 }).
		done signal ] forkAt: Processor activePriority - 1.
	order add: (self relay call: { self callback: [ :n | entered wait. n ]. 1 }).
	done wait.
	self assert: order asSortedCollection asArray equals: #( 1 2 )
]

{ #category : 'tests' }
ForeignCallbackTest >> testTerminatedCallbackAnswersZero [
	self assert: self relay with: { self callback: [ :n | Processor terminateActive ]. 7 } answers: 0
]

{ #category : 'tests' }
ForeignCallbackTest >> testCallbackMayReleaseItself [
	| callback |
	callback := self callback: [ :n | callback release. n + 1 ].
	self assert: self relay with: { callback. 7 } answers: 8
]

{ #category : 'tests' }
ForeignCallbackTest >> testCallerIsRedefinedUnderTheCall [
	| relay callback sum |
	relay := self relay.
	callback := self callback: [ :n |
		n = 150 ifTrue: [ self class compile: 'step ^ 2' ].
		n ].
	self class compile: 'step ^ 1'.
	sum := 0.
	1 to: 200 do: [ :i | sum := sum + (relay call: { callback. i }) + self step ].
	self assert: sum equals: 20100 + 149 + (51 * 2)
]
