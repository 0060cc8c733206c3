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
		'workspace',
		'undeclared',
		'missing'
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
	^ answer isString ifTrue: [ SyntaxErrorNotification signal: (self decode: answer) ] ifFalse: [ answer ]
]

{ #category : 'plugin' }
Compiler class >> decode: aByteString [
	^ [ aByteString asByteArray utf8Decoded ] on: Error do: [ :error | aByteString ]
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
	^ receiver withArgs: #( ) executeMethod: (self compileBytes: aString utf8Encoded isExpression: true)
]

{ #category : 'private' }
Compiler >> compileBytes: bytes isExpression: isExpression [
	"Names without a binding show only in the description, and reading them takes other bytecodes."
	| description |
	source := bytes.
	undeclared := #( ).
	description := self describeAsExpression: isExpression.
	missing := OrderedCollection new.
	self findMissingIn: description second isExpression: isExpression.
	missing ifNotEmpty: [
		undeclared := (missing reject: [ :each | (self bindingOf: each second) notNil ]) asArray.
		undeclared do: [ :each | self checkMayBeGlobal: each ].
		undeclared := undeclared collect: [ :each | each second ].
		description := self describeAsExpression: isExpression ].
	^ self methodFrom: description
]

{ #category : 'private' }
Compiler >> describeAsExpression: isExpression [
	| flags |
	flags := isExpression asBit.
	((class includesBehavior: Context) or: [ Context includesBehavior: class ]) ifTrue: [ flags := flags + 2 ].
	(Compiler >> #workspace) usesSistaBytecodes ifFalse: [ flags := flags + 4 ].
	^ Compiler check: (self
		primitiveCompile: source
		file: file utf8Encoded
		line: line
		column: column
		fields: (class allInstVarNames collect: [ :each | each utf8Encoded ])
		undeclared: undeclared
		flags: flags)
]

{ #category : 'private' }
Compiler >> primitiveCompile: bytes file: name line: lineNumber column: columnNumber fields: fields undeclared: names flags: flags [
	<primitive: 'primitiveCompile' module: 'CompilerPlugin'>
	^ self primitiveFailed
]

{ #category : 'variables' }
Compiler >> bindingOf: bytes [
	| name |
	name := self symbolFrom: bytes.
	^ ((workspace ifNotNil: [ workspace bindingOf: name ]) ifNil: [ class bindingOf: name ]) ifNil: [ Smalltalk globals bindingOf: name ]
]

{ #category : 'variables' }
Compiler >> findMissingIn: code isExpression: isExpression [
	code fourth do: [ :each |
		| kind |
		kind := each isArray ifTrue: [ self kindOf: each ].
		kind == #code ifTrue: [ self findMissingIn: each isExpression: isExpression ].
		(kind == #binding and: [ (self bindingOf: each second) isNil ]) ifTrue: [
			(isExpression and: [ each at: 5 ]) ifTrue: [ self workspace at: (self symbolFrom: each second) put: nil ] ifFalse: [ missing add: each ] ] ]
]

{ #category : 'variables' }
Compiler >> checkMayBeGlobal: binding [
	| name before lineStart |
	name := binding second utf8Decoded.
	name first isUppercase ifTrue: [ ^ self ].
	before := (source first: binding last) utf8Decoded.
	lineStart := before lastIndexOf: Character lf.
	SyntaxErrorNotification signal: ('{1}:{2}:{3}: undeclared variable ''{4}''' format: {
		file.
		line + (before occurrencesOf: Character lf).
		before size - lineStart + (lineStart = 0 ifTrue: [ column ] ifFalse: [ 1 ]).
		name })
]

{ #category : 'objects' }
Compiler >> kindOf: description [
	"In the order of LiteralKind in image/compiler/literal.h."
	^ #( nil nil nil nil largePositive largeNegative nil fraction scaledDecimal character string symbol nil array binding classBinding pragma code ) at: description first + 1
]

{ #category : 'objects' }
Compiler >> symbolFrom: bytes [
	^ bytes utf8Decoded asSymbol
]

{ #category : 'objects' }
Compiler >> methodFrom: description [
	| method selector |
	method := self code: description second class: CompiledMethod closedBy: class binding.
	selector := self symbolFrom: description first.
	description third ifNotEmpty: [ :pragmas |
		selector := AdditionalMethodState method: method selector: selector pragmas: (pragmas collect: [ :each |
			Pragma new setMethod: method selector: (self symbolFrom: each second) arguments: (self elementsOf: each) ]) ].
	method literalAt: method numLiterals - 1 put: selector.
	^ method
]

{ #category : 'objects' }
Compiler >> code: description class: codeClass closedBy: lastLiteral [
	| code offset |
	code := codeClass basicNew: description second size header: description third.
	description fourth withIndexDo: [ :each :index | code literalAt: index put: (self literal: each in: code) ].
	code literalAt: code numLiterals put: lastLiteral.
	offset := code initialPC - 1.
	description second withIndexDo: [ :byte :index | code at: offset + index put: byte ].
	^ code
]

{ #category : 'objects' }
Compiler >> literal: description in: code [
	| kind |
	kind := description isArray ifTrue: [ self kindOf: description ].
	kind == #code ifTrue: [ ^ self code: description class: CompiledBlock closedBy: code ].
	kind == #classBinding ifTrue: [ ^ class binding ].
	kind == #binding ifFalse: [ ^ self constant: description ].
	^ (self bindingOf: description second) ifNil: [ Smalltalk globals undeclaredBindingOf: (self symbolFrom: description second) ]
]

{ #category : 'objects' }
Compiler >> elementsOf: description [
	^ description fourth collect: [ :each | self constant: each ]
]

{ #category : 'objects' }
Compiler >> constant: description [
	| object |
	object := description isArray ifTrue: [ self object: description kind: (self kindOf: description) ] ifFalse: [ description ].
	(object isReadOnlyObject or: [ object isNil or: [ (object isKindOf: Boolean) or: [ description isArray and: [ description at: 5 ] ] ] ]) ifFalse: [ object beReadOnlyObject ].
	^ object
]

{ #category : 'objects' }
Compiler >> object: description kind: kind [
	| bytes elements |
	bytes := description second.
	kind == #symbol ifTrue: [ ^ self symbolFrom: bytes ].
	kind == #string ifTrue: [ ^ bytes utf8Decoded ].
	kind == #character ifTrue: [ ^ Character value: description third ].
	kind == #largePositive ifTrue: [ LargePositiveInteger adoptInstance: bytes. ^ bytes ].
	kind == #largeNegative ifTrue: [ LargeNegativeInteger adoptInstance: bytes. ^ bytes ].
	elements := self elementsOf: description.
	kind == #array ifTrue: [ ^ elements ].
	kind == #fraction ifTrue: [ ^ elements first / elements second ].
	^ ScaledDecimal newFromNumber: elements first / elements second scale: elements third
]
