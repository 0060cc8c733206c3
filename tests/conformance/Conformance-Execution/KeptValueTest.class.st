"
Values that an optimiser may keep through a loop or a call, while other code changes them.
"
Class {
	#name : 'KeptValueTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'items',
		'gate',
		'count'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
KeptValueTest >> while: aLoop preemptBy: aWriter [
	"Answers what the loop read in its last turn, which came after the writer."

	self atMost: 3.
	gate := ByteArray with: 1.
	self heat: aLoop.
	gate at: 1 put: 0.
	[ (Delay forMilliseconds: 2) wait.
	  aWriter value.
	  gate at: 1 put: 1 ] forkAt: self higher.
	^ aLoop value
]

{ #category : 'fixtures' }
KeptValueTest >> firstItem [

	| turns seen |
	turns := 0.
	[ turns < 5 ] whileTrue: [
		turns := turns + (gate at: 1).
		seen := items at: 1 ].
	^ seen
]

{ #category : 'fixtures' }
KeptValueTest >> twiceFirstItem [

	| turns seen |
	turns := 0.
	[ turns < 5 ] whileTrue: [
		turns := turns + (gate at: 1).
		seen := (items at: 1) * 2.0 ].
	^ seen
]

{ #category : 'fixtures' }
KeptValueTest >> countInto: aProbe [

	| turns |
	turns := 0.
	[ turns < 5 ] whileTrue: [
		aProbe first: turns.
		turns := turns + (gate at: 1) ].
	^ aProbe first
]

{ #category : 'fixtures' }
KeptValueTest >> turnsUntilEmpty: aWeakArray atMost: limit [

	| turns |
	turns := 0.
	[ (aWeakArray at: 1) notNil & (turns < limit) ] whileTrue: [ turns := turns + (gate at: 1) ].
	^ turns
]

{ #category : 'fixtures' }
KeptValueTest >> walk: depth [
	"Its last call replaces the array that all the others have been using."

	depth = 0 ifTrue: [ ^ self replaceItemsIf: (count := count - 1) = 0 ].
	1 to: depth do: [ :i |
		items at: 1 put: (items at: 1) + 1.
		self walk: depth - 1.
		items at: 1 put: (items at: 1) + 1 ]
]

{ #category : 'fixtures' }
KeptValueTest >> replaceItemsIf: condition [

	thisContext.
	condition ifTrue: [ items := { 1000 } ]
]

{ #category : 'fixtures' }
KeptValueTest >> sum: anArray from: first to: last by: step [

	| sum index |
	sum := 0.
	index := first.
	[ index <= last ] whileTrue: [
		sum := sum + (anArray at: index).
		index := index + step ].
	^ sum
]

{ #category : 'fixtures' }
KeptValueTest >> find: anObject in: anArray upTo: limit [

	1 to: limit do: [ :index | (anArray at: index) == anObject ifTrue: [ ^ index ] ].
	^ 0
]

{ #category : 'fixtures' }
KeptValueTest >> lastFrom: first to: last [

	| index |
	index := first.
	[ index <= last ] whileTrue: [ index := index + 1 ].
	^ index
]

{ #category : 'fixtures' }
KeptValueTest >> product: factor if: condition twin: isTwin show: shows [
	"Nothing reads the temporaries until it shows them."

	| product twin |
	condition ifTrue: [ product := factor * factor ].
	isTwin ifTrue: [ twin := product ].
	^ shows ifTrue: [ { product. twin. product == twin } ]
]

{ #category : 'tests' }
KeptValueTest >> testALoopSeesAnotherArrayInItsField [

	items := { 1 }.
	self assert: (self while: [ self firstItem ] preemptBy: [ items := 'text' ]) equals: $t
]

{ #category : 'tests' }
KeptValueTest >> testALoopSeesAnotherElement [

	items := { 1 }.
	self assert: (self while: [ self firstItem ] preemptBy: [ items at: 1 put: 2 ]) equals: 2
]

{ #category : 'tests' }
KeptValueTest >> testALoopSeesAFloatChangeInPlace [

	items := { 1.0e200 * 2 }.
	self
		assert: (self while: [ self twiceFirstItem ] preemptBy: [ items first basicAt: 1 put: 16r7FF00000; basicAt: 2 put: 0 ])
		equals: Float infinity
]

{ #category : 'tests' }
KeptValueTest >> testALoopSeesItsTargetBecomeReadOnly [

	| probe |
	probe := ProbeFixed new.
	self should: [ self while: [ self countInto: probe ] preemptBy: [ probe beReadOnlyObject ] ] raise: ModificationForbidden
]

{ #category : 'tests' }
KeptValueTest >> testALoopDoesNotKeepWhatAWeakSlotHolds [

	| weak |
	weak := WeakArray new: 1.
	items := Object new.
	weak at: 1 put: items.
	self
		assert: (self
			while: [ self turnsUntilEmpty: weak atMost: 5 ]
			preemptBy: [ items := nil. self collect; collectAfterYielding: weak ]) <= 1.
	self assert: (weak at: 1) isNil
]

{ #category : 'fixtures' }
KeptValueTest >> collectAfterYielding: aWeakArray [
	"The loop may have been stopped with the object on its stack. It turns on while this waits."

	1 to: 200 do: [ :each |
		(aWeakArray at: 1) ifNil: [ ^ self ].
		(Delay forMilliseconds: 1) wait.
		self collect ]
]

{ #category : 'fixtures' }
KeptValueTest >> sizesDroppingAt: turn watch: aWeakArray [

	| sum |
	sum := 0.
	1 to: 20 do: [ :each |
		sum := sum + items size + items size.
		self dropItemsIf: each = turn watch: aWeakArray ].
	^ sum
]

{ #category : 'fixtures' }
KeptValueTest >> dropItemsIf: condition watch: aWeakArray [

	thisContext.
	condition ifFalse: [ ^ self ].
	items := #( 1 ).
	self collect.
	gate := aWeakArray at: 1
]

{ #category : 'tests' }
KeptValueTest >> testACallerDoesNotKeepWhatItsCalleeDropped [

	| weak |
	weak := WeakArray new: 1.
	items := Array new: 3.
	weak at: 1 put: items.
	self heat: [ self sizesDroppingAt: 0 watch: weak ].
	gate := #unset.
	self assert: (self sizesDroppingAt: 5 watch: weak) equals: 60.
	self assert: gate isNil
]

{ #category : 'tests' }
KeptValueTest >> testARecursionSeesWhatItsCalleeReplaced [

	self heat: [ items := { 0 }. count := -1. self walk: 3 ].
	self assert: items first equals: 30.
	items := { 0 }.
	count := 6.
	self walk: 3.
	self assert: items first equals: 1003
]

{ #category : 'tests' }
KeptValueTest >> testACounterStaysWithinItsArray [

	| array |
	array := #( 1 2 3 4 5 6 ).
	self heat: [ self sum: array from: 1 to: 6 by: 1 ].
	self should: [ self sum: array from: 1 to: 7 by: 1 ] raise: Error.
	self heat: [ self sum: array from: 1 to: 6 by: 1 ].
	self should: [ self sum: array from: 0 to: 6 by: 1 ] raise: Error.
	self heat: [ self sum: array from: 1 to: 6 by: 1 ].
	self should: [ self sum: array from: 3 to: 6 by: -1 ] raise: Error.
	self assert: (self sum: array from: 1 to: 7 by: 4) equals: 6
]

{ #category : 'tests' }
KeptValueTest >> testALoopMayEndLongBeforeItsLimit [

	self assert: (self heat: [ :limit | self find: 5 in: #( 1 2 3 4 5 ) upTo: limit ] on: 5 thenOn: SmallInteger maxVal) equals: 5
]

{ #category : 'tests' }
KeptValueTest >> testACounterOverflowsAtItsLimit [

	self heat: [ self lastFrom: 1 to: 6 ].
	self assert: (self lastFrom: SmallInteger maxVal - 5 to: SmallInteger maxVal) isInteger: SmallInteger maxVal + 1
]

{ #category : 'tests' }
KeptValueTest >> testIndicesAroundTheLargestCountOfAHeader [

	| find |
	find := [ :array :index | [ array at: index ] on: Error do: [ #beyond ] ].
	self heat: [ find value: #( 1 2 ) value: 2 ].
	#( 254 255 256 300 ) do: [ :size |
		| array |
		array := (1 to: size) asArray.
		self assert: ({ 0. 1. size. size + 1 } collect: [ :each | find value: array value: each ]) equals: { #beyond. 1. size. #beyond } ]
]

{ #category : 'tests' }
KeptValueTest >> testAFloatThatWasNeverReadIsStillThere [

	| heat |
	heat := [ self heat: [ #( true false ) do: [ :each | self product: 1.5 if: each twin: each not show: false; product: 1.5 if: each twin: each show: false ] ] ].
	heat value.
	self assert: (self product: 1.5 if: false twin: false show: true) equals: #( nil nil true ).
	heat value.
	self assert: (self product: 1.0e100 if: true twin: true show: true) equals: { 1.0e100 squared. 1.0e100 squared. true }
]

{ #category : 'tests' }
KeptValueTest >> testAMethodsHeaderIsReadAgainAndShowsNothingOfItsRunning [

	| method header around |
	method := MethodAssembler answering: 7 arguments: 0.
	header := method objectAt: 1.
	around := [ :action | | before | before := method objectAt: 1. action value. { before. method objectAt: 1 } ].
	self heat: [ around value: [ 3 ] ].
	self assert: (around value: [ self send: nil arguments: #(  ) method: method ]) equals: { header. header }.
	self assert: (around value: [ method objectAt: 1 put: (header bitXor: 1 << 17) ]) equals: { header. header bitXor: 1 << 17 }
]
