"
A class or an extension, as the CompilerPlugin has read it.
"
Class {
	#name : 'TonelFile',
	#superclass : 'Object',
	#instVars : [
		'place',
		'name',
		'methods',
		'superclassName',
		'package',
		'instSpec',
		'slots',
		'sharedVariables',
		'classSlots',
		'pools'
	],
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'loading' }
TonelFile class >> loadAll: paths [
	"Loads files and folders: the classes, then all methods, then each class-side #initialize.
	Answers the classes."
	| answer definitions classes |
	answer := Compiler check: (self primitiveRead: (paths asArray collect: [ :each |
		each asFileReference pathString utf8Encoded ])).
	definitions := answer first collect: [ :each | self new setFields: each ].
	classes := definitions collect: [ :each | each defineClass ].
	definitions do: [ :each | each attachPools; compileMethods ].
	answer second do: [ :each | (self new setFields: each) compileMethods ].
	classes do: [ :each | (each class includesSelector: #initialize) ifTrue: [ each initialize ] ].
	^ classes
]

{ #category : 'loading' }
TonelFile class >> primitiveRead: paths [
	<primitive: 'primitiveReadTonel' module: 'CompilerPlugin'>
	^ self primitiveFailed
]

{ #category : 'initialization' }
TonelFile >> setFields: anArray [
	| fields |
	fields := anArray readStream.
	place := fields next asString fromSystemBytes.
	name := fields next utf8Decoded.
	methods := fields next.
	superclassName := fields next utf8Decoded.
	package := fields next utf8Decoded.
	instSpec := fields next.
	slots := self namesIn: fields next.
	sharedVariables := self namesIn: fields next.
	classSlots := self namesIn: fields next.
	pools := self namesIn: fields next
]

{ #category : 'loading' }
TonelFile >> defineClass [
	^ self reportingErrors: [
		ClassBuilder new
			name: name;
			superclass: (superclassName = 'nil' ifFalse: [ self classNamed: superclassName ]);
			package: package;
			instSpec: (instSpec >= 0 ifTrue: [ instSpec ]);
			slots: slots;
			sharedVariables: sharedVariables;
			classSlots: classSlots;
			install ]
]

{ #category : 'loading' }
TonelFile >> attachPools [
	"A pool may be defined after a class that uses it."
	self reportingErrors: [
		(self classNamed: name) sharedPools: (pools collect: [ :each | self classNamed: each ]) ]
]

{ #category : 'loading' }
TonelFile >> compileMethods [
	| class |
	class := self reportingErrors: [ self classNamed: name ].
	methods do: [ :fields |
		| isClassSide source |
		isClassSide := fields first.
		source := fields second.
		(isClassSide ifTrue: [ class class ] ifFalse: [ class ]) compiler
			file: fields third asString fromSystemBytes line: fields fourth column: fields last;
			installBytes: source ]
]

{ #category : 'private' }
TonelFile >> namesIn: anArray [
	^ anArray collect: [ :each | each utf8Decoded ]
]

{ #category : 'private' }
TonelFile >> reportingErrors: aBlock [
	^ aBlock
		on: Error
		do: [ :error | SyntaxErrorNotification signal: place , ': ' , error messageText ]
]

{ #category : 'private' }
TonelFile >> classNamed: aString [
	| class |
	class := Smalltalk at: aString asSymbol ifAbsent: [ nil ].
	class isClass ifFalse: [ self error: 'the class ' , aString , ' is not defined' ].
	^ class
]
