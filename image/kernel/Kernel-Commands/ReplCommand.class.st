"
Each entry runs in a process of its own, which an error or Ctrl-C ends.
"
Class {
	#name : 'ReplCommand',
	#superclass : 'CommandLineHandler',
	#instVars : [
		'compiler',
		'evaluation',
		'reader',
		'entry'
	],
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'accessing' }
ReplCommand class >> commandName [
	^ 'repl'
]

{ #category : 'accessing' }
ReplCommand class >> description [
	^ 'Evaluate lines as they are typed; Ctrl-C stops one, Ctrl-D leaves'
]

{ #category : 'running' }
ReplCommand >> activate [
	| source |
	compiler := Compiler new file: 'repl' line: 1 column: 1.
	Smalltalk errorPolicy: [ Processor terminateActive ].
	self watchForInterrupts.
	[ self isCurrent and: [ (source := self readEntry) notNil ] ] whileTrue: [
		source trimBoth ifNotEmpty: [ self evaluate: source ] ].
	self isCurrent ifTrue: [ self prompt: String lf. Smalltalk errorPolicy: nil ]
]

{ #category : 'private' }
ReplCommand >> prompt: aString [
	(Stdio isTerminal: 0) ifTrue: [ Stdio stdout show: aString ]
]

{ #category : 'private' }
ReplCommand >> readLine [
	^ [ Stdio stdin nextLine ]
		on: Error
		do: [ :error |
			Stdio stderr showCr: error messageText.
			error class == FileException ifFalse: [ Stdio stdin discardInput. '' ] ]
]

{ #category : 'private' }
ReplCommand >> readEntry [
	"An entry goes on over several lines while a bracket, a string or a comment is open."
	| line |
	entry := ''.
	[ self prompt: (entry isEmpty ifTrue: [ '> ' ] ifFalse: [ '. ' ]).
	line := self readLine ifNil: [ ^ entry isEmpty ifFalse: [ entry ] ].
	entry := entry ifEmpty: [ line ] ifNotEmpty: [ entry , String lf , line ].
	self isUnfinished: entry ] whileTrue.
	^ entry
]

{ #category : 'private' }
ReplCommand >> isUnfinished: source [
	| input depth |
	input := source readStream.
	depth := 0.
	input do: [ :each |
		each == $$ ifTrue: [ input next ].
		('([{' includes: each) ifTrue: [ depth := depth + 1 ].
		(')]}' includes: each) ifTrue: [ depth := depth - 1 ].
		('''"' includes: each) ifTrue: [ [ (input next ifNil: [ ^ true ]) == each ] whileFalse ] ].
	^ depth > 0
]

{ #category : 'private' }
ReplCommand >> evaluate: source [
	| done |
	done := Semaphore new.
	evaluation := [
		[ | text |
		text := (compiler evaluate: source) printString.
		self isCurrent ifTrue: [ Stdio stdout showCr: text ] ] ensure: [ done signal ] ]
			forkNamed: 'evaluation'.
	done wait.
	evaluation := nil
]

{ #category : 'private' }
ReplCommand >> watchForInterrupts [
	| interrupts |
	reader := Processor activeProcess.
	interrupts := Semaphore new.
	self primitiveInterruptSemaphore: interrupts.
	[ [ interrupts wait. self interrupt ] repeat ]
		forkAt: Processor highestPriority
		named: 'interrupts'
]

{ #category : 'private' }
ReplCommand >> interrupt [
	"Stop what is running, else the evaluation that waits, else the entry being typed."
	| running |
	self isCurrent ifFalse: [ Smalltalk exit: 130 ].
	running := Processor preemptedProcess.
	(running == reader or: [ running priority < Processor userSchedulingPriority ]) ifTrue: [
		running := evaluation ].
	running ifNotNil: [ ^ running signalException: UserInterrupt new ].
	entry := ''.
	self prompt: String lf , '> '
]

{ #category : 'private' }
ReplCommand >> primitiveInterruptSemaphore: aSemaphore [
	<primitive: 134>
	^ self primitiveFailed
]
