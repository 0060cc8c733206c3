"
Loads Tonel files: the classes, then their methods and extensions, then each class-side #initialize.
The plugin describes a file as {place. name. methods. superclass. package. instSpec. instVars.
classVars. classInstVars. pools}, and a method as {isClassSide. source. file. line. column}.
"
Class {
	#name : 'TonelLoader',
	#superclass : 'Object',
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'loading' }
TonelLoader class >> load: paths [
	"Answers the classes that the files and folders define."
	^ self new load: paths
]

{ #category : 'loading' }
TonelLoader >> load: paths [
	| files classes |
	files := Compiler check: (self primitiveRead: (paths asArray collect: [ :each | each asFileReference pathString utf8Encoded ])).
	classes := files first collect: [ :each | self define: each pools: #( ) ].
	files first do: [ :each | each last ifNotEmpty: [ :pools | self define: each pools: (self namesIn: pools) ] ].
	files first , files second do: [ :each | self compileMethodsOf: each ].
	classes do: [ :each | (each class includesSelector: #initialize) ifTrue: [ each initialize ] ].
	^ classes
]

{ #category : 'private' }
TonelLoader >> primitiveRead: paths [
	<primitive: 'primitiveReadTonel' module: 'CompilerPlugin'>
	^ self primitiveFailed
]

{ #category : 'private' }
TonelLoader >> namesIn: anArray [
	^ anArray collect: [ :each | each utf8Decoded ]
]

{ #category : 'private' }
TonelLoader >> in: file do: aBlock [
	^ aBlock on: Error do: [ :error | SyntaxErrorNotification signal: file first utf8Decoded , ': ' , error messageText ]
]

{ #category : 'private' }
TonelLoader >> classNamed: bytes [
	| class |
	class := Smalltalk at: bytes utf8Decoded asSymbol ifAbsent: [ nil ].
	^ class isClass ifTrue: [ class ] ifFalse: [ self error: 'the class ' , bytes utf8Decoded , ' is not defined' ]
]

{ #category : 'private' }
TonelLoader >> define: file pools: pools [
	^ self in: file do: [
		ClassBuilder new
			name: file second utf8Decoded;
			superclass: (file fourth utf8Decoded = 'nil' ifFalse: [ self classNamed: file fourth ]);
			package: (file at: 5) utf8Decoded;
			instSpec: ((file at: 6) >= 0 ifTrue: [ file at: 6 ]);
			slots: (self namesIn: (file at: 7));
			sharedVariables: (self namesIn: (file at: 8));
			classSlots: (self namesIn: (file at: 9));
			sharedPools: pools;
			install ]
]

{ #category : 'private' }
TonelLoader >> compileMethodsOf: file [
	| class |
	class := self in: file do: [ self classNamed: file second ].
	file third do: [ :method |
		(method first ifTrue: [ class class ] ifFalse: [ class ]) compiler
			file: method third utf8Decoded line: method fourth column: method last;
			installBytes: method second ]
]
