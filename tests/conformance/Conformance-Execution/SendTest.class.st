"
Lookup, inline caches, and the messages that the VM sends when lookup fails.
"
Class {
	#name : 'SendTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
SendTest >> receivers: count [
	"The nth answers n to #which."

	^ self cached: count is: [
		(1 to: count) collect: [ :each |
			| class |
			class := self newSubclassOf: Object.
			self in: class define: #which answering: each.
			class basicNew ] ]
]

{ #category : 'fixtures' }
SendTest >> depth: n [

	^ n = 0 ifTrue: [ 0 ] ifFalse: [ (self depth: n - 1) + 1 ]
]

{ #category : 'fixtures' }
SendTest >> note: value in: log [

	log add: value.
	^ value
]

{ #category : 'tests' }
SendTest >> testMonomorphic [

	self assert: ((self receivers: 1) collect: [ :each | each which ]) equals: #( 1 )
]

{ #category : 'tests' }
SendTest >> testPolymorphic [

	self assert: ((self receivers: 3) collect: [ :each | each which ]) equals: #( 1 2 3 )
]

{ #category : 'tests' }
SendTest >> testMegamorphic [

	self atMost: 300.
	(self receivers: 40) doWithIndex: [ :each :index | self assert: each which equals: index ]
]

{ #category : 'tests' }
SendTest >> testSiteGrowsAfterItIsHot [

	| ask |
	ask := [ :each | each which ].
	(self receivers: 10) doWithIndex: [ :each :index |
		self assert: (self heat: [ ask value: each ]) equals: index ]
]

{ #category : 'tests' }
SendTest >> testImmediatesAndObjectsShareASite [

	self
		assert: ({ 1. $a. 1.5. 1.0e300. nil. 1 << 70. 'a' } collect: [ :each | each isInteger ])
		equals: #( true false false false false true false )
]

{ #category : 'tests' }
SendTest >> testClassOfEachKind [

	self
		assert: ({ 1. $a. 1.5. 1.0e300. nil. true. 1 << 70. -1 << 70. 'a'. #a. { }. thisContext } collect: [ :each | each class ])
		equals: { SmallInteger. Character. SmallFloat64. BoxedFloat64. UndefinedObject. True. LargePositiveInteger. LargeNegativeInteger. ByteString. ByteSymbol. Array. Context }
]

{ #category : 'tests' }
SendTest >> testInheritedMethodSendsToTheReceiversClass [

	self
		assert: ({ ProbeParent new. ProbeChild new. ProbeGrandchild new } collect: [ :each | each roleThroughSelf ])
		equals: #( #parent #child #grandchild )
]

{ #category : 'tests' }
SendTest >> testSuperChain [

	self assert: ProbeGrandchild new lineage equals: #( #parent #child #grandchild )
]

{ #category : 'tests' }
SendTest >> testSuperStartsAboveTheMethodsClass [

	self assert: ProbeGrandchild new superRole equals: #parent
]

{ #category : 'tests' }
SendTest >> testSuperInNestedBlocks [

	self assert: ProbeGrandchild new superRoleBlock value equals: #parent
]

{ #category : 'tests' }
SendTest >> testSuperNotUnderstood [

	| message |
	message := [ ProbeChild new superMissing ] on: MessageNotUnderstood do: [ :error | error message ].
	self assert: message lookupClass equals: ProbeParent
]

{ #category : 'tests' }
SendTest >> testArgumentsAreEvaluatedLeftToRight [

	| log |
	log := OrderedCollection new.
	self
		assert: (ProbeParent new a: (self note: 1 in: log) b: (self note: 2 in: log) c: (self note: 3 in: log))
		equals: #( 1 2 3 ).
	self assert: log holds: #( 1 2 3 )
]

{ #category : 'tests' }
SendTest >> testFifteenArguments [

	self
		assert: (ProbeParent new a: 1 b: 2 c: 3 d: 4 e: 5 f: 6 g: 7 h: 8 i: 9 j: 10 k: 11 l: 12 m: 13 n: 14 o: 15)
		equals: #( 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 )
]

{ #category : 'tests' }
SendTest >> testOperandIsReadBeforeALaterStore [

	| a probe |
	a := 1.
	self assert: a + (a := 10) + a equals: 21.
	probe := ProbeFixed first: 1 second: 2.
	self assert: probe first + (probe first: 10; first) + probe first equals: 21
]

{ #category : 'tests' }
SendTest >> testDeepRecursion [

	self atMost: 2.
	self assert: (self depth: 20000) equals: 20000
]

{ #category : 'tests' }
SendTest >> testNotUnderstoodBuildsTheMessage [

	| message |
	message := ProbeEcho new perhaps: 1 with: #two.
	self assert: message selector equals: #perhaps:with:.
	self assert: message arguments equals: #( 1 #two ).
	self assert: message lookupClass equals: ProbeEcho.
	self assert: ProbeEcho new perhaps arguments equals: #( )
]

{ #category : 'tests' }
SendTest >> testNotUnderstoodSharesASiteWithRealMethods [

	| answers |
	answers := { ProbeParent new. ProbeEcho new. ProbeChild new } collect: [ :each | each role ].
	self assert: answers first equals: #parent.
	self assert: (answers at: 2) selector equals: #role.
	self assert: answers last equals: #child
]

{ #category : 'tests' }
SendTest >> testNotUnderstoodIsResumable [

	self assert: ([ 1 + nil role ] on: MessageNotUnderstood do: [ :error | error resume: 2 ]) equals: 3
]

{ #category : 'tests' }
SendTest >> testObjectAsMethod [

	| receiver |
	receiver := self cached: #receiver is: [
		| class |
		class := self newSubclassOf: Object.
		self in: class define: #with:and: answering: nil.
		"The array is edited directly, as Pharo's dictionary sends messages to what it is given."
		(class methodDict instVarAt: 2) doWithIndex: [ :each :index |
			each ifNotNil: [ (class methodDict instVarAt: 2) at: index put: ProbeEcho new ] ].
		class basicNew ].
	self assert: (receiver with: 1 and: 2) equals: { #with:and:. #( 1 2 ). receiver }
]

{ #category : 'tests' }
SendTest >> testNilMethodDictionary [

	| receiver answer |
	receiver := self cached: #receiver is: [
		| class instance |
		class := self newSubclassOf: ProbeEcho.
		instance := class basicNew.
		class methodDict: nil.
		instance ].
	answer := receiver perhaps: 3.
	self assert: answer first equals: #cannotInterpret.
	self assert: answer last selector equals: #perhaps:.
	self assert: answer last arguments equals: #( 3 )
]

{ #category : 'tests' }
SendTest >> testPerform [

	self assert: (3 perform: #negated) equals: -3.
	self assert: (3 perform: #+ with: 4) equals: 7.
	self assert: (3 perform: #between:and: with: 1 with: 2) equals: false.
	self assert: (ProbeParent new perform: #a:b:c: with: 1 with: 2 with: 3) equals: #( 1 2 3 )
]

{ #category : 'tests' }
SendTest >> testPerformWithChangingSelector [

	self assert: (#( #+ #- #* #max: ) collect: [ :each | 6 perform: each with: 2 ]) equals: #( 8 4 12 6 )
]

{ #category : 'tests' }
SendTest >> testPerformOfPerform [

	self assert: (3 perform: #perform:with: with: #+ with: 4) equals: 7.
	self assert: (3 perform: #perform:withArguments: withArguments: #( #+ #( 4 ) )) equals: 7
]

{ #category : 'tests' }
SendTest >> testPerformOfAFailingPrimitiveRunsItsFallback [

	self assert: ((ProbeBytes new: 1) perform: #at: with: 2) equals: #'bad index'
]

{ #category : 'tests' }
SendTest >> testPerformWithFifteenArguments [

	| arguments |
	arguments := #( 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ).
	self assert: (ProbeParent new perform: #a:b:c:d:e:f:g:h:i:j:k:l:m:n:o: withArguments: arguments) equals: arguments
]

{ #category : 'tests' }
SendTest >> testPerformNotUnderstood [

	self assert: (ProbeEcho new perform: #perhaps: with: 1) arguments equals: #( 1 ).
	self assert: (ProbeEcho new perform: #perhaps: withArguments: #( 2 )) arguments equals: #( 2 )
]

{ #category : 'tests' }
SendTest >> testPerformInSuperclass [

	self assert: (ProbeGrandchild new perform: #role withArguments: #( ) inSuperclass: ProbeChild) equals: #child
]

{ #category : 'tests' }
SendTest >> testPerformRefusesWrongArguments [

	self assertFailed: (self primitive: 83 on: 3 with: #+).
	self assertFailed: (self primitive: 83 on: 3 withAll: #( #negated 1 )).
	self assertFailed: (self primitive: 84 on: 3 withAll: #( #+ #( ) )).
	self assertFailed: (self primitive: 84 on: 3 withAll: #( #+ 4 )).
	self assertFailed: (self primitive: 100 on: 3 withAll: { #role. #( ). ProbeChild })
]

{ #category : 'tests' }
SendTest >> testMirrorPerform [

	self assert: (self primitive: 100 on: nil withAll: { ProbeChild new. #role. #( ). ProbeParent }) equals: #parent
]

{ #category : 'tests' }
SendTest >> testExecuteMethodRefusesWrongArguments [

	self assertFailed: (self primitive: 188 on: 3 withAll: { #( 1 ). ProbeParent >> #role }).
	self assertFailed: (self primitive: 188 on: 3 withAll: { #( ). 'no method' })
]

{ #category : 'tests' }
SendTest >> testRunPrimitiveByNumber [

	self assert: (self primitive: 118 on: 3 withAll: #( 1 #( 4 ) )) equals: 7.
	self assertFailed: (self primitive: 118 on: 3 withAll: #( 1 #( nil ) ))
]

{ #category : 'tests' }
SendTest >> testMirrorRunPrimitiveByNumber [

	self assert: (self primitive: 118 on: nil withAll: #( 3 1 #( 4 ) )) equals: 7
]
