"
Forged contexts, closures and classes must give a Smalltalk error, never a crash or a hang.
"
Class {
	#name : 'ForgedObjectTest',
	#superclass : 'ConformanceTest',
	#classVars : [
		'Outcome'
	],
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'fixtures' }
ForgedObjectTest >> noteRun: a with: b [

	Outcome := #ran.
	Processor activeProcess suspend
]

{ #category : 'fixtures' }
ForgedObjectTest >> newContext [

	^ Context sender: nil receiver: self method: ForgedObjectTest >> #noteRun:with: arguments: #( 3 4 )
]

{ #category : 'fixtures' }
ForgedObjectTest >> outcomeOfReturningInto: aContext [
	"With its chain cut, the process could find no handler, so Context's answer to the VM is replaced meanwhile."

	| original |
	self atMost: 3.
	original := Context >> #cannotReturn:.
	Outcome := nil.
	self in: Context define: #cannotReturn: as: ForgedObjectTest >> #noteRefusal:.
	[ [ [ [ thisContext privSender: aContext. 4 ] value ] on: Error do: [ :error | Outcome := #cannotReturn ] ] forkAt: self higher ]
		ensure: [ self in: Context define: #cannotReturn: as: original ].
	^ Outcome
]

{ #category : 'fixtures' }
ForgedObjectTest >> noteRefusal: result [

	Outcome := #cannotReturn.
	Processor activeProcess suspend
]

{ #category : 'fixtures' }
ForgedObjectTest >> returner [

	^ [ ^ 1 ]
]

{ #category : 'fixtures' }
ForgedObjectTest >> closureWith: value at: index [

	| block |
	block := self cached: #block is: [ self assembler block: #[ 76 94 ] ].
	^ (self run: #[ 249 0 0 92 ] literals: { block }) instVarAt: index put: value; yourself
]

{ #category : 'tests' }
ForgedObjectTest >> testReturnIntoASoundContext [

	self assert: (self outcomeOfReturningInto: self newContext) equals: #ran
]

{ #category : 'tests' }
ForgedObjectTest >> testReturnIntoADeadContext [

	self assert: (self outcomeOfReturningInto: (self newContext pc: nil; yourself)) equals: #cannotReturn
]

{ #category : 'tests' }
ForgedObjectTest >> testReturnIntoSomethingThatIsNoContext [

	#( nil 3 'text' #( 1 2 3 4 5 6 7 8 ) ) do: [ :each |
		self assert: (self outcomeOfReturningInto: each) equals: #cannotReturn ]
]

{ #category : 'tests' }
ForgedObjectTest >> testReturnIntoAContextWithAWildPc [

	#( 0 -5 1 100000 1.5 ) do: [ :each |
		self assert: (self outcomeOfReturningInto: (self newContext instVarAt: 2 put: each; yourself)) equals: #cannotReturn ]
]

{ #category : 'tests' }
ForgedObjectTest >> testReturnIntoAContextWithAWildStackPointer [

	#( -1 1000 nil ) do: [ :each |
		| context |
		context := self newContext.
		[ context instVarAt: 3 put: each ] on: Error do: [ :error | context pc: nil ].
		self collect.
		self assert: (#( #cannotReturn #ran ) includes: (self outcomeOfReturningInto: context)) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testReturnIntoAContextWithoutAMethod [

	#( nil 3 #[ 1 2 3 ] ) do: [ :each |
		self assert: (self outcomeOfReturningInto: (self newContext instVarAt: 4 put: each; yourself)) equals: #cannotReturn ]
]

{ #category : 'tests' }
ForgedObjectTest >> testResumingAfterCannotReturn [

	| errors |
	self atMost: 30.
	errors := 0.
	[ self returner value ] on: Error do: [ :error |
		(errors := errors + 1) = 1 ifTrue: [ error resumeUnchecked: nil ] ].
	self assert: errors > 0
]

{ #category : 'tests' }
ForgedObjectTest >> testSearchesEndOnACyclicSenderChain [

	| one two |
	self atMost: 3.
	one := self newContext.
	two := self newContext.
	one privSender: two.
	two privSender: one.
	self deny: (self primitive: 195 on: one with: thisContext) class == Context.
	self deny: (self primitive: 197 on: one) class == Context.
	self primitive: 196 on: one with: self newContext.
	self collect.
	self assert: one receiver identicalTo: self
]

{ #category : 'tests' }
ForgedObjectTest >> testClosureWithoutCode [

	self atMost: 30.
	#( nil 3 'text' ) do: [ :each | self should: (self closureWith: each at: 2) raise: Error ]
]

{ #category : 'tests' }
ForgedObjectTest >> testClosureWhoseArgumentCountDisagreesWithItsCode [

	self atMost: 30.
	self assertFailed: (self primitive: 207 on: (self closureWith: 1 at: 3) with: 1).
	self assertFailed: (self primitive: 207 on: (self closureWith: nil at: 3))
]

{ #category : 'tests' }
ForgedObjectTest >> testNonLocalReturnWithAForgedOuterContext [

	self atMost: 30.
	#( nil 3 'text' ) do: [ :each |
		| block |
		block := self returner.
		block instVarAt: 1 put: each.
		self should: block raise: Error ]
]

{ #category : 'tests' }
ForgedObjectTest >> testBranchOnAnObjectForwardedToTrue [

	| holder |
	self atMost: 30.
	holder := Array with: Object new.
	{ holder at: 1 } elementsForwardIdentityTo: { true } copyHash: false.
	self assert: ((holder at: 1) ifTrue: [ 1 ] ifFalse: [ 0 ]) equals: 1
]

{ #category : 'tests' }
ForgedObjectTest >> testValueOfSomethingThatIsNoClosure [

	#( nil 3 #( 1 2 0 4 ) 'thirty-two bytes or more of text.' ) do: [ :each | self assertFailed: (self primitive: 207 on: each) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testInstanceOfAClassWithAWildFormat [

	self atMost: 30.
	#( nil -1 16r60000 16r70000 16r80000 16r100005 ) do: [ :each |
		| class |
		class := self newSubclassOf: Object.
		class instVarAt: 3 put: each.
		self assertFailed: (self primitive: 70 on: class) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testInstanceOfSomethingThatIsNoClass [

	#( nil 3 #( ) 'thirty-two bytes or more of text.' ) do: [ :each |
		self assertFailed: (self primitive: 70 on: each).
		self assertFailed: (self primitive: 71 on: each with: 1).
		self assertFailed: (self primitive: 160 on: each with: Object new) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testResumeOfAForgedProcess [

	#( nil 3 #( ) #( nil 3 40 nil ) ) do: [ :each | self assertFailed: (self primitive: 87 on: each) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testResumeOfAProcessWithAWildPriority [

	self atMost: 30.
	#( 0 81 nil ) do: [ :each |
		self assertFailed: (self primitive: 87 on: ([ self ] newProcess instVarAt: 3 put: each; yourself)) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testSignalOfASemaphoreWhoseWaiterIsNoProcess [

	{ 3. #( 1 2 0 4 ) copy. Process basicNew } do: [ :waiter |
		| semaphore |
		semaphore := Semaphore new instVarAt: 1 put: waiter; instVarAt: 2 put: waiter; yourself.
		self assertFailed: (self primitive: 85 on: semaphore).
		self assert: (semaphore instVarAt: 1) identicalTo: waiter ]
]

{ #category : 'tests' }
ForgedObjectTest >> testNilTrueAndFalseKeepTheirClasses [

	#( nil true false ) do: [ :each |
		self assertFailed: (self primitive: 115 on: each with: Object new).
		self assertFailed: (self primitive: 160 on: Object with: each) ]
]

{ #category : 'tests' }
ForgedObjectTest >> testSemaphorePrimitivesOnOtherObjects [

	#( nil 3 #( ) #( nil nil 1 ) 'thirty-two bytes or more of text.' ) do: [ :each |
		self assertFailed: (self primitive: 85 on: each).
		self assertFailed: (self primitive: 86 on: each) ]
]
