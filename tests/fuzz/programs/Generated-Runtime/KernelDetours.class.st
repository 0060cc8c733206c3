"
Redefines methods of the kernel. A detour counts itself and then runs the method that it replaced, so
everything still works, and a short cut that skips one shows in the count.
"
Class {
	#name : 'KernelDetours',
	#superclass : 'GeneratedProgram',
	#classVars : [
		'Originals',
		'Selectors'
	],
	#category : 'Generated-Runtime',
	#package : 'Generated-Runtime'
}

{ #category : 'redefining' }
KernelDetours class >> prepare [

	Selectors := self classes collect: [ :class | self selectorsOf: class ]
]

{ #category : 'redefining' }
KernelDetours class >> install: choice [
	"One class gets detours for half of its own methods, and of the primitives that it inherits."

	| class detours selectors |
	detours := Detours.
	class := self classes at: choice \\ self classes size + 1.
	Originals ifNil: [ Originals := OrderedCollection new ].
	(Originals anySatisfy: [ :each | each key == class ]) ifFalse: [
		Originals addLast: class -> class methodDict copy.
		selectors := Selectors at: choice \\ self classes size + 1.
		choice // self classes size \\ 2 + 1 to: selectors size by: 2 do: [ :index |
			| selector |
			selector := selectors at: index.
			class methodDict at: selector put: (self detourTo: (class lookupSelector: selector)) ] ].
	Detours := detours
]

{ #category : 'redefining' }
KernelDetours class >> remove [

	Originals ifNil: [ ^ self ].
	Originals do: [ :each | each key methodDict: each value ].
	Originals := nil
]

{ #category : 'redefining' }
KernelDetours class >> classes [

	^ { SmallInteger. SmallFloat64. BoxedFloat64. Float. Number. FullBlockClosure. Array. Object. Point. Behavior.
		SmallInteger. SmallFloat64. Float. FullBlockClosure }
]

{ #category : 'redefining' }
KernelDetours class >> selectorsOf: aClass [

	| selectors |
	selectors := OrderedCollection new.
	aClass withAllSuperclasses do: [ :class |
		class == ProtoObject ifFalse: [
			class methodDict keysAndValuesDo: [ :selector :method |
				((self mayRedefine: selector) and: [ (aClass lookupSelector: selector) == method and: [
					(class == aClass and: [ class ~~ Object ]) or: [ method primitive between: 1 and: 255 ] ] ])
					ifTrue: [ selectors addLast: selector ] ] ] ].
	^ selectors
]

{ #category : 'redefining' }
KernelDetours class >> mayRedefine: selector [
	"perform: is the judge of other sends."

	^ selector numArgs <= 2 and: [ (selector beginsWith: 'perform:') not ]
]

{ #category : 'redefining' }
KernelDetours class >> detourTo: aMethod [

	| detour |
	detour := (self >> (#( detour detour: detour:with: ) at: aMethod numArgs + 1)) shallowCopy.
	detour literalAt: (detour literals indexOf: #original) put: aMethod.
	^ detour
]

{ #category : 'detours' }
KernelDetours >> detour [

	Detours := Detours + 1.
	^ self withArgs: #( ) executeMethod: #original
]

{ #category : 'detours' }
KernelDetours >> detour: first [

	Detours := Detours + 1.
	^ self withArgs: { first } executeMethod: #original
]

{ #category : 'detours' }
KernelDetours >> detour: first with: second [

	Detours := Detours + 1.
	^ self withArgs: { first. second } executeMethod: #original
]
