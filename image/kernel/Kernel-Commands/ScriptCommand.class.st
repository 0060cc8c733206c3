Class {
	#name : 'ScriptCommand',
	#superclass : 'CommandLineHandler',
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'accessing' }
ScriptCommand class >> commandName [
	^ 'st'
]

{ #category : 'accessing' }
ScriptCommand class >> synopsis [
	^ 'FILE...'
]

{ #category : 'accessing' }
ScriptCommand class >> description [
	^ 'Run files of Smalltalk: scripts or file-outs'
]

{ #category : 'running' }
ScriptCommand >> activate [
	arguments ifEmpty: [ self usageError: 'name a file to run' ].
	arguments do: [ :each | self isCurrent ifTrue: [ ScriptReader run: each ] ]
]
