"
A standard stream. Transcript is the standard output; #cr ends a line as the system does.
"
Class {
	#name : 'Stdio',
	#superclass : 'FileStream',
	#classVars : [
		'Stdin',
		'Stdout',
		'Stderr'
	],
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'accessing' }
Stdio class >> stdin [
	^ Stdin
]

{ #category : 'accessing' }
Stdio class >> stdout [
	^ Stdout
]

{ #category : 'accessing' }
Stdio class >> stderr [
	^ Stderr
]

{ #category : 'session' }
Stdio class >> open [
	"The streams keep their identity from one run of an image to the next."
	| handles |
	handles := self primitiveHandles.
	Stdin := (Stdin ifNil: [ self new ]) setHandle: handles first name: 'the standard input'.
	Stdout := (Stdout ifNil: [ self new ]) setHandle: handles second name: 'the standard output'.
	Stderr := (Stderr ifNil: [ self new ]) setHandle: handles third name: 'the standard error'.
	Transcript := Stdout
]

{ #category : 'session' }
Stdio class >> primitiveHandles [
	<primitive: 'primitiveFileStdioHandles' module: 'FilePlugin'>
	^ #( nil nil nil )
]

{ #category : 'session' }
Stdio class >> isTerminal: descriptor [
	^ (self primitiveTypeOf: descriptor) = 1
]

{ #category : 'session' }
Stdio class >> primitiveTypeOf: descriptor [
	<primitive: 'primitiveFileDescriptorType' module: 'FilePlugin'>
	^ -1
]

{ #category : 'writing' }
Stdio >> cr [
	self lf
]

{ #category : 'writing' }
Stdio >> show: anObject [
	self nextPutAll: anObject asString; flush
]

{ #category : 'writing' }
Stdio >> showCr: anObject [
	self nextPutAll: anObject asString; lf; flush
]

{ #category : 'writing' }
Stdio >> crShow: anObject [
	self lf; show: anObject
]

{ #category : 'private' }
Stdio >> bufferSize [
	"A read from a pipe waits until it has all that was asked for."
	^ 1
]
