Class {
	#name : 'EvaluateCommand',
	#superclass : 'CommandLineHandler',
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'accessing' }
EvaluateCommand class >> commandName [
	^ 'eval'
]

{ #category : 'accessing' }
EvaluateCommand class >> synopsis [
	^ 'EXPRESSION'
]

{ #category : 'accessing' }
EvaluateCommand class >> description [
	^ 'Print the value of an expression, or of the standard input'
]

{ #category : 'running' }
EvaluateCommand >> activate [
	| source result |
	source := arguments
		ifEmpty: [ String lf join: Stdio stdin upToEnd lines ]
		ifNotEmpty: [ ' ' join: arguments ].
	result := Compiler new file: 'eval' line: 1 column: 1; evaluate: source.
	self isCurrent ifTrue: [ Stdio stdout showCr: result printString ]
]
