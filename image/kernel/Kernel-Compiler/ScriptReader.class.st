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
		'lineStart',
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
	| text |
	path := aPath.
	text := Compiler sourceOfFile: path.
	stream := text readStream.
	line := 1.
	lineStart := 0.
	compiler := Compiler new.
	(text beginsWith: '#!') ifTrue: [ stream nextLine. self noteNewLine ].
	[ stream atEnd ] whileFalse: [
		| chunk |
		chunk := self nextChunkFor: compiler.
		chunk trimBoth isEmpty
			ifTrue: [ self readDeclaration ]
			ifFalse: [ compiler evaluate: chunk ] ]
]

{ #category : 'private' }
ScriptReader >> readDeclaration [
	"After an empty chunk comes 'Name [class] methodsFor: ...' or 'Name commentStamp: ...'."
	| header words methods chunk |
	header := self nextChunkFor: compiler.
	words := header substrings.
	(words includes: 'commentStamp:') ifTrue: [ ^ self skipText ].
	(words includes: 'methodsFor:') ifFalse: [ ^ compiler evaluate: header ].
	methods := (compiler evaluate: (' ' join: (words copyUpTo: 'methodsFor:'))) compiler.
	[ (chunk := self nextChunkFor: methods) trimBoth isEmpty ] whileFalse: [
		methods install: chunk ]
]

{ #category : 'private' }
ScriptReader >> noteNewLine [
	line := line + 1.
	lineStart := stream position
]

{ #category : 'private' }
ScriptReader >> next [
	"A doubled mark stands for one."
	| character |
	character := stream next.
	character == Character lf ifTrue: [ self noteNewLine ].
	character == $! ifTrue: [ stream peekFor: $! ].
	^ character
]

{ #category : 'private' }
ScriptReader >> skipEndOfChunk [
	(stream peekFor: $!) ifFalse: [ ^ stream atEnd ].
	stream peek == $! ifFalse: [ ^ true ].
	stream skip: -1.
	^ false
]

{ #category : 'private' }
ScriptReader >> skipText [
	[ self skipEndOfChunk ] whileFalse: [ self next ]
]

{ #category : 'private' }
ScriptReader >> nextChunkFor: aCompiler [
	"A single mark inside a string, a comment or a character does not end the chunk."
	aCompiler file: path line: line column: stream position - lineStart + 1.
	^ String streamContents: [ :chunk |
		[ self skipEndOfChunk ] whileFalse: [
			| each |
			each := chunk nextPut: self next.
			(each == $$ and: [ stream atEnd not ]) ifTrue: [ chunk nextPut: self next ].
			(each == $' or: [ each == $" ]) ifTrue: [
				[ stream atEnd or: [ (chunk nextPut: self next) == each ] ] whileFalse ] ] ]
]
