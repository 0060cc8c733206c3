"
A change reaches all that depends on it, by whatever path the dependence arose.
"
Class {
	#name : 'DependencyTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
DependencyTest >> ask: anObject [

	^ anObject role
]

{ #category : 'fixtures' }
DependencyTest >> quietlyIn: aClass makeRoleAnswer: anObject [
	"As a tool that edits a dictionary by hand, and flushes every cache afterwards."

	| dictionary |
	dictionary := aClass methodDict.
	(dictionary instVarAt: 2)
		at: ((1 to: dictionary basicSize) detect: [ :index | (dictionary basicAt: index) == #role ])
		put: (MethodAssembler answering: anObject arguments: 0)
]

{ #category : 'fixtures' }
DependencyTest >> newClassAnswering: anObject [

	| class |
	class := self newSubclassOf: Object.
	self in: class define: #role answering: anObject.
	^ class
]

{ #category : 'tests' }
DependencyTest >> testEditADictionaryByHand [

	| class object |
	class := self newClassAnswering: 0.
	object := (self newSubclassOf: (self newSubclassOf: class)) basicNew.
	1 to: 3 do: [ :version |
		self assert: (self heat: [ self ask: object ]) equals: version - 1.
		self quietlyIn: class makeRoleAnswer: version.
		version = 2 ifTrue: [ self collect ].
		Object flushCache.
		self assert: (self ask: object) equals: version ]
]

{ #category : 'tests' }
DependencyTest >> testEditADictionaryThatTwoClassesShare [

	| first second |
	first := self newClassAnswering: #old.
	second := self newSubclassOf: Object.
	second superclass: Object methodDictionary: first methodDict format: Object format.
	self heat: [ self ask: first basicNew ].
	self quietlyIn: first makeRoleAnswer: #between.
	self heat: [ self ask: second basicNew ].
	self quietlyIn: first makeRoleAnswer: #new.
	Object flushCache.
	self assert: (self ask: first basicNew) equals: #new.
	self assert: (self ask: second basicNew) equals: #new
]

{ #category : 'tests' }
DependencyTest >> testForwardADictionary [

	| class object |
	class := self newClassAnswering: #old.
	object := (self newSubclassOf: class) basicNew.
	self heat: [ self ask: object ].
	class methodDict becomeForward: (self newClassAnswering: #new) methodDict.
	Object flushCache.
	self assert: (self ask: object) equals: #new
]

{ #category : 'tests' }
DependencyTest >> testChangeTheSuperclassOfAnAncestorTwice [

	| middle object |
	middle := self newSubclassOf: (self newClassAnswering: 0).
	object := (self newSubclassOf: (self newSubclassOf: middle)) basicNew.
	1 to: 2 do: [ :version |
		self assert: (self heat: [ self ask: object ]) equals: version - 1.
		middle basicSuperclass: (self newClassAnswering: version); flushCache.
		self assert: (self ask: object) equals: version ].
	self heat: [ self ask: object ].
	self quietlyIn: middle superclass makeRoleAnswer: #edited.
	Object flushCache.
	self assert: (self ask: object) equals: #edited
]

{ #category : 'tests' }
DependencyTest >> testChangeOneOfManyClassesAtASite [

	| objects ask |
	objects := (1 to: 10) collect: [ :each | (self newSubclassOf: (self newClassAnswering: each)) basicNew ].
	ask := [ objects collect: [ :each | each role ] ].
	self heat: ask.
	#( 1 4 10 ) do: [ :each | (objects at: each) class basicSuperclass: (self newClassAnswering: 0); flushCache ].
	self assert: ask value equals: #( 0 2 3 0 5 6 7 8 9 0 )
]

{ #category : 'tests' }
DependencyTest >> testForwardAnOldLiteralAgainAndAgain [

	| literal class object |
	literal := Array new: 1.
	class := self newClassAnswering: literal.
	object := class basicNew.
	self heat: [ self ask: object ].
	self collect.
	1 to: 4 do: [ :version |
		| replacement |
		replacement := Array new: version + 1.
		version even ifTrue: [ self scavenge; scavenge; scavenge ].
		literal becomeForward: replacement.
		self assert: (self heat: [ (self ask: object) size ]) equals: version + 1.
		self scavenge; scavenge; scavenge.
		self assert: (self ask: object) identicalTo: replacement ]
]

{ #category : 'tests' }
DependencyTest >> testPinALiteral [

	| literal object |
	literal := ByteArray new: 8.
	object := (self newClassAnswering: literal) basicNew.
	self heat: [ self ask: object ].
	self primitive: 184 on: literal with: true.
	literal at: 1 put: 7.
	self assert: (self heat: [ (self ask: object) at: 1 ]) equals: 7.
	self scavenge.
	self assert: (self ask: object) identicalTo: literal
]
