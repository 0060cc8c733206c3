"
Whatever becomes of an object or its class, code reaches no further than the object's own header
allows. The change succeeds; only an access beyond the object fails.
"
Class {
	#name : 'ReshapedObjectTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'fixtures' }
ReshapedObjectTest >> outcomeOf: aBlock [

	^ aBlock on: Error do: [ :error | #failed ]
]

{ #category : 'fixtures' }
ReshapedObjectTest >> classUnder: parent slots: names methods: sources [

	| class |
	class := (parent << #Reshaped) slots: names; build.
	sources do: [ :each | class compile: each ].
	^ class
]

{ #category : 'fixtures' }
ReshapedObjectTest >> smallClass [

	^ self classUnder: Object slots: #( a ) methods: #( 'a ^ a' 'last ^ a' 'fill a := 1' )
]

{ #category : 'fixtures' }
ReshapedObjectTest >> largeClass [

	^ self classUnder: Object slots: #( a b c d e f g h ) methods: #(
		'a ^ a' 'setA: x a := x. ^ a' 'last ^ h' 'lastPlus ^ h ifNil: [ 0 ]' 'reader ^ [ h ]'
		'fill a := b := c := d := e := f := g := h := 12345'
		'read: action action value. ^ h'
		'write: action action value. h := 7. ^ 7'
		'readInBlock: action ^ [ action value. h ] value'
		'readInlined: action ^ self read: action'
		'readInLoop: action | x | 1 to: 3 do: [ :i | x := h. action value ]. ^ x'
		'readReified: action action value. thisContext privSender: thisContext sender. ^ h'
		'readAfterReified: action thisContext privSender: thisContext sender. action value. ^ h'
		'readUnwinding: action | x | action ensure: [ x := h ]. ^ x'
		'ignore: action action value. ^ self' )
]

{ #category : 'fixtures' }
ReshapedObjectTest >> give: aClass format: format [

	aClass superclass: aClass superclass methodDictionary: aClass methodDict format: format
]

{ #category : 'fixtures' }
ReshapedObjectTest >> strangers [
	"Each lacks an eighth field. Some have the size of an object that has one."

	^ { Object new. 1 @ 2. Array new: 7. WeakArray new: 2. ByteArray new: 64 withAll: 16.
		WordArray new: 16 withAll: 16. String new: 3. 1e300 * 10. 1 << 500.
		(MethodAssembler answering: 3 arguments: 0). (self class >> #strangers) shallowCopy }
]

{ #category : 'fixtures' }
ReshapedObjectTest >> assertFails: selector whenReceiver: change [

	| class runner |
	class := self largeClass.
	runner := [ :object :stranger :changes |
		| action |
		action := [ changes ifTrue: [ change value: object value: stranger ] ].
		selector value: object value: action ].
	self atMost: 1.
	self strangers , #( nil true 3 $a 1.5 ) do: [ :stranger |
		| object |
		self heat: [ runner value: class new value: nil value: false ].
		object := class new.
		self assert: (self outcomeOf: [ runner value: object value: stranger value: true ]) equals: #failed ].
	self collect
]

{ #category : 'fixtures' }
ReshapedObjectTest >> assertReplacedReceiverFails: aBlock [

	self assertFails: aBlock whenReceiver: [ :object :stranger |
		object == stranger ifFalse: [ object becomeForward: stranger copyHash: false ] ].
	self assertFails: aBlock whenReceiver: [ :object :stranger |
		object class == stranger class ifFalse: [ object class instSize = 8 ifTrue: [ object become: stranger ] ] ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedBeforeARead [

	self assertReplacedReceiverFails: [ :object :action | object read: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedBeforeAWrite [

	self assertReplacedReceiverFails: [ :object :action | object write: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedInABlock [

	self assertReplacedReceiverFails: [ :object :action | object readInBlock: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedInAnInlinedMethod [

	self assertReplacedReceiverFails: [ :object :action | object readInlined: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedInALoop [

	self assertReplacedReceiverFails: [ :object :action | object readInLoop: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedInAReifiedActivation [

	self assertReplacedReceiverFails: [ :object :action | object readReified: action ].
	self assertReplacedReceiverFails: [ :object :action | object readAfterReified: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedBeforeAnUnwindBlock [

	self assertReplacedReceiverFails: [ :object :action | object readUnwinding: action ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverOfAClosureReplaced [

	self assertReplacedReceiverFails: [ :object :action |
		| reader |
		reader := object reader.
		action value.
		reader value ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverReplacedInASuspendedProcess [

	| class |
	class := self largeClass.
	self heat: [ class new read: [ 1 ] ].
	self strangers do: [ :stranger |
		| object semaphore outcome |
		object := class new.
		semaphore := Semaphore new.
		[ outcome := self outcomeOf: [ object read: [ semaphore wait ] ] ] forkAt: self higher.
		object become: stranger.
		semaphore signal.
		self assert: outcome equals: #failed ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testRunningMethodGoesOnWithAnyReceiver [

	| class |
	class := self largeClass.
	self heat: [ class new ignore: [ 1 ] ].
	self strangers do: [ :stranger |
		| object expected |
		object := class new.
		expected := stranger class.
		self assert: (object ignore: [ object become: stranger ]) class identicalTo: expected ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testRunningMethodReadsTheFieldsOfALargerReceiver [

	| class object |
	class := self largeClass.
	self heat: [ class new read: [ 1 ] ].
	object := class new.
	self assert: (object read: [ object become: (1 to: 20) asArray ]) equals: 8
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverBecomesBytesOfItsOwnSize [

	| class |
	class := self classUnder: Object slots: #( x ) methods: #( 'swapWith: other x := 1. self become: other. ^ x printString' ).
	self heat: [
		self assert: (self outcomeOf: [ class new swapWith: (ByteArray new: 8 withAll: 16) ]) equals: #failed ]
]

{ #category : 'fixtures' }
ReshapedObjectTest >> spareContext [

	^ Context sender: nil receiver: self method: self class >> #spareContext arguments: #( )
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverBecomesAContext [
	"Its slots above the stack pointer hold garbage, and a store must not move that pointer over them."

	| class object |
	class := self largeClass.
	class compile: 'stretch: action action value. c := 15. ^ c'.
	self heat: [ class new read: [ 1 ]; stretch: [ 1 ] ].
	object := class new.
	self assert: (object read: [ object becomeForward: self spareContext ]) isNil.
	object := class new.
	self assert: (object stretch: [ object becomeForward: [ thisContext ] value ]) equals: 15.
	self collect.
	self assert: ((1 to: 15) allSatisfy: [ :i | (object at: i) isNil ])
]

{ #category : 'tests' }
ReshapedObjectTest >> testReceiverIsAdoptedByContext [

	| class object |
	class := self largeClass.
	class compile: 'stretch: action action value. c := 1000. ^ c'.
	self heat: [ class new stretch: [ 1 ] ].
	object := class new.
	self assert: (self outcomeOf: [ object stretch: [ Context adoptInstance: object ] ]) equals: #failed.
	self assert: object class identicalTo: Context.
	self collect
]

{ #category : 'tests' }
ReshapedObjectTest >> testClosureWhoseReceiverIsAContext [

	| class reader |
	class := self largeClass.
	reader := class new reader.
	reader class name = #FullBlockClosure ifFalse: [ ^ self atMost: 1 ].
	self heat: [ reader value ].
	reader instVarNamed: 'receiver' put: [ thisContext ] value.
	self assert: (self heat: [ reader value ]) isNil
]

{ #category : 'fixtures' }
ReshapedObjectTest >> assertMisfitsAfter: change [
	"The instances of a class with one field come to have a class with eight."

	| small large all use |
	small := self smallClass.
	large := self largeClass.
	all := (1 to: 20) collect: [ :each | small new ].
	use := [ :object | self outcomeOf: [ object fill. object last ] ].
	self heat: [ use value: all first. use value: large new ].
	change value: small value: large.
	self heat: [
		self assert: (use value: all first class new) equals: 12345.
		self assert: (use value: all last) equals: #failed ].
	all do: [ :each |
		self assert: (each setA: 3) equals: 3.
		self assert: each a equals: 3.
		self assert: (self outcomeOf: [ each last ]) equals: #failed.
		self assert: (self outcomeOf: [ each reader value ]) equals: #failed.
		self assert: (self outcomeOf: [ each perform: #lastPlus ]) equals: #failed.
		self assert: (self outcomeOf: [ each shallowCopy last ]) equals: #failed.
		self assertFailed: (self primitive: 73 on: each with: 8) ].
	self collect.
	self assert: (use value: all first) equals: #failed
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassForwardedToALargerOne [

	self assertMisfitsAfter: [ :small :large | small becomeForward: large ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassForwardedWithoutItsHash [

	self assertMisfitsAfter: [ :small :large | small becomeForward: large copyHash: false ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassSwappedWithALargerOne [

	self assertMisfitsAfter: [ :small :large | small become: large ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassFormatGrown [

	self assertMisfitsAfter: [ :small :large |
		small superclass: large methodDictionary: MethodDictionary new format: large format ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassGivenTheStateOfALargerOne [

	self assertMisfitsAfter: [ :small :large |
		1 to: 3 do: [ :i | small instVarAt: i put: (large instVarAt: i) ] ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassGivenOnlyTheMethodsOfALargerOne [

	| large |
	large := self largeClass.
	{ [ :class | class methodDict: large methodDict ].
	[ :class | class methodDict: MethodDictionary new; superclass: large ] } do: [ :change |
		| small object |
		small := self smallClass.
		object := small new.
		self heat: [ object last ].
		change value: small.
		self heat: [ self assert: (self outcomeOf: [ object last ]) equals: #failed ] ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testInstanceMadeWhileItsClassWasSmaller [

	| class format small |
	class := self largeClass.
	format := class format.
	self give: class format: self smallClass format.
	small := class basicNew.
	self give: class format: format.
	self heat: [ class new fill; last ].
	self assert: (self outcomeOf: [ small fill ]) equals: #failed.
	self assert: (self outcomeOf: [ small last ]) equals: #failed
]

{ #category : 'tests' }
ReshapedObjectTest >> testObjectAdoptedWhileItsClassWasSmaller [

	| class format small |
	class := self largeClass.
	format := class format.
	self heat: [ class new fill ].
	small := self smallClass new.
	self give: class format: small class format.
	class adoptInstance: small.
	self give: class format: format.
	self heat: [ self assert: (self outcomeOf: [ small fill ]) equals: #failed ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testSuperSendToAMisfit [

	| child format small |
	child := self classUnder: self largeClass slots: #( ) methods: #( 'viaSuper ^ super last' 'fillViaSuper super fill' ).
	format := child format.
	self heat: [ child new fillViaSuper; viaSuper ].
	self give: child format: self smallClass format.
	small := child basicNew.
	self give: child format: format.
	self heat: [
		child new fillViaSuper; viaSuper.
		self assert: (self outcomeOf: [ small viaSuper ]) equals: #failed.
		self assert: (self outcomeOf: [ small fillViaSuper ]) equals: #failed ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testMegamorphicSendToAMisfit [

	| large classes objects small |
	large := self largeClass.
	classes := (1 to: 9) collect: [ :each | self newSubclassOf: large ].
	objects := classes collect: [ :each | each new ].
	self give: classes last format: self smallClass format.
	small := classes last basicNew.
	self give: classes last format: large format.
	self heat: [
		self assert: (objects , { small } count: [ :each | (self outcomeOf: [ each last ]) isNil ]) equals: 9 ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassWithNoFormatStillAnswers [

	| class object |
	class := self largeClass.
	object := class new fill.
	self heat: [ object last ].
	self give: class format: nil.
	self assert: (self heat: [ object last ]) equals: 12345.
	self assertFailed: (self primitive: 70 on: class).
	class methodDict: self smallClass methodDict.
	self assert: (object fill; last) equals: 1
]

{ #category : 'fixtures' }
ReshapedObjectTest >> indexableClasses [

	^ { Array. WeakArray. ProbeMixed. ByteArray. DoubleByteArray. WordArray. DoubleWordArray }
]

{ #category : 'fixtures' }
ReshapedObjectTest >> observe: anObject [

	^ self outcomeOf: [ { anObject basicSize. anObject basicAt: 1. anObject basicAt: 3 put: 5.
		anObject shallowCopy basicAt: 3. self outcomeOf: [ anObject basicAt: 4 ] } ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testElementsFollowTheHeaderAndNotTheClass [

	self atMost: 1.
	(self indexableClasses copyWithout: ProbeMixed) do: [ :old |
		(self indexableClasses copyWithout: ProbeMixed) , { Object } do: [ :new |
			| class object |
			class := self newSubclassOf: Object.
			self give: class format: old format.
			object := class basicNew: 3.
			object basicAt: 1 put: 16.
			self give: class format: new format.
			1 to: self class hotRuns // 8 + 1 do: [ :each |
				self assert: (self observe: object) equals: #( 3 16 5 5 failed ) ] ] ].
	self collect
]

{ #category : 'tests' }
ReshapedObjectTest >> testHotIndexingMeetsAnInstanceOfAnotherFormat [

	self indexableClasses do: [ :new |
		| class bytes reader |
		class := self classUnder: Object slots: #( ) methods: #( 'probe ^ { self basicSize. self basicAt: 1. self basicAt: 1 put: 16 }' ).
		self give: class format: ByteArray format.
		bytes := class basicNew: 1.
		self give: class format: new format.
		self heat: [ (class basicNew: 2) probe ].
		self assert: bytes probe equals: #( 1 0 16 ) ].
	self collect
]

{ #category : 'tests' }
ReshapedObjectTest >> testIndexedSlotsAfterTheFixedCountHasGrown [

	| class object |
	class := self classUnder: Object slots: #( ) methods: #( 'probe ^ { self basicSize. self instVarAt: 1 }' 'ninth ^ self instVarAt: 9' 'first ^ self basicAt: 1' ).
	self give: class format: 3 << 16 + 1.
	object := class basicNew: 2.
	self give: class format: 3 << 16 + 9.
	self heat: [ (class basicNew: 2) probe; ninth; first ].
	self assert: object probe equals: #( 0 nil ).
	self assert: (self outcomeOf: [ object ninth ]) equals: #failed.
	self assert: (self outcomeOf: [ object first ]) equals: #failed
]

{ #category : 'tests' }
ReshapedObjectTest >> testFieldsOfAnObjectThatIsStillBytes [

	| class bytes |
	class := self largeClass.
	self give: class format: ByteArray format.
	bytes := class basicNew: 64.
	self give: class format: self largeClass format.
	self heat: [ class new fill; last ].
	self assert: (self outcomeOf: [ bytes last ]) equals: #failed.
	self assert: (self outcomeOf: [ bytes fill ]) equals: #failed.
	self assert: (bytes basicAt: 1) equals: 0
]

{ #category : 'tests' }
ReshapedObjectTest >> testNewFollowsTheFormat [

	| class make |
	class := self smallClass.
	make := [ class basicNew ].
	self heat: make.
	self give: class format: self largeClass format.
	self assert: ((self heat: make) instVarAt: 8) isNil.
	self give: class format: ByteArray format.
	self assert: (self heat: make) basicSize equals: 0
]

{ #category : 'fixtures' }
ReshapedObjectTest >> with: aClass format: format do: aBlock [

	| old |
	old := aClass format.
	self give: aClass format: format.
	^ aBlock ensure: [ self give: aClass format: old ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassesThatTheVMKnowsMakeNoOtherShapes [

	self atMost: 1.
	{ Array. Context. BoxedFloat64 } do: [ :class |
		self assert: (self with: class format: ByteArray format do: [ class primitiveNew: 64 ]) isNil ].
	self collect
]

{ #category : 'tests' }
ReshapedObjectTest >> testPointsAfterTheirFormatHasChanged [

	| make point |
	make := [ :x | x @ 2 ].
	point := self heat: [ make value: 1 ].
	self with: Point format: self largeClass format do: [
		self assert: (self outcomeOf: [ point withArgs: #( ) executeMethod: self largeClass >> #last ]) equals: #failed.
		self assert: ((make value: 1) instVarAt: 8) isNil.
		self assert: point y equals: 2 ].
	self assert: (self heat: [ make value: 1 ]) equals: point
]

{ #category : 'tests' }
ReshapedObjectTest >> testMessageAfterItsFormatHasChanged [

	| class |
	class := self classUnder: Object slots: #( ) methods: #( 'doesNotUnderstand: message ^ message' ).
	self heat: [ class new foo ].
	self assert: (self with: Message format: ByteArray format do: [ class new foo ]) first equals: #foo
]

{ #category : 'fixtures' }
ReshapedObjectTest >> classUsingAGlobal [

	| class |
	class := (Object << #Reshaped) sharedVariables: #( Shared ); build.
	class
		compile: 'read: action action value. ^ Shared';
		compile: 'write: action action value. Shared := 7. ^ 7';
		compile: 'skip: action Shared := 7. action value. ^ 8'.
	^ class
]

{ #category : 'tests' }
ReshapedObjectTest >> testBindingReplaced [

	self atMost: 1.
	{ Object new. Array new: 1. ByteArray new: 16 withAll: 16. self spareContext. nil. 3 } do: [ :stranger |
		#( #read: #write: #skip: ) do: [ :selector |
			| class binding object |
			class := self classUsingAGlobal.
			binding := class bindingOf: #Shared.
			object := class new.
			self heat: [ object perform: selector with: [ 1 ] ].
			self
				assert: (self outcomeOf: [ object perform: selector with: [ binding becomeForward: stranger copyHash: false ] ])
				equals: (selector == #skip: ifTrue: [ 8 ] ifFalse: [ #failed ]).
			self assert: (self outcomeOf: [ object perform: selector with: [ 1 ] ]) equals: #failed ] ].
	self collect
]

{ #category : 'tests' }
ReshapedObjectTest >> testBindingSwappedAndSwappedBack [

	| class binding bytes |
	class := self classUsingAGlobal.
	binding := class bindingOf: #Shared.
	bytes := ByteArray new: 8 * binding class instSize withAll: 16.
	self heat: [ class new write: [ 1 ]; read: [ 1 ] ].
	binding become: bytes.
	self assert: (self outcomeOf: [ class new read: [ 1 ] ]) equals: #failed.
	binding become: bytes.
	self assert: (self heat: [ class new read: [ 1 ] ]) equals: 7
]

{ #category : 'tests' }
ReshapedObjectTest >> testCompiledBlockReplaced [

	self atMost: 1.
	{ Object new. ByteArray new: 40 withAll: 255. nil. 3 } do: [ :stranger |
		| class block |
		class := self classUnder: Object slots: #( ) methods: #( 'run: x ^ [ x ] value' ).
		block := (class >> #run:) literals detect: [ :each | each isCompiledBlock ] ifNone: [ ^ self ].
		self heat: [ class new run: 1 ].
		block becomeForward: stranger copyHash: false.
		self assert: (self outcomeOf: [ class new run: 1 ]) equals: #failed ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testRunningClosureReplaced [

	self atMost: 1.
	self strangers do: [ :stranger |
		| closure run |
		run := [ :changes |
			| copied |
			copied := 5.
			closure := [ changes ifTrue: [ closure become: stranger ]. copied ].
			closure value ].
		self heat: [ run value: false ].
		self assert: (run value: true) equals: 5 ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testTempVectorReplaced [

	| class |
	class := self classUnder: Object slots: #( ) methods: #( 'counter | m n | m := n := 0. ^ [ :action | action value. m := n := n + 1 ]' ).
	{ Object new. Array new: 1. ByteArray new: 16 withAll: 16. nil. 3 } do: [ :stranger |
		| counter |
		counter := class new counter.
		self heat: [ counter value: [ 1 ] ].
		self
			assert: (self outcomeOf: [ counter value: [ (counter at: 1) becomeForward: stranger copyHash: false ] ])
			equals: #failed.
		self assert: (self outcomeOf: [ counter value: [ 1 ] ]) equals: #failed ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testWaitingProcessReplaced [

	self atMost: 2.
	self strangers , { Array new: 4 } do: [ :stranger |
		| semaphore |
		semaphore := Semaphore new.
		([ semaphore wait ] forkAt: self higher) become: stranger.
		self assertFailed: (self primitive: 85 on: semaphore) ].
	self collect
]

{ #category : 'tests' }
ReshapedObjectTest >> testRunnableProcessReplaced [

	self atMost: 2.
	self strangers do: [ :stranger |
		| hasRun |
		hasRun := false.
		[ hasRun := true ] fork become: stranger.
		Processor yield.
		self deny: hasRun ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testSchedulerKeepsItsShape [

	self atMost: 2.
	{ Processor. Processor activeProcess. Processor instVarAt: 1. (Processor instVarAt: 1) last.
	Smalltalk specialObjectsArray at: 4. Smalltalk specialObjectsArray } do: [ :part |
		self should: [ part becomeForward: (ByteArray new: 64) ] raise: Error.
		self should: [ Object new become: part ] raise: Error ].
	self should: [ Smalltalk specialObjectsArray becomeForward: (Array new: 3) ] raise: Error
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassWithInstancesStaysAClass [

	| small large object |
	self atMost: 2.
	small := self smallClass.
	large := self largeClass.
	object := small new.
	self should: [ small becomeForward: Object new ] raise: Error.
	{ small. large } elementsForwardIdentityTo: { large. 'text' copy }.
	self assert: (object setA: 3) equals: 3
]

{ #category : 'tests' }
ReshapedObjectTest >> testClassWhoseInstancesAreGarbageCanBeReplaced [

	| class |
	self atMost: 2.
	class := self smallClass.
	[ class new. nil ] value.
	class becomeForward: 'text' copy.
	self assert: class equals: 'text'.
	class := self smallClass.
	[ class new. nil ] value.
	class become: 'text' copy.
	self assert: class equals: 'text'
]

{ #category : 'tests' }
ReshapedObjectTest >> testASendForgetsAClassWhoseIndexIsGivenAgain [
	"The methods are defined beforehand, since that flushes the send."

	| model |
	self atMost: 2.
	model := self newSubclassOf: Object.
	self in: model define: #isString answering: true.
	1 to: 6 do: [ :round |
		| answers |
		answers := [
			| class |
			class := self newSubclassOf: (round even ifTrue: [ model ] ifFalse: [ Object ]).
			(1 to: 3) collect: [ :each | class basicNew isString ] ] value.
		self assert: answers equals: (Array new: 3 withAll: round even).
		self collect ]
]

{ #category : 'tests' }
ReshapedObjectTest >> testASendForgetsAMethodThatHasDiedWithNoFlush [
	"Running code that has inlined a method keeps it alive."

	| class methods index replaced |
	self atMost: 2.
	class := self newSubclassOf: Object.
	self in: class define: #label answering: 0.
	methods := class methodDict instVarAt: 2.
	index := (1 to: methods size) detect: [ :each | (methods at: each) notNil ].
	1 to: 6 do: [ :round |
		[
		replaced := WeakArray with: (methods at: index).
		methods at: index put: (MethodAssembler answering: round arguments: 0).
		nil ] value.
		self collect.
		replaced first ifNotNil: [ ^ self ].
		3 timesRepeat: [ self assert: class basicNew label equals: round ] ]
]
