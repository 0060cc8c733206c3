"
Whatever the image does to a suspended computation, it must find the frames that the interpreter
would have left. The computation is hot and worth inlining whole. It is disturbed from inside a call
that no compiler sees through, so that it is still optimised when that happens, in each of its turns.
"
Class {
	#name : 'InterventionTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'action',
		'countdown',
		'actor',
		'helper',
		'seen',
		'unwound'
	],
	#classVars : [
		'Offset'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
InterventionTest >> total [
	"11 + 12 + 13, with 0.5 * (1 + 2 + 3): 39.0."

	| probe sum |
	probe := ProbeFixed first: 4 second: 6.
	sum := 0.0.
	1 to: 3 do: [ :turn | self with: turn do: [ :each | sum := sum + (self term: each of: probe) ] ].
	^ sum
]

{ #category : 'fixtures' }
InterventionTest >> with: value do: aBlock [

	^ aBlock value: value
]

{ #category : 'fixtures' }
InterventionTest >> term: n of: probe [

	| half unused |
	half := n * 0.5.
	unused := n @ half.
	probe first: 4.
	^ n + self moment + half + probe sum + Offset + helper role
]

{ #category : 'fixtures' }
InterventionTest >> guardedTotal [

	^ [ self total ] ensure: [ unwound := unwound + 1 ]
]

{ #category : 'fixtures' }
InterventionTest >> moment [

	^ self send: self arguments: #( ) method: actor
]

{ #category : 'fixtures' }
InterventionTest >> act [

	(countdown := countdown - 1) = 0 ifFalse: [ ^ 0 ].
	action value: thisContext.
	^ 0
]

{ #category : 'fixtures' }
InterventionTest >> frameOf: selector above: aContext [

	^ (aContext closure isNil and: [ aContext selector == selector ])
		ifTrue: [ aContext ]
		ifFalse: [ self frameOf: selector above: aContext sender ]
]

{ #category : 'fixtures' }
InterventionTest >> termAbove: aContext [

	^ self frameOf: #term:of: above: aContext
]

{ #category : 'fixtures' }
InterventionTest >> probeAbove: aContext [

	^ (self termAbove: aContext) tempAt: 2
]

{ #category : 'fixtures' }
InterventionTest >> run: aBlock doing: anAction check: aCheck [
	"The methods are forgotten each time, or the VM would learn to leave them alone."

	self atMost: 1.
	actor := InterventionTest >> #act.
	action := anAction.
	1 to: 3 do: [ :turn |
		#( total with:do: term:of: guardedTotal moment ) do: [ :each | self primitive: 215 on: InterventionTest >> each ].
		helper := (self newSubclassOf: Object) basicNew.
		self in: helper class define: #role answering: 0.
		Offset := countdown := unwound := 0.
		self class hotRuns timesRepeat: aBlock.
		unwound := 0.
		countdown := turn.
		aCheck value: turn value: aBlock value.
		self assert: countdown <= 0 ]
]

{ #category : 'fixtures' }
InterventionTest >> doing: anAction totalChangesBy: aBlock [
	"aBlock is told in which turn the action came."

	self run: [ self total ] doing: anAction check: [ :turn :total | self assert: total isFloat: 39.0 + (aBlock value: turn) ]
]

{ #category : 'tests - looking' }
InterventionTest >> testEveryFrameShowsItsVariables [

	self
		run: [ self total ]
		doing: [ :context |
			| term |
			term := self termAbove: context.
			seen := { term tempAt: 1. (term tempAt: 2) sum. term tempAt: 3. term tempAt: 4. term top.
				term sender tempAt: 1. term sender sender selector. term sender sender sender selector } ]
		check: [ :turn :total |
			self assert: seen equals: { turn. 10. turn * 0.5. turn @ (turn * 0.5). turn. turn. #with:do:. #total }.
			self assert: total isFloat: 39.0 ]
]

{ #category : 'tests - looking' }
InterventionTest >> testBlockFrameKnowsItsClosureAndItsHome [

	self
		run: [ self total ]
		doing: [ :context |
			| block |
			block := (self termAbove: context) sender.
			seen := { block closure == (block sender tempAt: 2). block closure outerContext == (self frameOf: #total above: context) } ]
		check: [ :turn :total | self assert: seen equals: #( true true ) ]
]

{ #category : 'tests - looking' }
InterventionTest >> testFramesThatWereSeenDieOnReturn [

	self
		run: [ self total ]
		doing: [ :context | seen := { self termAbove: context. self frameOf: #total above: context } ]
		check: [ :turn :total | self assert: (seen collect: [ :each | each isDead ]) equals: #( true true ) ]
]

{ #category : 'tests - looking' }
InterventionTest >> testTemporaryObjectIsAmongTheInstances [

	self
		run: [ self total ]
		doing: [ :context |
			| all |
			all := ProbeFixed allInstances.
			seen := all anySatisfy: [ :each | each == (self probeAbove: context) ] ]
		check: [ :turn :total | self assert: seen ]
]

{ #category : 'tests - looking' }
InterventionTest >> testVariableThatIsNeverReadKeepsItsObjectAlive [

	self
		run: [ self total ]
		doing: [ :context |
			| weak |
			weak := WeakArray new: 1.
			weak at: 1 put: ((self termAbove: context) tempAt: 4).
			self scavenge.
			seen := weak at: 1 ]
		check: [ :turn :total | self assert: seen equals: turn @ (turn * 0.5) ]
]

{ #category : 'tests - editing' }
InterventionTest >> testWriteAFloatVariable [

	self doing: [ :context | (self termAbove: context) tempAt: 3 put: 100 ] totalChangesBy: [ :turn | 100 - (turn * 0.5) ]
]

{ #category : 'tests - editing' }
InterventionTest >> testWriteAPendingOperand [

	self
		doing: [ :context | | term | term := self termAbove: context. term at: term size put: 0.25 ]
		totalChangesBy: [ :turn | 0.25 - turn ]
]

{ #category : 'tests - editing' }
InterventionTest >> testWriteATemporaryObject [

	self doing: [ :context | (self probeAbove: context) second: 7 ] totalChangesBy: [ :turn | 4 - turn ]
]

{ #category : 'tests - editing' }
InterventionTest >> testEvaluateAnInlinedBlockOnceMore [
	"The sum so far is pending, so what the block adds is overwritten; its other effects stay."

	self
		run: [ self total ]
		doing: [ :context | seen := (self termAbove: context) sender closure value: 2 ]
		check: [ :turn :total |
			self assert: seen equals: (#( 13.0 24.5 37.5 ) at: turn).
			self assert: total isFloat: 39.0 ]
]

{ #category : 'tests - editing' }
InterventionTest >> testReturnFromAnInlinedFrame [

	self doing: [ :context | (self termAbove: context) return: 1 ] totalChangesBy: [ :turn | 1 - 10 - (turn * 1.5) ]
]

{ #category : 'tests - editing' }
InterventionTest >> testRestartAnInlinedFrame [

	self
		run: [ self total ]
		doing: [ :context | (self termAbove: context) restart ]
		check: [ :turn :total |
			self assert: countdown equals: turn - 4.
			self assert: total isFloat: 39.0 ]
]

{ #category : 'tests - objects' }
InterventionTest >> testForwardATemporaryObject [

	self
		doing: [ :context | (self probeAbove: context) becomeForward: (ProbeFixed first: 4 second: 8) ]
		totalChangesBy: [ :turn | 4 - turn * 2 ]
]

{ #category : 'tests - objects' }
InterventionTest >> testExchangeAnObjectWhoseClassWasChecked [

	self
		doing: [ :context |
			| class |
			class := self newSubclassOf: Object.
			self in: class define: #role answering: 5.
			helper become: class basicNew ]
		totalChangesBy: [ :turn | 4 - turn * 5 ]
]

{ #category : 'tests - objects' }
InterventionTest >> testChangeTheClassOfATemporaryObject [

	self
		doing: [ :context |
			| class |
			class := self newSubclassOf: ProbeFixed.
			self in: class define: #sum answering: 0.
			self primitive: 160 on: class with: (self probeAbove: context) ]
		totalChangesBy: [ :turn | 4 - turn * -10 ]
]

{ #category : 'tests - objects' }
InterventionTest >> testMakeATemporaryObjectReadOnly [

	self
		run: [ [ self total ] on: ModificationForbidden do: [ :error | #refused ] ]
		doing: [ :context | (self probeAbove: context) beReadOnlyObject ]
		check: [ :turn :total | self assert: total equals: (turn = 3 ifTrue: [ 39.0 ] ifFalse: [ #refused ]) ]
]

{ #category : 'tests - objects' }
InterventionTest >> testCollect [

	self doing: [ :context | self scavenge; collect ] totalChangesBy: [ :turn | 0 ]
]

{ #category : 'tests - code' }
InterventionTest >> testRedefineAnInlinedMethod [

	self doing: [ :context | self in: helper class define: #role answering: 0.5 ] totalChangesBy: [ :turn | 4 - turn * 0.5 ]
]

{ #category : 'tests - code' }
InterventionTest >> testChangeAVariableThatWasConstant [

	self doing: [ :context | Offset := 3 ] totalChangesBy: [ :turn | 4 - turn * 3 ]
]

{ #category : 'tests - code' }
InterventionTest >> testDiscardAllMachineCode [

	self doing: [ :context | self primitive: 214 on: nil ] totalChangesBy: [ :turn | 0 ]
]

{ #category : 'tests - control' }
InterventionTest >> testResumeAnException [

	self
		run: [ [ self guardedTotal ] on: Warning do: [ :warning | warning resume ] ]
		doing: [ :context | Warning signal ]
		check: [ :turn :total | self assert: { total. unwound } equals: #( 39.0 1 ) ]
]

{ #category : 'tests - control' }
InterventionTest >> testRetryAfterAnError [

	self
		run: [ [ self guardedTotal ] on: ZeroDivide do: [ :error | error retry ] ]
		doing: [ :context | 1 / 0 ]
		check: [ :turn :total | self assert: { total. unwound } equals: #( 39.0 2 ) ]
]

{ #category : 'tests - control' }
InterventionTest >> testAnotherProcessEditsTheFrames [

	self
		doing: [ :context |
			| process |
			process := Processor activeProcess.
			[ (self termAbove: process suspendedContext) tempAt: 3 put: 0 ] forkAt: self higher ]
		totalChangesBy: [ :turn | turn * -0.5 ]
]

{ #category : 'tests - control' }
InterventionTest >> testTerminate [

	self
		run: [
			| total process |
			process := [ total := self guardedTotal ] forkAt: self higher.
			total ifNil: [ process terminate ].
			total ]
		doing: [ :context | Semaphore new wait ]
		check: [ :turn :total | self assert: { total. unwound } equals: #( nil 1 ) ]
]

{ #category : 'fixtures' }
InterventionTest >> spinWhile: aBlock [

	| count double |
	count := 0.
	double := 0.0.
	[ aBlock value ] whileTrue: [
		count := count + 1.
		double := double + 2.0 ].
	^ double - (count * 2)
]

{ #category : 'tests - control' }
InterventionTest >> testInterruptedLoopIsSeenAndEditedAsADebuggerWould [

	| process frame |
	self atMost: 2.
	seen := nil.
	countdown := 1.
	process := [ seen := self spinWhile: [ countdown > 0 ] ] forkAt: self lower.
	[ (Delay forMilliseconds: 3) wait.
	frame := process suspendedContext.
	[ frame isNil or: [ frame closure isNil and: [ frame selector == #spinWhile: ] ] ] whileFalse: [ frame := frame sender ].
	frame isNil or: [ ((frame tempAt: 2) ifNil: [ 0 ]) < (self class hotRuns * 2) ] ] whileTrue.
	self assert: (frame tempAt: 3) equals: (frame tempAt: 2) * 2.0.
	frame tempAt: 3 put: (frame tempAt: 3) + 0.5.
	countdown := 0.
	[ seen isNil ] whileTrue: [ (Delay forMilliseconds: 1) wait ].
	self assert: seen isFloat: 0.5
]

{ #category : 'tests - looking' }
InterventionTest >> testSearchForAnInstanceFailsBackIntoHotCode [

	| class block |
	class := self newSubclassOf: Object.
	block := [ :n | | half | half := n * 0.5. { self primitive: 77 on: class. half + 1 } ].
	self atMost: 1.
	self class hotRuns // 100 + 5 timesRepeat: [ self assertFailed: (block value: 3) first. self assert: (block value: 3) last isFloat: 2.5 ]
]
