"
Allocation, copying, identity, class change and enumeration.
"
Class {
	#name : 'ObjectPrimitivesTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Primitives',
	#package : 'Conformance-Primitives'
}

{ #category : 'tests' }
ObjectPrimitivesTest >> testNewClearsSlots [

	| probe |
	probe := ProbeMany basicNew.
	self assert: { probe slotAt: 1. probe slotAt: 18 } equals: #( nil nil )
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testNewRefusesTheWrongKindOfClass [

	self assertFailed: (self primitive: 70 on: ProbeBytes).
	self assertFailed: (self primitive: 70 on: SmallInteger).
	self assertFailed: (self primitive: 71 on: ProbeFixed with: 1).
	self assertFailed: (self primitive: 71 on: Character with: 0).
	self assertFailed: (self primitive: 71 on: CompiledMethod with: 16)
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testNewRefusesABadSize [

	#( -1 nil 1.0 ) do: [ :each | self assert: (self primitive: 71 on: Array with: each) equals: #'bad argument' ]
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testNewRefusesAnImpossibleSize [

	self atMost: 2.
	self assertFailed: (self primitive: 71 on: Array with: SmallInteger maxVal).
	self assertFailed: (self primitive: 71 on: ByteArray with: SmallInteger maxVal)
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testNewMethodRefusesBadOperands [

	self assertFailed: (self primitive: 79 on: CompiledMethod withAll: #( -1 2 )).
	self assertFailed: (self primitive: 79 on: CompiledMethod withAll: #( 4 nil )).
	self assertFailed: (self primitive: 79 on: Array withAll: #( 4 2 ))
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testOneSiteInstantiatesManyClasses [

	| classes |
	classes := { Object. ProbeFixed. ProbeMany. Point. ProbeEphemeron }.
	self assert: (classes collect: [ :each | each basicNew class ]) equals: classes
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testInstanceSize [

	self assert: (self primitive: 181 on: Object) equals: 16.
	self assert: (self primitive: 181 on: ProbeFixed) equals: 24.
	self assert: (self primitive: 181 on: ProbeBytes with: 9) equals: 24.
	self assert: (self primitive: 181 on: ProbePointers with: 255) equals: 2056
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testCopyOfEachFormat [

	self atMost: 200.
	{ ProbePointers. ProbeMixed. ProbeWeak. ProbeBytes. ProbeShorts. ProbeWords. ProbeLongs } do: [ :class |
		#( 3 301 ) do: [ :size |
			| original copy |
			original := class new: size.
			original at: size put: 7.
			copy := original duplicate.
			original at: size put: 8.
			self assert: { copy class. copy size. copy at: size } equals: { class. size. 7 } ] ]
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testCopyIsNeitherReadOnlyNorPinned [

	| original |
	self atMost: 20.
	original := ProbeBytes new: 1.
	original pinned: true; locked: true.
	self deny: original duplicate locked.
	self deny: original duplicate pinned
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testCopyOfAnImmediate [

	self assert: (self primitive: 148 on: 3) equals: 3
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testCopyOfAMethodRuns [

	self assert: (nil withArgs: #( ) executeMethod: (self primitive: 148 on: ProbeParent >> #role)) equals: #parent
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testTakeState [

	| probe |
	probe := ProbeFixed new.
	probe takeStateOf: (ProbeFixed first: 1 second: 2).
	self assert: probe sum equals: 3.
	self assertFailed: (probe takeStateOf: ProbeMany new).
	self assertFailed: ((ProbePointers new: 1) takeStateOf: (ProbePointers new: 2))
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testIdentity [

	| probe |
	probe := ProbeFixed new.
	self assert: (self primitive: 110 on: probe with: probe).
	self assert: (self primitive: 169 on: probe with: probe duplicate).
	self assert: { 1.5 == (1.0 + 0.5). $a == (Character value: 97). 1 == 1.0 } equals: #( true true false )
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testIdentityHashIsInRangeAndStable [

	| probe hash |
	probe := ProbeFixed new.
	hash := self primitive: 75 on: probe.
	self assert: (hash between: 1 and: (self primitive: 176 on: nil)).
	self assert: (self primitive: 75 on: probe) equals: hash
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testIdentityHashesAreSpread [

	| seen |
	self atMost: 1.
	seen := Set new.
	1000 timesRepeat: [ seen add: (self primitive: 75 on: Object new) ].
	self assert: seen size > 990
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testClassHashIsStable [

	| class hash |
	self atMost: 20.
	class := self newSubclassOf: Object.
	hash := self primitive: 175 on: class.
	self assert: class basicNew class identicalTo: class.
	self assert: (self primitive: 175 on: class) equals: hash
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testPointsTo [

	| probe |
	probe := ProbeMixed new: 1.
	probe first: #a; at: 1 put: 3.
	self assert: { probe holds: #a. probe holds: 3. probe holds: #b. (ProbeBytes new: 8) holds: 0 } equals: #( true true false false )
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testChangeClassKeepsSlotsAndHash [

	| probe hash |
	probe := ProbeFixed first: 1 second: 2.
	hash := probe identityHash.
	probe takeClassOf: ProbeSwapped new.
	self assert: { probe class. probe first. probe identityHash } equals: { ProbeSwapped. 2. hash }
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testChangeClassRereadsBytesAtAnotherWidth [

	| probe |
	probe := ProbeBytes new: 4.
	probe at: 1 put: 1; at: 4 put: 2.
	self primitive: 160 on: ProbeWords with: probe.
	self assert: { probe size. probe at: 1 } equals: #( 1 16r2000001 )
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testChangeClassRefusesAnotherShape [

	self assertFailed: (ProbeFixed new takeClassOf: ProbeMany new).
	self assertFailed: ((ProbeBytes new: 8) takeClassOf: (ProbePointers new: 1)).
	self assertFailed: ((ProbeBytes new: 3) takeClassOf: (ProbeWords new: 1)).
	self assertFailed: (self primitive: 160 on: ProbeFixed with: 3)
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testChangeClassRefusesToShowPointersAsBytes [

	self assertFailed: (ProbeFixed new takeClassOf: (ProbeBytes new: 16))
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testAllInstances [

	| class old young found |
	self atMost: 1.
	class := self newSubclassOf: Object.
	self assert: (self primitive: 177 on: class) equals: #( ).
	old := class basicNew.
	self collect.
	young := class basicNew.
	found := self primitive: 177 on: class.
	self assert: found size equals: 2.
	self assert: ((found includes: old) and: [ found includes: young ])
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testSteppingThroughInstances [

	| class kept each count |
	self atMost: 1.
	class := self newSubclassOf: Object.
	self assertFailed: (self primitive: 77 on: class).
	kept := (1 to: 3) collect: [ :index | class basicNew ].
	self collect.
	count := 0.
	each := self primitive: 77 on: class.
	[ kept includes: each ] whileTrue: [ count := count + 1. each := self primitive: 78 on: each ].
	self assertFailed: each.
	self assert: count equals: 3
]

{ #category : 'tests' }
ObjectPrimitivesTest >> testAllObjects [

	| probe |
	self atMost: 1.
	probe := ProbeFixed new.
	self assert: (self primitive: 132 on: (self primitive: 178 on: nil) with: probe).
	self assert: (self primitive: 138 on: self) equals: nil.
	self assert: (self primitive: 139 on: nil) equals: false
]
