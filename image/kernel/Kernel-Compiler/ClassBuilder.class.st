"
Makes a class, as in (Object << #Name) slots: #( a b ); package: 'P'; install.
Methods keep no source, so a class that exists can be defined again only with the same layout.
"
Class {
	#name : 'ClassBuilder',
	#superclass : 'Object',
	#instVars : [
		'superclass',
		'name',
		'slots',
		'classSlots',
		'sharedVariables',
		'sharedPools',
		'package',
		'instSpec'
	],
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'initialization' }
ClassBuilder >> initialize [
	slots := classSlots := sharedVariables := sharedPools := #( ).
	package := 'Unpackaged'
]

{ #category : 'accessing' }
ClassBuilder >> superclass: aClass [
	superclass := aClass
]

{ #category : 'accessing' }
ClassBuilder >> name: aString [
	name := aString ifNotNil: [ aString asSymbol ]
]

{ #category : 'accessing' }
ClassBuilder >> slots: names [
	slots := self symbolsFrom: names
]

{ #category : 'accessing' }
ClassBuilder >> classSlots: names [
	classSlots := self symbolsFrom: names
]

{ #category : 'accessing' }
ClassBuilder >> sharedVariables: names [
	sharedVariables := self symbolsFrom: names
]

{ #category : 'accessing' }
ClassBuilder >> sharedPools: pools [
	sharedPools := pools asArray collect: [ :each |
		each isString ifTrue: [ Smalltalk at: each asSymbol ] ifFalse: [ each ] ]
]

{ #category : 'accessing' }
ClassBuilder >> package: aString [
	package := aString
]

{ #category : 'accessing' }
ClassBuilder >> tag: aString [
]

{ #category : 'accessing' }
ClassBuilder >> instSpec: anInteger [
	instSpec := anInteger
]

{ #category : 'building' }
ClassBuilder >> build [
	| metaclass |
	metaclass := Metaclass basicNew.
	self
		define: metaclass
		under: (superclass ifNil: [ Class ] ifNotNil: [ superclass class ])
		slots: classSlots
		instSpec: nil.
	self define: metaclass new under: superclass slots: slots instSpec: instSpec.
	^ self complete: metaclass instanceSide
]

{ #category : 'building' }
ClassBuilder >> install [
	| class |
	class := self build.
	Smalltalk globals at: name ifPresent: [ :old | ^ self redefine: old as: class ].
	superclass ifNotNil: [ superclass addSubclass: class ].
	^ Smalltalk at: name put: class
]

{ #category : 'private' }
ClassBuilder >> symbolsFrom: names [
	^ names asArray collect: [ :each | each asSymbol ]
]

{ #category : 'private' }
ClassBuilder >> define: aBehavior under: parent slots: names instSpec: declared [
	| all spec |
	all := (parent ifNil: [ #( ) ] ifNotNil: [ parent allInstVarNames ]) , names.
	names do: [ :each |
		(all occurrencesOf: each) > 1 ifTrue: [
			self error: 'the instance variable ''' , each
				, ''' is declared twice or already inherited' ] ].
	spec := declared ifNil: [ parent ifNil: [ 0 ] ifNotNil: [ parent instSpec ] ].
	all ifNotEmpty: [
		spec >= 7 ifTrue: [ self error: 'a class of this type cannot have instance variables' ].
		(spec = 0 or: [ spec = 2 ]) ifTrue: [ spec := spec + 1 ] ].
	aBehavior
		superclass: parent methodDictionary: MethodDictionary new format: spec << 16 + all size;
		setInstVarNames: names
]

{ #category : 'private' }
ClassBuilder >> complete: aClass [
	aClass setName: name package: package pools: sharedPools.
	sharedVariables do: [ :each | aClass addClassVarNamed: each ].
	^ aClass
]

{ #category : 'private' }
ClassBuilder >> redefine: old as: new [
	(old isClass and: [ (self layoutOf: old) = (self layoutOf: new) ]) ifFalse: [
		^ self error: name , ' is already defined with another superclass or layout' ].
	^ self complete: old
]

{ #category : 'private' }
ClassBuilder >> layoutOf: aClass [
	^ { aClass superclass. aClass format. aClass instVarNames. aClass class instVarNames }
]
