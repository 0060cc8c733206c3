"
Changes to methods, classes and globals must reach code that is hot or running.
"
Class {
	#name : 'RedefinitionTest',
	#superclass : 'ConformanceTest',
	#classVars : [
		'Setting'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
RedefinitionTest >> ask: anObject [

	^ anObject role
]

{ #category : 'fixtures' }
RedefinitionTest >> setting [

	^ Setting
]

{ #category : 'fixtures' }
RedefinitionTest >> sum: anObject changingHalfWay: aBlock [
	"Answers how many turns saw each answer, as the loop runs on through the change."

	| turns before |
	self atMost: 2.
	turns := self class hotRuns * 2.
	before := anObject role.
	^ ((1 to: turns) inject: 0 into: [ :changed :turn |
		turn = (turns - 1) ifTrue: aBlock.
		anObject role == before ifTrue: [ changed ] ifFalse: [ changed + 1 ] ])
]

{ #category : 'tests' }
RedefinitionTest >> testReplaceAMethod [

	| class object |
	class := self newSubclassOf: Object.
	object := class basicNew.
	1 to: 3 do: [ :version |
		self in: class define: #role answering: version.
		self assert: (self ask: object) equals: version.
		self assert: (self heat: [ self ask: object ]) equals: version ]
]

{ #category : 'tests' }
RedefinitionTest >> testOverrideAnInheritedMethod [

	| class object |
	class := self newSubclassOf: ProbeParent.
	object := (self newSubclassOf: class) basicNew.
	self assert: (self heat: [ object roleThroughSelf ]) equals: #parent.
	self in: class define: #role answering: #new.
	self assert: object roleThroughSelf equals: #new.
	self assert: ProbeParent new roleThroughSelf equals: #parent
]

{ #category : 'tests' }
RedefinitionTest >> testRemoveAnOverride [

	| class object |
	class := self newSubclassOf: ProbeParent.
	object := class basicNew.
	self in: class define: #role answering: #own.
	self assert: (self heat: [ self ask: object ]) equals: #own.
	class methodDict removeKey: #role.
	self assert: (self ask: object) equals: #parent
]

{ #category : 'tests' }
RedefinitionTest >> testDefineWhatWasNotUnderstood [

	| class object |
	class := self newSubclassOf: ProbeEcho.
	object := class basicNew.
	self assert: (self heat: [ self ask: object ]) selector equals: #role.
	self in: class define: #role answering: #known.
	self assert: (self ask: object) equals: #known
]

{ #category : 'tests' }
RedefinitionTest >> testReplaceTheHandlerOfUnknownMessages [

	| class object |
	class := self newSubclassOf: ProbeEcho.
	object := class basicNew.
	self heat: [ self ask: object ].
	self in: class define: #doesNotUnderstand: answering: #handled.
	self assert: (self ask: object) equals: #handled
]

{ #category : 'tests' }
RedefinitionTest >> testOverrideAPrimitive [

	| class object read |
	class := self newSubclassOf: Array.
	object := class basicNew: 2.
	read := [ { object size. object at: 1 } ].
	self assert: (self heat: read) equals: #( 2 nil ).
	self in: class define: #size answering: 7.
	self in: class define: #at: answering: 8.
	self assert: read value equals: #( 7 8 )
]

{ #category : 'tests' }
RedefinitionTest >> testChangeTheSuperclass [

	| class object |
	class := self newSubclassOf: ProbeParent.
	object := class basicNew.
	self assert: (self heat: [ self ask: object ]) equals: #parent.
	class basicSuperclass: ProbeChild; flushCache.
	self assert: (self ask: object) equals: #child
]

{ #category : 'tests' }
RedefinitionTest >> testReplaceTheTargetOfASuperSend [

	| parent child object |
	parent := self newSubclassOf: ProbeParent.
	child := self newSubclassOf: parent.
	self in: child define: #role as: (self assembler literals: #( #role ); methodClass: child; method: #[ 76 235 0 92 ]).
	object := child basicNew.
	self assert: (self heat: [ self ask: object ]) equals: #parent.
	self in: parent define: #role answering: #between.
	self assert: (self ask: object) equals: #between
]

{ #category : 'tests' }
RedefinitionTest >> testRedefineDuringAHotLoop [

	| class |
	class := self newSubclassOf: ProbeParent.
	self
		assert: (self sum: class basicNew changingHalfWay: [ self in: class define: #role answering: #new ])
		equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testRedefineFromAnotherProcess [

	| class |
	class := self newSubclassOf: ProbeParent.
	self
		assert: (self sum: class basicNew changingHalfWay: [ [ self in: class define: #role answering: #new ] forkAt: self higher ])
		equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testRunningActivationKeepsItsOldMethod [

	| class object |
	class := self newSubclassOf: Object.
	object := class basicNew.
	self in: class define: #during: as: (self assembler arguments: 1; literals: #( #old ); method: #[ 64 121 216 32 92 ]).
	self heat: [ object during: [ self ] ].
	self assert: (object during: [ self in: class define: #during: answering: #new ]) equals: #old.
	self assert: (object during: nil) equals: #new
]

{ #category : 'tests' }
RedefinitionTest >> testGrowingTheDictionaryKeepsItsMethods [

	| class object selectors |
	class := self newSubclassOf: Object.
	object := class basicNew.
	self in: class define: #role answering: #kept.
	self heat: [ self ask: object ].
	selectors := (1 to: 70) collect: [ :each | ('generated' , each printString) asSymbol ].
	selectors do: [ :each | self in: class define: each answering: each ].
	self assert: (selectors collect: [ :each | object perform: each ]) equals: selectors.
	self assert: (self ask: object) equals: #kept
]

{ #category : 'tests' }
RedefinitionTest >> testChangeAClassVariable [

	| read |
	read := [ self setting + 1 ].
	#( 1 2 2.5 ) do: [ :each |
		Setting := each.
		self assert: read value equals: each + 1.
		self assert: (self heat: read) equals: each + 1 ]
]

{ #category : 'tests' }
RedefinitionTest >> testChangeABindingThroughItsSlot [

	| binding class object |
	binding := #key -> 1.
	class := self newSubclassOf: Object.
	self in: class define: #role as: (self assembler literals: { binding }; method: #[ 16 92 ]).
	object := class basicNew.
	self assert: (self sum: object changingHalfWay: [ binding value: 2 ]) equals: 2.
	self assert: (self sum: object changingHalfWay: [ binding instVarAt: 2 put: 3 ]) equals: 2.
	self assert: (self sum: object changingHalfWay: [ binding copyFrom: #key -> 4 ]) equals: 2.
	self assert: (self sum: object changingHalfWay: [ binding becomeForward: #key -> 5 ]) equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testChangeALiteralAndFlush [

	| class method |
	class := self newSubclassOf: Object.
	method := MethodAssembler answering: #old arguments: 0.
	self in: class define: #role as: method.
	self
		assert: (self sum: class basicNew changingHalfWay: [ method objectAt: 2 put: #new. self primitive: 215 on: method ])
		equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testChangeABytecodeAndFlush [

	| class method |
	class := self newSubclassOf: Object.
	method := self assembler method: #[ 80 92 ].
	self in: class define: #role as: method.
	self
		assert: (self sum: class basicNew changingHalfWay: [ method at: method initialPC put: 81. self primitive: 215 on: method ])
		equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testFlushingChangesNoAnswer [

	| object |
	object := ProbeParent new.
	self assert: (self sum: object changingHalfWay: [ self primitive: 89 on: Object ]) equals: 0.
	self assert: (self sum: object changingHalfWay: [ self primitive: 116 on: ProbeParent >> #role ]) equals: 0.
	self assert: (self sum: object changingHalfWay: [ self primitive: 214 on: nil ]) equals: 0
]

{ #category : 'tests' }
RedefinitionTest >> testChangeOfClassDuringAHotLoop [

	| object |
	object := ProbeParent new.
	self assert: (self sum: object changingHalfWay: [ ProbeChild adoptInstance: object ]) equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testBecomeDuringAHotLoop [

	| object |
	object := ProbeParent new.
	self assert: (self sum: object changingHalfWay: [ object become: ProbeChild new ]) equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testBecomeOfAClassWithInstances [

	| class object |
	class := self newSubclassOf: ProbeParent.
	object := class basicNew.
	self
		assert: (self sum: object changingHalfWay: [ class becomeForward: (self newSubclassOf: ProbeChild). Object flushCache ])
		equals: 2
]

{ #category : 'tests' }
RedefinitionTest >> testClassesThatDieLeaveNothingInTheCaches [

	self atMost: 1.
	1 to: 3 do: [ :round |
		1 to: 20 do: [ :each |
			| class |
			class := self newSubclassOf: Object.
			self in: class define: #role answering: round * 100 + each.
			30 timesRepeat: [ self assert: (self ask: class basicNew) equals: round * 100 + each ] ].
		self collect ]
]
