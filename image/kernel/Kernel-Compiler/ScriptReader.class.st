"
Runs a file of Smalltalk. It is one expression, or several chunks that each end in an exclamation
mark, among which may be the method definitions of a file-out.
"
Class {
	#name : 'ScriptReader',
	#superclass : 'Object',
	#instVars : [
		'path',
		'stream',
		'line',
		'compiler'
	],
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'evaluating' }
ScriptReader class >> run: aPath [
	^ self new run: aPath
]

{ #category : 'evaluating' }
ScriptReader >> run: aPath [
	| result |
	path := aPath.
	stream := (Compiler sourceOfFile: path) readStream.
	line := 1.
	compiler := Compiler new.
	(stream contents beginsWith: '#!') ifTrue: [ [ stream atEnd or: [ stream peek == Character lf ] ] whileFalse: [ stream next ] ].
	[ stream atEnd ] whileFalse: [
		| chunk |
		chunk := self nextChunkFor: compiler.
		chunk trimBoth isEmpty ifTrue: [ self readDeclaration ] ifFalse: [ result := compiler evaluate: chunk ] ].
	^ result
]

{ #category : 'private' }
ScriptReader >> readDeclaration [
	"After an empty chunk comes 'Name [class] methodsFor: ...' or 'Name commentStamp: ...'."
	| header words target methods chunk |
	header := self nextChunkFor: compiler.
	words := header substrings.
	(words includes: 'commentStamp:') ifTrue: [ ^ self nextChunkQuoting: false ].
	(words includes: 'methodsFor:') ifFalse: [ ^ compiler evaluate: header ].
	target := compiler evaluate: (' ' join: (words copyUpTo: 'methodsFor:')).
	methods := target compiler.
	[ (chunk := self nextChunkFor: methods) trimBoth isEmpty ] whileFalse: [ methods install: chunk ]
]

{ #category : 'private' }
ScriptReader >> nextChunkFor: aCompiler [
	| start |
	start := stream position.
	[ stream position > 0 and: [ (stream skip: -1; next) ~~ Character lf ] ] whileTrue: [ stream skip: -1 ].
	aCompiler file: path line: line column: start - stream position + 1.
	stream position: start.
	^ self nextChunkQuoting: true
]

{ #category : 'private' }
ScriptReader >> nextChunkQuoting: isCode [
	"A doubled mark stands for one. In code, a single one inside a string or a comment does too."
	| quote each isEscaped |
	isEscaped := false.
	^ String streamContents: [ :chunk |
		[ (each := stream next) isNil or: [ each == $! and: [ (stream peekFor: $!) not and: [ quote isNil and: [ isEscaped not ] ] ] ] ] whileFalse: [
			chunk nextPut: each.
			each == Character lf ifTrue: [ line := line + 1 ].
			(isCode and: [ isEscaped not and: [ each == $' or: [ each == $" ] ] ]) ifTrue: [ quote := quote ifNil: [ each ] ifNotNil: [ quote == each ifFalse: [ quote ] ] ].
			isEscaped := each == $$ and: [ quote isNil and: [ isEscaped not ] ] ] ]
]
