"
A string of which there is only one with given characters.
"
Class {
	#name : 'Symbol',
	#superclass : 'String',
	#classVars : [
		'Table'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
Symbol class >> intern: aString [
	^ Table intern: aString
]

{ #category : 'instance creation' }
Symbol class >> useTable: aSymbolTable [
	Table := aSymbolTable
]

{ #category : 'accessing' }
Symbol >> species [
	^ String
]

{ #category : 'accessing' }
Symbol >> flushCache [
	<primitive: 119>
	^ self primitiveFailed
]

{ #category : 'comparing' }
Symbol >> = other [
	^ self == other or: [ other isSymbol not and: [ super = other ] ]
]

{ #category : 'testing' }
Symbol >> isSymbol [
	^ true
]

{ #category : 'testing' }
Symbol >> isBinary [
	^ self notEmpty and: [ self allSatisfy: [ :each | '+-*/\~<>=@%|&?!,' includes: each ] ]
]

{ #category : 'testing' }
Symbol >> isKeyword [
	^ self endsWith: ':'
]

{ #category : 'converting' }
Symbol >> asSymbol [
	^ self
]

{ #category : 'converting' }
Symbol >> asString [
	^ self copyFrom: 1 to: self size
]

{ #category : 'evaluating' }
Symbol >> value: anObject [
	^ anObject perform: self
]

{ #category : 'evaluating' }
Symbol >> cull: anObject [
	^ anObject perform: self
]

{ #category : 'evaluating' }
Symbol >> value: anObject value: argument [
	^ anObject perform: self with: argument
]

{ #category : 'copying' }
Symbol >> shallowCopy [
]

{ #category : 'printing' }
Symbol >> printOn: aStream [
	| isPlain |
	isPlain := self notEmpty and: [
		self first isLetter and: [
			self allSatisfy: [ :each | each isAlphaNumeric or: [ ':_' includes: each ] ] ] ].
	aStream nextPut: $#.
	isPlain | self isBinary ifTrue: [ aStream nextPutAll: self ] ifFalse: [ super printOn: aStream ]
]
