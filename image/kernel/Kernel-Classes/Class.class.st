"
A named class. Its class variables are kept as an Array of bindings.
"
Class {
	#name : 'Class',
	#superclass : 'Behavior',
	#instVars : [
		'subclasses',
		'name',
		'classPool',
		'sharedPools',
		'packageName'
	],
	#category : 'Kernel-Classes',
	#package : 'Kernel-Classes'
}

{ #category : 'accessing' }
Class >> subclasses [
	^ subclasses
]

{ #category : 'accessing' }
Class >> sharedPools [
	^ sharedPools
]

{ #category : 'accessing' }
Class >> packageName [
	^ packageName
]

{ #category : 'accessing' }
Class >> name [
	^ name ifNil: [ super name ]
]

{ #category : 'accessing' }
Class >> category [
	^ packageName
]

{ #category : 'accessing' }
Class >> classSide [
	^ self class
]

{ #category : 'accessing' }
Class >> binding [
	^ (name ifNotNil: [ Smalltalk globals bindingOf: name ])
		ifNil: [ super binding ]
		ifNotNil: [ :global | global value == self ifTrue: [ global ] ifFalse: [ super binding ] ]
]

{ #category : 'accessing' }
Class >> isClass [
	^ true
]

{ #category : 'accessing' }
Class >> setName: aSymbol package: aString pools: anArray [
	name := aSymbol.
	packageName := aString.
	sharedPools := anArray.
	subclasses ifNil: [ subclasses := #( ) ].
	classPool ifNil: [ classPool := #( ) ]
]

{ #category : 'accessing' }
Class >> addSubclass: aClass [
	subclasses := subclasses copyWith: aClass
]

{ #category : 'accessing' }
Class >> removeSubclass: aClass [
	subclasses := subclasses copyWithout: aClass
]

{ #category : 'accessing' }
Class >> removeFromSystem [
	subclasses do: [ :each | each removeFromSystem ].
	superclass ifNotNil: [ superclass removeSubclass: self ].
	Smalltalk globals removeKey: name ifAbsent: [ nil ]
]

{ #category : 'accessing' }
Class >> sharedPools: anArray [
	sharedPools := anArray
]

{ #category : 'subclass creation' }
Class >> << aSymbol [
	^ ClassBuilder new superclass: self; name: aSymbol; yourself
]

{ #category : 'subclass creation' }
Class >> subclass: aSymbol [
	^ (self << aSymbol) install
]

{ #category : 'subclass creation' }
Class >> subclass: aSymbol instanceVariableNames: fields classVariableNames: shared package: package [
	^ (self << aSymbol)
		slots: fields substrings;
		sharedVariables: shared substrings;
		package: package;
		install
]

{ #category : 'subclass creation' }
Class >> subclass: aSymbol instanceVariableNames: fields classVariableNames: shared category: package [
	^ self
		subclass: aSymbol
		instanceVariableNames: fields
		classVariableNames: shared
		package: package
]

{ #category : 'subclass creation' }
Class >> subclass: aSymbol instanceVariableNames: fields classVariableNames: shared poolDictionaries: pools category: package [
	^ (self << aSymbol)
		slots: fields substrings;
		sharedVariables: shared substrings;
		sharedPools: pools substrings;
		package: package;
		install
]

{ #category : 'subclass creation' }
Class >> newAnonymousSubclass [
	^ (self << nil) build
]

{ #category : 'session' }
Class >> startUp: isResuming [
]

{ #category : 'session' }
Class >> shutDown: isQuitting [
]

{ #category : 'class variables' }
Class >> classPool [
	"A view that shares my bindings."
	^ Dictionary new addAll: classPool; yourself
]

{ #category : 'class variables' }
Class >> classVarNames [
	^ classPool collect: [ :each | each key ]
]

{ #category : 'class variables' }
Class >> addClassVarNamed: aString [
	(self ownBindingOf: aString asSymbol) ifNil: [
		classPool := classPool copyWith: aString asSymbol -> nil ]
]

{ #category : 'class variables' }
Class >> ownBindingOf: aSymbol [
	^ classPool detect: [ :each | each key == aSymbol ] ifNone: [ nil ]
]

{ #category : 'class variables' }
Class >> bindingOf: aSymbol [
	(self ownBindingOf: aSymbol) ifNotNil: [ :binding | ^ binding ].
	sharedPools do: [ :pool | (pool ownBindingOf: aSymbol) ifNotNil: [ :binding | ^ binding ] ].
	^ super bindingOf: aSymbol
]
