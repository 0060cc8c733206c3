"
The superclass of generated programs: their state, and what their templates send.
"
Class {
	#name : 'GeneratedProgram',
	#superclass : 'Object',
	#instVars : [
		'count',
		'amount',
		'link',
		'table'
	],
	#classVars : [
		'Classes',
		'Contradictions',
		'Detours',
		'Excess',
		'Fuel',
		'Gate',
		'Held',
		'Kept',
		'Log',
		'Logged',
		'Preemptions',
		'Rare',
		'Setting'
	],
	#category : 'Generated-Runtime',
	#package : 'Generated-Runtime'
}

{ #category : 'rare events' }
GeneratedProgram class >> useLeaf: selector [

	self methodDict at: #leaf put: GeneratedProgram >> selector
]

{ #category : 'accessing' }
GeneratedProgram >> count [

	^ count
]

{ #category : 'accessing' }
GeneratedProgram >> amount [

	^ amount
]

{ #category : 'accessing' }
GeneratedProgram >> add: aNumber [

	amount := amount + aNumber
]

{ #category : 'accessing' }
GeneratedProgram >> count: anInteger amount: aNumber [

	count := anInteger.
	amount := aNumber.
	link ifNil: [ link := self ]
]

{ #category : 'accessing' }
GeneratedProgram >> link [

	^ link
]

{ #category : 'accessing' }
GeneratedProgram >> link: aProgram [

	link := aProgram
]

{ #category : 'accessing' }
GeneratedProgram >> table [

	^ table ifNil: [ table := { count. amount. 3. 4 } ]
]

{ #category : 'accessing' }
GeneratedProgram >> leaf [

	^ 5
]

{ #category : 'accessing' }
GeneratedProgram >> otherLeaf [

	^ count bitAnd: 15
]

{ #category : 'noting' }
GeneratedProgram >> note: anObject [

	Log at: (Logged := Logged \\ 1000 + 1) put: anObject
]

{ #category : 'noting' }
GeneratedProgram >> noteHashOf: first and: second [
	"Hashes differ from run to run, and two objects may share one."

	self note: (first identityHash = second identityHash or: [ first ~~ second ])
]

{ #category : 'noting' }
GeneratedProgram >> noteKept [

	self note: Kept.
	Kept class == FullBlockClosure ifTrue: [ self note: (Kept value: 1) ]
]

{ #category : 'noting' }
GeneratedProgram >> from: start sent: answer at: middle performed: other at: end unless: isExempt [
	"Answers what the send did. Like every Pharo VM, this one never sends arithmetic to two SmallIntegers."

	(isExempt or: [ middle - start = (end - middle) ]) ifFalse: [ Contradictions := Contradictions + 1 ].
	^ answer
]

{ #category : 'helpers' }
GeneratedProgram >> clamp: number [
	"A NaN passes neither test."

	^ (number < 4611686018427387904 and: [ number > -4611686018427387904 ]) ifTrue: [ number ] ifFalse: [ 17 ]
]

{ #category : 'helpers' }
GeneratedProgram >> hasFuel [

	^ (Fuel := Fuel - 1) > 0
]

{ #category : 'helpers' }
GeneratedProgram >> twice: aBlock on: number [

	^ aBlock value: (aBlock value: number)
]

{ #category : 'helpers' }
GeneratedProgram >> repeat: aBlock times: times on: number [

	^ times = 0 ifTrue: [ number ] ifFalse: [ aBlock value: (self repeat: aBlock times: times - 1 on: number) ]
]

{ #category : 'helpers' }
GeneratedProgram >> at: key ifAbsent: aBlock [

	key \\ 8 = 0 ifTrue: [ ^ aBlock value ].
	^ key
]

{ #category : 'helpers' }
GeneratedProgram >> failIf: condition [

	^ condition ifTrue: [ Error signal ] ifFalse: [ 1 ]
]

{ #category : 'helpers' }
GeneratedProgram >> warnIf: condition [

	^ condition ifTrue: [ Warning signal ] ifFalse: [ 1 ]
]

{ #category : 'helpers' }
GeneratedProgram >> doesNotUnderstand: aMessage [

	^ aMessage arguments last
]

{ #category : 'rare events' }
GeneratedProgram >> noteStackIf: condition [

	| context |
	condition ifFalse: [ ^ self ].
	context := thisContext sender.
	[ context isNil or: [ context method selector == #run:on:and: ] ] whileFalse: [
		self note: context pc - context method initialPC; note: context size.
		(Classes identityIncludes: context method methodClass) ifTrue: [ 1 to: context size do: [ :index | self note: (context at: index) ] ].
		context := context sender ]
]

{ #category : 'rare events' }
GeneratedProgram >> pokeSender: number if: condition [
	"The second argument of every generated method may be any number."

	condition ifTrue: [ thisContext sender closure ifNil: [ thisContext sender tempAt: 2 put: number ] ]
]

{ #category : 'rare events' }
GeneratedProgram >> disturb: aProgram by: choice if: condition [

	condition ifFalse: [ ^ self ].
	choice \\ 4 = 0 ifTrue: [ ^ aProgram become: (aProgram class new count: 9 amount: 0.25) ].
	choice \\ 4 = 1 ifTrue: [ ^ aProgram becomeForward: link shallowCopy ].
	choice \\ 4 = 2 ifTrue: [ ^ (Classes at: (aProgram class == Classes first ifTrue: [ 2 ] ifFalse: [ 1 ])) adoptInstance: aProgram ].
	aProgram beReadOnlyObject
]

{ #category : 'rare events' }
GeneratedProgram >> disturbWorldBy: choice if: condition [

	condition ifFalse: [ ^ self ].
	choice \\ 3 = 0 ifTrue: [ ^ Setting := Setting + 1 ].
	choice \\ 3 = 1 ifTrue: [ ^ self class useLeaf: (choice even ifTrue: [ #leaf ] ifFalse: [ #otherLeaf ]) ].
	Smalltalk garbageCollectMost
]

{ #category : 'rare events' }
GeneratedProgram >> inAnotherProcess: aBlock if: condition [

	(condition and: [ Processor activePriority < 45 ]) ifTrue: [
		[ ProgramRunner guard: aBlock ] forkAt: Processor activePriority + 1 ]
]

{ #category : 'identity' }
GeneratedProgram >> changeInPlace: aNumber [

	aNumber isReadOnlyObject ifTrue: [ ^ self ].
	aNumber basicAt: 1 put: ((aNumber basicAt: 1) bitXor: (aNumber isFloat ifTrue: [ 16r80000000 ] ifFalse: [ 1 ]))
]

{ #category : 'identity' }
GeneratedProgram >> changeWordsOf: aFloat [

	(aFloat class == BoxedFloat64 and: [ aFloat isReadOnlyObject not and: [ aFloat isFinite ] ]) ifTrue: [ aFloat at: 1 put: 77 ]
]

{ #category : 'identity' }
GeneratedProgram >> replace: aFloat by: another [

	(aFloat class == BoxedFloat64 and: [ aFloat isReadOnlyObject not ]) ifTrue: [ aFloat becomeForward: 1.0e150 + another ]
]

{ #category : 'identity' }
GeneratedProgram >> lock: anObject if: condition [

	(condition and: [ anObject isReadOnlyObject not and: [ anObject class ~~ True and: [ anObject class ~~ False and: [ anObject notNil ] ] ] ])
		ifTrue: [ anObject beReadOnlyObject ]
]

{ #category : 'closures' }
GeneratedProgram >> edit: aBlock receiver: aProgram [

	aBlock instVarAt: 4 put: aProgram.
	^ aBlock
]

{ #category : 'closures' }
GeneratedProgram >> edit: aBlock copiedNumbers: anInteger [

	1 to: aBlock basicSize do: [ :index | (aBlock at: index) isNumber ifTrue: [ aBlock at: index put: anInteger ] ].
	^ aBlock
]

{ #category : 'closures' }
GeneratedProgram >> edit: aBlock sharedNumbers: anInteger [

	self vectorsOf: aBlock do: [ :vector | (vector at: 1) isNumber ifTrue: [ vector at: 1 put: anInteger ] ].
	^ aBlock
]

{ #category : 'closures' }
GeneratedProgram >> lockVectorsOf: aBlock if: condition [

	condition ifTrue: [ self vectorsOf: aBlock do: [ :vector | vector beReadOnlyObject ] ].
	^ aBlock
]

{ #category : 'closures' }
GeneratedProgram >> vectorsOf: aBlock do: anAction [

	1 to: aBlock basicSize do: [ :index | (aBlock at: index) class == Array ifTrue: [ anAction value: (aBlock at: index) ] ]
]

{ #category : 'closures' }
GeneratedProgram >> disturbBlock: aBlock by: choice if: condition [
	"Nothing here lets a block call itself."

	| which |
	condition ifFalse: [ ^ aBlock ].
	which := choice \\ 8.
	which = 0 ifTrue: [ aBlock instVarAt: 1 put: thisContext sender ].
	which = 1 ifTrue: [ aBlock instVarAt: 2 put: [ :each | each + 1 ] compiledBlock ].
	which = 2 ifTrue: [ aBlock instVarAt: 3 put: 2 ].
	which = 3 ifTrue: [ aBlock becomeForward: [ :each | each + count ] ].
	which = 4 ifTrue: [ aBlock beReadOnlyObject ].
	which = 5 ifTrue: [ self vectorsOf: aBlock do: [ :vector | vector becomeForward: vector copy ] ].
	which = 6 ifTrue: [ 1 to: aBlock basicSize do: [ :index | aBlock at: index put: (aBlock at: index) shallowCopy ] ].
	which = 7 ifTrue: [ aBlock instVarAt: 4 put: { 1. 2. self. nil } ].
	^ aBlock
]

{ #category : 'closures' }
GeneratedProgram >> editRunningBlock: aProgram if: condition [

	condition ifFalse: [ ^ self ].
	thisContext sender closure ifNotNil: [ :block | block instVarAt: 4 put: aProgram ].
	self note: thisContext sender receiver
]

{ #category : 'shapes' }
GeneratedProgram >> estrange: anObject by: choice if: condition [
	"Gives it the identity of an object of another shape."

	| stranger |
	condition ifFalse: [ ^ self ].
	stranger := { ByteArray new: 32 withAll: 16. Object new. 3 @ 4. Array new: 7 withAll: 2. Classes last new. WordArray new: 2. 1.0e200 * 2 } at: choice \\ 7 + 1.
	choice // 7 \\ 2 = 0 ifTrue: [ anObject become: stranger ] ifFalse: [ anObject becomeForward: stranger ]
]

{ #category : 'shapes' }
GeneratedProgram >> reshape: aProgram by: choice if: condition [
	"Changes one of the two subclasses under its instances. The other is a model of another size."

	| class model which |
	condition ifFalse: [ ^ aProgram ].
	class := aProgram class == Classes last ifTrue: [ Classes last ] ifFalse: [ Classes second ].
	model := class == Classes last ifTrue: [ Classes second ] ifFalse: [ Classes last ].
	class == model ifTrue: [ ^ aProgram ].
	which := choice \\ 6.
	which = 0 ifTrue: [ (model inheritsFrom: class) ifFalse: [ class becomeForward: model ] ].
	which = 1 ifTrue: [ class superclass == model superclass ifTrue: [ class become: model ] ].
	which = 2 ifTrue: [ class superclass: class superclass methodDictionary: model methodDict format: model format ].
	which = 3 ifTrue: [ (self may: class inheritFrom: model) ifTrue: [ class superclass: model methodDictionary: MethodDictionary new format: model format ] ].
	which = 4 ifTrue: [ class instVarAt: 3 put: model format ].
	which = 5 ifTrue: [ class instVarAt: 3 put: (#( 16r10002 16r30002 16r30005 16r100000 ) at: choice // 6 \\ 4 + 1) ].
	^ aProgram
]

{ #category : 'shapes' }
GeneratedProgram >> may: class inheritFrom: model [
	"A super send must never find the method that makes it."

	(model inheritsFrom: class) ifTrue: [ ^ false ].
	model methodDict keysAndValuesDo: [ :selector :method | method methodClass == class ifTrue: [ ^ false ] ].
	^ true
]

{ #category : 'kernel' }
GeneratedProgram >> redefineKernelBy: choice if: condition [

	condition ifTrue: [ KernelDetours install: choice ]
]

{ #category : 'loops' }
GeneratedProgram >> table: anArray [

	table := anArray
]

{ #category : 'loops' }
GeneratedProgram >> countOf: aProgram if: condition [

	^ condition ifTrue: [ aProgram count ] ifFalse: [ 0 ]
]

{ #category : 'loops' }
GeneratedProgram >> among: usual or: rare [

	^ Rare ifTrue: [ rare ] ifFalse: [ usual ]
]

{ #category : 'loops' }
GeneratedProgram >> divide: dividend by: divisor times: times [

	| last |
	last := 0.
	1 to: times do: [ :each | last := dividend // divisor ].
	^ last
]

{ #category : 'loops' }
GeneratedProgram >> descend: depth from: first to: second on: aProgram [

	depth = 0 ifTrue: [ ^ first + aProgram count ].
	^ (self descend: depth - 1 from: second to: first on: aProgram)
	  + (depth > 3 ifTrue: [ aProgram descend: 1 from: depth to: 2 on: self ] ifFalse: [ link count ])
]

{ #category : 'loops' }
GeneratedProgram >> rewrite: aProgram by: choice if: condition [
	"It is never inlined, and changes objects that it is not given."

	| which |
	thisContext.
	condition ifFalse: [ ^ self ].
	which := choice \\ 8.
	which = 0 ifTrue: [ aProgram link table: { 5. 6.5. 7. 8 } ].
	which = 1 ifTrue: [ table := { 9. 8. 7.5. 6. 5. 4 } ].
	which = 2 ifTrue: [ link := self class new count: 11 amount: 12 ].
	which = 3 ifTrue: [ link count: 21 amount: 1.0e200 ].
	which = 4 ifTrue: [ self table at: 2 put: 2.25; beReadOnlyObject ].
	which = 5 ifTrue: [ amount := 1.0e100 * 2. link table at: 1 put: 44 ].
	which = 6 ifTrue: [ self table becomeForward: { 1. 2. 3. 4. 5 } ].
	which = 7 ifTrue: [ self changeInPlace: amount ]
]

{ #category : 'loops' }
GeneratedProgram >> preempt: aLoop by: choice if: condition [
	"The loop turns in place until the gate opens, so what it answers was read after the writer ran.
	How often it turns depends on the clock, so the detours that it takes meanwhile are not counted."

	| done detours |
	thisContext.
	self note: (aLoop on: ModificationForbidden do: [ ^ self note: #refused ]).
	"Detours would count the turns."
	self kernelChoice ifNotNil: [ ^ self ].
	(condition and: [ Processor activePriority < 45 and: [ (Preemptions := Preemptions + 1) \\ 16 = 1 ] ]) ifFalse: [ ^ self ].
	done := Semaphore new.
	detours := Detours.
	Gate at: 1 put: 0.
	[ (Delay forMilliseconds: 1) wait.
	  ProgramRunner guard: [ self rewrite: self by: choice if: true ].
	  Gate at: 1 put: 1.
	  done signal ] forkAt: Processor activePriority + 1.
	self note: ([ aLoop on: ModificationForbidden do: [ #refused ] ] ensure: [ done wait. Detours := detours ])
]
