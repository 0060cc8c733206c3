"
Compiles through the CompilerPlugin, which answers a description of the method. I make the
objects that it describes and find the variables that it names.
"
Class {
	#name : 'Compiler',
	#superclass : 'Object',
	#instVars : [
		'class',
		'receiver',
		'file',
		'line',
		'column',
		'source',
		'workspace'
	],
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'evaluating' }
Compiler class >> evaluate: aString [
	^ self new evaluate: aString
]

{ #category : 'plugin' }
Compiler class >> check: answer [
	"The plugin answers a string for bad input."
	^ answer isString
		ifTrue: [ SyntaxErrorNotification signal: answer fromSystemBytes ]
		ifFalse: [ answer ]
]

{ #category : 'plugin' }
Compiler class >> sourceOfFile: path [
	^ (self check: (self primitiveReadSource: path utf8Encoded)) utf8Decoded
]

{ #category : 'plugin' }
Compiler class >> primitiveReadSource: path [
	<primitive: 'primitiveReadSource' module: 'CompilerPlugin'>
	^ self primitiveFailed
]

{ #category : 'initialization' }
Compiler >> initialize [
	class := UndefinedObject.
	self file: 'source' line: 1 column: 1
]

{ #category : 'accessing' }
Compiler >> class: aClass [
	class := aClass
]

{ #category : 'accessing' }
Compiler >> receiver: anObject [
	receiver := anObject.
	class := anObject class
]

{ #category : 'accessing' }
Compiler >> file: aString line: lineNumber column: columnNumber [
	file := aString.
	line := lineNumber.
	column := columnNumber
]

{ #category : 'accessing' }
Compiler >> workspace [
	"The variables that my expressions have assigned without declaring them."
	^ workspace ifNil: [ workspace := Dictionary new ]
]

{ #category : 'compiling' }
Compiler >> compile: aString [
	^ self compileBytes: aString utf8Encoded isExpression: false
]

{ #category : 'compiling' }
Compiler >> install: aString [
	^ self installBytes: aString utf8Encoded
]

{ #category : 'compiling' }
Compiler >> installBytes: bytes [
	| method |
	method := self compileBytes: bytes isExpression: false.
	class addSelector: method selector withMethod: method.
	^ method
]

{ #category : 'compiling' }
Compiler >> evaluate: aString [
	^ receiver
		withArgs: #( )
		executeMethod: (self compileBytes: aString utf8Encoded isExpression: true)
]

{ #category : 'private' }
Compiler >> compileBytes: bytes isExpression: isExpression [
	"Names without a binding show only in the answer, and reading them takes other bytecodes."
	| answer code undeclared |
	source := bytes.
	answer := self askPluginIsExpression: isExpression undeclared: #( ).
	code := LiteralDescription from: answer second.
	isExpression ifTrue: [ self declareAssignedVariablesIn: code ].
	undeclared := self undeclaredNamesIn: code.
	undeclared ifNotEmpty: [
		answer := self askPluginIsExpression: isExpression undeclared: undeclared.
		code := LiteralDescription from: answer second ].
	^ self method: code selector: answer first utf8Decoded asSymbol pragmas: answer third
]

{ #category : 'private' }
Compiler >> askPluginIsExpression: isExpression undeclared: names [
	| flags |
	flags := isExpression asBit.
	((class includesBehavior: Context) or: [ Context includesBehavior: class ]) ifTrue: [
		flags := flags + 2 ].
	(Compiler >> #workspace) usesSistaBytecodes ifFalse: [ flags := flags + 4 ].
	^ Compiler check: (self
		primitive: source
		file: file utf8Encoded
		line: line
		column: column
		fields: (class allInstVarNames collect: [ :each | each utf8Encoded ])
		undeclared: names
		flags: flags)
]

{ #category : 'private' }
Compiler >> primitive: bytes file: name line: y column: x fields: fields undeclared: names flags: f [
	<primitive: 'primitiveCompile' module: 'CompilerPlugin'>
	^ self primitiveFailed
]

{ #category : 'variables' }
Compiler >> bindingOf: name [
	(workspace ifNotNil: [ workspace bindingOf: name ]) ifNotNil: [ :binding | ^ binding ].
	^ (class bindingOf: name) ifNil: [ Smalltalk globals bindingOf: name ]
]

{ #category : 'variables' }
Compiler >> declareAssignedVariablesIn: code [
	code bindingsDo: [ :each |
		(each isWritten and: [ (self bindingOf: each name) isNil ]) ifTrue: [
			self workspace at: each name put: nil ] ]
]

{ #category : 'variables' }
Compiler >> undeclaredNamesIn: code [
	"One that is capitalised may be a global that is defined later."
	| names |
	names := Set new.
	code bindingsDo: [ :each |
		(self bindingOf: each name) ifNil: [
			each name first isUppercase ifFalse: [
				self failAt: each offset because: 'undeclared variable ''' , each name , '''' ].
			names add: each bytes ] ].
	^ names asArray
]

{ #category : 'variables' }
Compiler >> failAt: offset because: cause [
	| before lineStart |
	before := (source first: offset) utf8Decoded.
	lineStart := before lastIndexOf: Character lf.
	SyntaxErrorNotification signal: ('{1}:{2}:{3}: {4}' format: {
		file.
		line + (before occurrencesOf: Character lf).
		before size - lineStart + (lineStart = 0 ifTrue: [ column ] ifFalse: [ 1 ]).
		cause })
]

{ #category : 'objects' }
Compiler >> method: description selector: selector pragmas: pragmas [
	| method state |
	method := self code: description class: CompiledMethod closedBy: class binding.
	pragmas ifNotEmpty: [
		state := AdditionalMethodState
			method: method
			selector: selector
			pragmas: (pragmas collect: [ :each | self pragma: each in: method ]) ].
	method literalAt: method numLiterals - 1 put: (state ifNil: [ selector ]).
	^ method
]

{ #category : 'objects' }
Compiler >> pragma: fields in: method [
	| description |
	description := LiteralDescription from: fields.
	^ Pragma new setMethod: method selector: description name arguments: description constants
]

{ #category : 'objects' }
Compiler >> code: description class: codeClass closedBy: lastLiteral [
	| code offset |
	code := codeClass basicNew: description bytes size header: description header.
	description elements withIndexDo: [ :each :index |
		code literalAt: index put: (self literal: each in: code) ].
	code literalAt: code numLiterals put: lastLiteral.
	offset := code initialPC - 1.
	description bytes withIndexDo: [ :byte :index | code at: offset + index put: byte ].
	^ code
]

{ #category : 'objects' }
Compiler >> literal: description in: code [
	description kind == #code ifTrue: [
		^ self code: description class: CompiledBlock closedBy: code ].
	description kind == #classBinding ifTrue: [ ^ class binding ].
	description kind == #binding ifFalse: [ ^ description constant ].
	^ (self bindingOf: description name) ifNil: [
		Smalltalk globals undeclaredBindingOf: description name ]
]
