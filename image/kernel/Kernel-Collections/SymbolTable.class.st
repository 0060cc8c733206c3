"
A weak set of all symbols. False marks a slot that was never used, and nil one whose symbol died.
"
Class {
	#name : 'SymbolTable',
	#superclass : 'Object',
	#instVars : [
		'slots',
		'used',
		'lock'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
SymbolTable class >> withAll: symbols [
	^ self new rebuildFrom: symbols
]

{ #category : 'initialization' }
SymbolTable >> initialize [
	lock := Semaphore forMutualExclusion
]

{ #category : 'accessing' }
SymbolTable >> intern: aString [
	^ (self find: aString) ifNil: [
		lock critical: [ (self find: aString) ifNil: [ self addNew: aString ] ] ]
]

{ #category : 'private' }
SymbolTable >> find: aString [
	| table index entry |
	table := slots.
	index := aString hash \\ table size + 1.
	[ (entry := table at: index) == false ] whileFalse: [
		aString = entry ifTrue: [ ^ entry ].
		index := index \\ table size + 1 ].
	^ nil
]

{ #category : 'private' }
SymbolTable >> addNew: aString [
	| symbol |
	symbol := ((aString allSatisfy: [ :each | each asInteger < 256 ]) ifTrue: [ ByteSymbol ]
		ifFalse: [ WideSymbol ]) withAll: aString.
	symbol beReadOnlyObject.
	used * 4 > (slots size * 3) ifTrue: [
		self rebuildFrom: (slots asArray select: [ :each | each isSymbol ]) ].
	self place: symbol in: slots.
	used := used + 1.
	^ symbol
]

{ #category : 'private' }
SymbolTable >> place: symbol in: table [
	| index |
	index := symbol hash \\ table size + 1.
	[ (table at: index) == false ] whileFalse: [ index := index \\ table size + 1 ].
	table at: index put: symbol
]

{ #category : 'private' }
SymbolTable >> rebuildFrom: symbols [
	| table |
	table := WeakArray new: (Set primeAbove: symbols size * 3) withAll: false.
	1 to: symbols size do: [ :index | self place: (symbols at: index) in: table ].
	used := symbols size.
	slots := table
]
