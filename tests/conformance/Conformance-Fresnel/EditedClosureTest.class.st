"
Closures and temp vectors are objects that a program may edit or lock, even in the method that has
just made them. The tests that name a slot of a FullBlockClosure do nothing in a V3 image.
"
Class {
	#name : 'EditedClosureTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'runner',
		'kept'
	],
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'running' }
EditedClosureTest >> setUp [

	super setUp.
	runner := self class >> #evaluate:
]

{ #category : 'fixtures' }
EditedClosureTest >> evaluate: aBlock [

	^ aBlock value
]

{ #category : 'fixtures' }
EditedClosureTest >> unseen: aBlock [
	"Through a call that no compiler inlines."

	^ self send: self arguments: { aBlock } method: runner
]

{ #category : 'fixtures' }
EditedClosureTest >> hasFullClosures [

	^ [ self ] class == FullBlockClosure
]

{ #category : 'fixtures' }
EditedClosureTest >> both: aBlock [
	"Its answers on both sides of a branch."

	^ self heat: [ { aBlock value: true. aBlock value: false } ]
]

{ #category : 'fixtures' }
EditedClosureTest >> outcomeOf: aBlock [

	^ aBlock on: Error do: [ :error | error class ]
]

{ #category : 'fixtures' }
EditedClosureTest >> counter [

	| count |
	count := 0.
	^ [ count := count + 1 ]
]

{ #category : 'fixtures' }
EditedClosureTest >> leaveAfter: anEdit [

	| block |
	block := [ anEdit value: block. ^ #left ].
	block value.
	^ #stayed
]

{ #category : 'fixtures' }
EditedClosureTest >> leaveNestedAfter: anEdit [

	| outer |
	outer := [ [ anEdit value: outer. ^ #left ] value ].
	outer value.
	^ #stayed
]

{ #category : 'fixtures' }
EditedClosureTest >> around: aBlock [
	"Gives aBlock an edit that makes this the home of a closure."

	| home |
	home := thisContext.
	^ { aBlock value: [ :closure | closure instVarAt: 1 put: home ] }
]

{ #category : 'tests - closures' }
EditedClosureTest >> testReceiverIsWritten [

	self hasFullClosures ifFalse: [ ^ self ].
	self assert: (self heat: [ | block | block := [ self ]. block instVarNamed: 'receiver' put: 2. block value ]) equals: 2
]

{ #category : 'tests - closures' }
EditedClosureTest >> testReceiverIsWrittenOnOnePath [

	self hasFullClosures ifFalse: [ ^ self ].
	self
		assert: (self both: [ :c | | block | block := [ self ]. kept := block. c ifTrue: [ kept instVarAt: 4 put: 2 ]. block value ])
		equals: { 2. self }
]

{ #category : 'tests - closures' }
EditedClosureTest >> testCopiedValueIsWritten [

	self assert: (self heat: [ :n | | block | block := [ n + 1 ]. block at: 1 put: 5. block value ] on: 1 thenOn: 1) equals: 6
]

{ #category : 'tests - closures' }
EditedClosureTest >> testCopiedValueIsWrittenInEachTurn [

	self
		assert: (self heat: [ :n | | block sum | block := [ n ]. sum := 0. 1 to: 3 do: [ :k | sum := sum + block value. block at: 1 put: k ]. sum ] on: 10 thenOn: 10)
		equals: 13
]

{ #category : 'tests - closures' }
EditedClosureTest >> testCodeIsWritten [

	self hasFullClosures ifFalse: [ ^ self ].
	self assert: (self heat: [ | block | block := [ self. 1 ]. block instVarAt: 2 put: [ self. 2 ] compiledBlock. block value ]) equals: 2
]

{ #category : 'tests - closures' }
EditedClosureTest >> testWholeStateIsCopied [

	self assert: (self heat: [ :n | | block | block := [ n + 1 ]. block copyFrom: [ n + 2 ]. block value ] on: 1 thenOn: 1) equals: 3
]

{ #category : 'tests - closures' }
EditedClosureTest >> testArgumentCountOfANewClosureIsWritten [

	self hasFullClosures ifFalse: [ ^ self ].
	self
		assert: (self outcomeOf: [ self heat: [ :count | | block | block := [ self ]. block instVarAt: 3 put: count. block value ] on: 0 thenOn: 1 ])
		equals: ArgumentsCountMismatch
]

{ #category : 'tests - closures' }
EditedClosureTest >> testArgumentCountOfAFamiliarClosureIsWritten [

	| block runs |
	self hasFullClosures ifFalse: [ ^ self ].
	block := [ self ].
	runs := [ :each | 1 to: 3 do: [ :k | each value ] ].
	self heat: [ self unseen: [ runs value: block ] ].
	block instVarAt: 3 put: 1.
	self assert: (self outcomeOf: [ runs value: block ]) equals: ArgumentsCountMismatch
]

{ #category : 'tests - closures' }
EditedClosureTest >> testClosureBecomesAnother [

	self assert: (self both: [ :c | | block | block := [ self. 1 ]. c ifTrue: [ block becomeForward: [ self. 2 ] ]. block value ]) equals: #( 2 1 )
]

{ #category : 'tests - closures' }
EditedClosureTest >> testReadOnlyClosureRunsAndRefusesAWrite [

	self atMost: 300.
	self
		assert: ([ :n | | block | block := [ n + 1 ]. block beReadOnlyObject. { self outcomeOf: [ block at: 1 put: 5 ]. block value } ] value: 1)
		equals: { ModificationForbidden. 2 }
]

{ #category : 'tests - closures' }
EditedClosureTest >> testRunningBlockKeepsItsReceiver [

	| block |
	self hasFullClosures ifFalse: [ ^ self ].
	block := [ :me | me instVarAt: 4 put: 2. { self. thisContext receiver } ].
	self assert: (self heat: [ block instVarAt: 4 put: self. block value: block ]) equals: { self. self }
]

{ #category : 'tests - closures' }
EditedClosureTest >> testRunningBlockShowsItsReceiverToACallee [

	| block |
	self hasFullClosures ifFalse: [ ^ self ].
	block := [ :me | me instVarAt: 4 put: 2. self receiverOfSender ].
	self assert: (self heat: [ block instVarAt: 4 put: self. block perform: #valueWithArguments: with: { block } ]) identicalTo: self
]

{ #category : 'tests - closures' }
EditedClosureTest >> receiverOfSender [

	^ thisContext sender receiver
]

{ #category : 'tests - returns' }
EditedClosureTest >> testBlockReturnsToTheHomeThatItWasGiven [

	self hasFullClosures ifFalse: [ ^ self ].
	self assert: (self heat: [ self around: [ :edit | self leaveAfter: [ :closure | kept := closure ] ] ]) equals: #( left ).
	self assert: (self heat: [ self around: [ :edit | self leaveAfter: edit ] ]) equals: #left
]

{ #category : 'tests - returns' }
EditedClosureTest >> testNestedBlockReturnsToTheHomeThatItsOuterBlockWasGiven [

	self hasFullClosures ifFalse: [ ^ self ].
	self assert: (self heat: [ self around: [ :edit | self leaveNestedAfter: edit ] ]) equals: #left
]

{ #category : 'tests - temp vectors' }
EditedClosureTest >> testReadOnlyVectorRefusesAStore [

	| counter |
	counter := self counter.
	self heat: counter.
	(counter at: 1) beReadOnlyObject.
	self assert: (self heat: [ self outcomeOf: counter ]) equals: ModificationForbidden.
	(counter at: 1) beWritableObject.
	self assert: counter value equals: self class hotRuns + 1
]

{ #category : 'tests - temp vectors' }
EditedClosureTest >> testNewVectorIsMadeReadOnly [

	self
		assert: (self both: [ :c | | counter | counter := self counter. counter value. c ifTrue: [ (counter at: 1) beReadOnlyObject ]. self outcomeOf: counter ])
		equals: { ModificationForbidden. 2 }
]

{ #category : 'tests - temp vectors' }
EditedClosureTest >> testVectorIsLockedInTheMiddleOfALoop [

	| counter block |
	block := [ :last |
		counter := self counter.
		self outcomeOf: [ 1 to: 5 do: [ :k | counter value = last ifTrue: [ (counter at: 1) beReadOnlyObject ] ] ].
		(counter at: 1) first ].
	self assert: (self heat: block on: 5 thenOn: 2) equals: 2
]

{ #category : 'tests - temp vectors' }
EditedClosureTest >> testVectorIsWrittenAsAnArray [

	self assert: (self heat: [ | counter | counter := self counter. counter value. (counter at: 1) at: 1 put: 10. counter value ]) equals: 11
]

{ #category : 'tests - temp vectors' }
EditedClosureTest >> testVectorIsReplaced [

	self
		assert: (self heat: [ | counter old | counter := self counter. old := counter at: 1. counter at: 1 put: { 10 }. { counter value. old first } ])
		equals: #( 11 0 )
]

{ #category : 'tests - temp vectors' }
EditedClosureTest >> testVectorBecomesAnother [

	self
		assert: (self both: [ :c | | counter | counter := self counter. counter value. c ifTrue: [ (counter at: 1) becomeForward: { 10 } ]. counter value ])
		equals: #( 11 2 )
]

{ #category : 'tests - contexts' }
EditedClosureTest >> testTwoClosuresOfOneActivationShareTheirContext [

	self
		assert: (self both: [ :c | | first second | first := [ self ]. c ifTrue: [ kept := first ]. second := [ self ]. first outerContext == second outerContext ])
		equals: #( true true )
]

{ #category : 'tests - contexts' }
EditedClosureTest >> testEachActivationHasItsOwnContext [

	self deny: (self heat: [ self counter outerContext == self counter outerContext ])
]
