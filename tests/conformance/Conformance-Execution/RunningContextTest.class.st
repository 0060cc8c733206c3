"
Reading and editing frames while they run, as the debugger and the exception system do.
"
Class {
	#name : 'RunningContextTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'saved',
		'count'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
RunningContextTest >> ownContext [

	^ thisContext
]

{ #category : 'fixtures' }
RunningContextTest >> senderContext [

	^ thisContext sender
]

{ #category : 'fixtures' }
RunningContextTest >> senderTemporary: index [

	^ thisContext sender tempAt: index
]

{ #category : 'fixtures' }
RunningContextTest >> senderTemporary: index put: value [

	thisContext sender tempAt: index put: value
]

{ #category : 'fixtures' }
RunningContextTest >> senderPc [

	^ thisContext sender pc
]

{ #category : 'fixtures' }
RunningContextTest >> senderStack [

	| context |
	context := thisContext sender.
	^ (1 to: context size) collect: [ :index | context at: index ]
]

{ #category : 'fixtures' }
RunningContextTest >> stackWith: argument [

	| local |
	local := argument + 1.
	^ { 30. 40. self senderStack } last
]

{ #category : 'fixtures' }
RunningContextTest >> replaceSendersOperand [

	| context |
	context := thisContext sender.
	context at: context size put: 100.
	^ 1
]

{ #category : 'fixtures' }
RunningContextTest >> selectors: n [

	| context |
	context := thisContext.
	^ (1 to: n) collect: [ :each | (context := context sender) selector ]
]

{ #category : 'fixtures' }
RunningContextTest >> outer [

	^ self middle
]

{ #category : 'fixtures' }
RunningContextTest >> middle [

	^ self selectors: 3
]

{ #category : 'fixtures' }
RunningContextTest >> skipSender [

	thisContext swapSender: thisContext sender sender.
	^ #skipped
]

{ #category : 'fixtures' }
RunningContextTest >> callSkipSender [

	self skipSender.
	^ #returned
]

{ #category : 'fixtures' }
RunningContextTest >> makeSenderReturn: value [

	thisContext sender return: value
]

{ #category : 'fixtures' }
RunningContextTest >> returnedEarly [

	self makeSenderReturn: #early.
	^ #late
]

{ #category : 'fixtures' }
RunningContextTest >> restartUntilThird [

	| local |
	local ifNotNil: [ ^ #notCleared ].
	local := 1.
	(count := count + 1) < 3 ifTrue: [ thisContext restart ].
	^ count
]

{ #category : 'fixtures' }
RunningContextTest >> rememberSenderPc [

	saved := thisContext sender pc
]

{ #category : 'fixtures' }
RunningContextTest >> rewindSender [

	thisContext sender pc: saved
]

{ #category : 'fixtures' }
RunningContextTest >> loopByPc [

	| turns |
	turns := 0.
	self rememberSenderPc.
	turns := turns + 1.
	turns < 3 ifTrue: [ self rewindSender ].
	^ turns
]

{ #category : 'fixtures' }
RunningContextTest >> swapSendersReceiverFor: anObject [

	thisContext sender instVarAt: 6 put: anObject
]

{ #category : 'fixtures' }
RunningContextTest >> selfAfterSwap [

	self swapSendersReceiverFor: 42.
	^ self
]

{ #category : 'fixtures' }
RunningContextTest >> cutTo: aContext [

	saved := thisContext sender.
	thisContext terminateTo: aContext.
	^ #cut
]

{ #category : 'fixtures' }
RunningContextTest >> callCutTo: aContext [

	self cutTo: aContext.
	^ #returned
]

{ #category : 'fixtures' }
RunningContextTest >> descend: n then: aBlock [

	^ n = 0 ifTrue: [ aBlock value ] ifFalse: [ (self descend: n - 1 then: aBlock) + 1 ]
]

{ #category : 'fixtures' }
RunningContextTest >> add: a to: b [

	^ a + b
]

{ #category : 'fixtures' }
RunningContextTest >> runContext: aContext [
	"Return into aContext, which returns to my sender. It must expect no value, so it gets a send to finish."

	aContext privSender: thisContext sender.
	thisContext privSender: aContext.
	^ aContext pop
]

{ #category : 'fixtures' }
RunningContextTest >> copyOfSender [

	^ thisContext sender shallowCopy
]

{ #category : 'fixtures' }
RunningContextTest >> twice: n [
	"Answers a copy of its own frame; when that copy is resumed with a number, it answers a sum."

	| local answer |
	local := n * 2.
	answer := self copyOfSender.
	^ answer isInteger ifTrue: [ answer + local ] ifFalse: [ answer ]
]

{ #category : 'fixtures' }
RunningContextTest >> switchTo: aContext with: value [
	"Coroutine transfer: park my sender and return into aContext."

	saved := thisContext swapSender: aContext.
	^ value
]

{ #category : 'fixtures' }
RunningContextTest >> produce: unused [

	1 to: 3 do: [ :each | self switchTo: saved with: each * 10 ].
	self switchTo: saved with: nil
]

{ #category : 'tests' }
RunningContextTest >> testThisContextKeepsItsIdentity [

	self assert: thisContext identicalTo: thisContext.
	self assert: self senderContext identicalTo: thisContext
]

{ #category : 'tests' }
RunningContextTest >> testEachActivationHasItsOwnContext [

	self deny: self ownContext == self ownContext
]

{ #category : 'tests' }
RunningContextTest >> testFields [

	self assert: thisContext receiver identicalTo: self.
	self assert: thisContext method identicalTo: RunningContextTest >> #testFields.
	self assert: thisContext closure equals: nil
]

{ #category : 'tests' }
RunningContextTest >> testFieldsOfABlockContext [

	| block |
	block := [ :argument | { thisContext closure. thisContext receiver. thisContext tempAt: 1 } ].
	self assert: (block value: 5) equals: { block. self. 5 }
]

{ #category : 'tests' }
RunningContextTest >> testSlotPrimitivesSeeTheLiveFrame [

	self assert: (thisContext instVarAt: 1) identicalTo: thisContext sender.
	self assert: (self primitive: 73 on: nil withAll: { thisContext. 1 }) identicalTo: thisContext sender.
	self assert: (thisContext instVarAt: 2) isInteger
]

{ #category : 'tests' }
RunningContextTest >> testReturnedContextIsDead [

	| context |
	context := self ownContext.
	self assert: context pc equals: nil.
	self assert: context sender equals: nil.
	self assert: context selector equals: #ownContext
]

{ #category : 'tests' }
RunningContextTest >> testSenderChain [

	self assert: self outer equals: #( #middle #outer #testSenderChain )
]

{ #category : 'tests' }
RunningContextTest >> testPcAdvances [

	| first second |
	first := self senderPc.
	second := self senderPc.
	self assert: second - first equals: 3
]

{ #category : 'tests' }
RunningContextTest >> testReadSendersTemporary [

	| integer float |
	integer := 3 + 4.
	float := integer * 0.5.
	self assert: (self senderTemporary: 1) equals: 7.
	self assert: (self senderTemporary: 2) equals: 3.5
]

{ #category : 'tests' }
RunningContextTest >> testStackHoldsArgumentsTemporariesAndOperands [

	self assert: (self stackWith: 10) equals: #( 10 11 30 40 )
]

{ #category : 'tests' }
RunningContextTest >> testWriteSendersTemporary [

	| local |
	local := 1.
	self senderTemporary: 1 put: 'changed'.
	self assert: local equals: 'changed'
]

{ #category : 'tests' }
RunningContextTest >> testWriteOwnTemporary [

	| local |
	local := 1.
	thisContext tempAt: 1 put: 2.5.
	self assert: local + 1 equals: 3.5
]

{ #category : 'tests' }
RunningContextTest >> testWriteALoopCounter [

	| counter turns |
	counter := 0.
	turns := 0.
	[ counter < 10 ] whileTrue: [
		counter := counter + 1.
		turns := turns + 1.
		counter = 2 ifTrue: [ self senderTemporary: 1 put: 8.5 ] ].
	self assert: turns equals: 4
]

{ #category : 'tests' }
RunningContextTest >> testWriteAPendingOperand [

	self assert: 5 + self replaceSendersOperand equals: 101
]

{ #category : 'tests' }
RunningContextTest >> testWriteThePc [

	self assert: self loopByPc equals: 3
]

{ #category : 'tests' }
RunningContextTest >> testWriteTheReceiver [

	self assert: self selfAfterSwap equals: 42
]

{ #category : 'tests' }
RunningContextTest >> testWriteTheSender [

	self assert: self callSkipSender equals: #skipped
]

{ #category : 'tests' }
RunningContextTest >> testWriteATemporaryFarDownTheStack [

	| local home |
	self atMost: 3.
	local := 1.
	home := thisContext.
	self assert: (self descend: 3000 then: [ home tempAt: 1 put: 2 ]) equals: 3002.
	self assert: local equals: 2
]

{ #category : 'tests' }
RunningContextTest >> testReturnFromOutside [

	self assert: self returnedEarly equals: #early
]

{ #category : 'tests' }
RunningContextTest >> testRestart [

	count := 0.
	self assert: self restartUntilThird equals: 3
]

{ #category : 'tests' }
RunningContextTest >> testTerminateToKillsTheFramesBetween [

	self assert: (self callCutTo: thisContext) equals: #cut.
	self assert: saved isDead
]

{ #category : 'tests' }
RunningContextTest >> testRunAContextMadeByHand [

	| context |
	context := Context sender: nil receiver: self method: RunningContextTest >> #add:to: arguments: #( 3 4 ).
	self assert: (self runContext: context) equals: 7.
	self assert: context isDead
]

{ #category : 'tests' }
RunningContextTest >> testCopyOfAFrameResumesByItself [

	| copy |
	copy := self twice: 4.
	self deny: copy isDead.
	self assert: (self runContext: (copy shallowCopy push: 1; yourself)) equals: 9.
	self assert: (self runContext: (copy push: 2; yourself)) equals: 10
]

{ #category : 'fixtures' }
RunningContextTest >> leaveFor: aContext then: aBlock [

	| local |
	local := 5.
	thisContext privSender: aContext.
	^ local + aBlock value
]

{ #category : 'fixtures' }
RunningContextTest >> beLeftFor: aContext then: aBlock [

	| local |
	local := 7.
	saved := thisContext.
	^ local + (self descend: 2 then: [ self leaveFor: aContext then: aBlock ])
]

{ #category : 'tests' }
RunningContextTest >> testFormerSendersOutliveANewSender [

	| home |
	home := thisContext.
	self assert: (self beLeftFor: home then: [ 1 ]) equals: 6.
	self deny: saved isDead.
	self assert: saved sender identicalTo: home.
	self assert: (saved tempAt: 3) equals: 7
]

{ #category : 'tests' }
RunningContextTest >> testCalleesGoOnAfterAWriteFarBelow [

	| home |
	home := thisContext.
	self
		assert: 100 + (self descend: 3 then: [ | own |
			own := thisContext.
			home pc: home pc.
			self assert: own identicalTo: thisContext.
			[ own == home ] whileFalse: [ own := own sender ].
			40 ])
		equals: 143
]

{ #category : 'tests' }
RunningContextTest >> testCoroutines [

	| producer |
	producer := Context sender: nil receiver: self method: RunningContextTest >> #produce: arguments: #( nil ).
	self assert: (self switchTo: producer with: producer pop) equals: 10.
	self assert: (self switchTo: saved with: nil) equals: 20.
	self assert: (self switchTo: saved with: nil) equals: 30.
	self assert: (self switchTo: saved with: nil) equals: nil
]

{ #category : 'tests' }
RunningContextTest >> testGrowingTheStackFillsWithNil [

	| context |
	context := Context sender: nil receiver: self method: RunningContextTest >> #add:to: arguments: #( 3 4 ).
	context push: 5; pop.
	context stackp: 4.
	self assert: { context size. context at: 2. context at: 3. context at: 4 } equals: #( 4 4 nil nil )
]

{ #category : 'tests' }
RunningContextTest >> testIndexesStopAtTheStackPointer [

	| context |
	context := Context sender: nil receiver: self method: RunningContextTest >> #add:to: arguments: #( 3 4 ).
	self assert: (self primitive: 210 on: context with: 3) equals: #'bad index'.
	self assert: (self primitive: 210 on: context with: 0) equals: #'bad index'.
	self assert: (self primitive: 211 on: context withAll: #( 3 nil )) equals: #'bad index'.
	self assertFailed: (self primitive: 76 on: context with: 1000).
	self assertFailed: (self primitive: 76 on: context with: -1)
]

{ #category : 'tests' }
RunningContextTest >> testContextSurvivesCollections [

	| local context |
	self atMost: 2.
	local := Array with: 1.
	context := thisContext.
	self scavenge; collect.
	self assert: context identicalTo: thisContext.
	self assert: (context tempAt: 1) identicalTo: local
]

{ #category : 'tests' }
RunningContextTest >> testAStackKeepsItsBoundsInHotCode [

	| context try |
	context := Context sender: nil receiver: self method: RunningContextTest >> #add:to: arguments: #( 3 4 ).
	try := [ :size :index |
	       [
	       context stackp: 2; stackp: size; at: index put: index printString.
	       { context at: size. context at: index } ] on: Error do: [ #refused ] ].
	self heat: [ try value: 4 value: 4 ].
	self assert: (try value: 4 value: 3) equals: #( nil '3' ).
	self assert: (#( #( 4 5 ) #( 4 0 ) #( 300 1 ) #( -1 1 ) #( nil 1 ) ) collect: [ :each | try valueWithArguments: each ]) asSet size equals: 1.
	self assert: (try value: 4 value: 5) equals: #refused
]
