"
A command of the image. A subclass adds one by answering its #commandName, #synopsis and
#description on the class side, listing its #optionNames, and implementing #activate.
Every command takes --load=DIR, --save and --no-quit.
"
Class {
	#name : 'CommandLineHandler',
	#superclass : 'Object',
	#instVars : [
		'options',
		'arguments',
		'loadedClasses'
	],
	#classVars : [
		'Current'
	],
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'accessing' }
CommandLineHandler class >> commandName [
	^ nil
]

{ #category : 'accessing' }
CommandLineHandler class >> synopsis [
	"What follows the name on the command line."
	^ ''
]

{ #category : 'accessing' }
CommandLineHandler class >> description [
	^ ''
]

{ #category : 'accessing' }
CommandLineHandler class >> optionNames [
	"One that takes a value ends in an equals sign."
	^ #( )
]

{ #category : 'accessing' }
CommandLineHandler class >> commands [
	^ (CommandLineHandler allSubclasses reject: [ :each | each commandName isNil ]) sort: [ :a :b |
		a commandName <= b commandName ]
]

{ #category : 'accessing' }
CommandLineHandler class >> usage [
	^ 'Usage: fresnel [IMAGE] ' , self commandName , ' [OPTION...] ' , self synopsis
]

{ #category : 'dispatching' }
CommandLineHandler class >> dispatch [
	| words command |
	words := Smalltalk arguments.
	words = #( '--no-quit' ) ifTrue: [ ^ self ].
	words ifEmpty: [ UsageError signal: self overview ].
	(#( '--help' '--list' ) includes: words first) ifTrue: [
		Stdio stdout showCr: self overview. Smalltalk exitSuccess ].
	(words first endsWith: '.st') ifTrue: [ words := #( 'st' ) , words ].
	command := self commands
		detect: [ :each | each commandName = words first ]
		ifNone: [
			UsageError signal: 'Unknown command ''' , words first , '''' , String lf
				, self overview ].
	(Current := command new) runWith: words allButFirst
]

{ #category : 'dispatching' }
CommandLineHandler class >> dispatchAfterResuming [
	"A new command line supersedes the command that saved the image; without one, that goes on."
	(Smalltalk arguments isEmpty and: [ Current notNil ]) ifTrue: [ ^ self ].
	Current := nil.
	Smalltalk errorPolicy: nil.
	[ self dispatch ] forkAt: Processor userSchedulingPriority named: 'command'
]

{ #category : 'dispatching' }
CommandLineHandler class >> overview [
	^ String streamContents: [ :stream |
		stream nextPutAll: 'Commands (each takes --help):'.
		self commands do: [ :each |
			stream
				lf;
				nextPutAll: '  ';
				nextPutAll: (each commandName , ' ' , each synopsis padRightTo: 22);
				nextPutAll: each description lines first ] ]
]

{ #category : 'accessing' }
CommandLineHandler >> arguments [
	^ arguments
]

{ #category : 'accessing' }
CommandLineHandler >> hasOption: name [
	^ options anySatisfy: [ :each | each key = name ]
]

{ #category : 'accessing' }
CommandLineHandler >> optionAt: name ifAbsent: aBlock [
	^ (self valuesOfOption: name) ifEmpty: aBlock ifNotEmpty: [ :values | values last ]
]

{ #category : 'accessing' }
CommandLineHandler >> valuesOfOption: name [
	^ options select: [ :each | each key = name ] thenCollect: [ :each | each value ]
]

{ #category : 'accessing' }
CommandLineHandler >> isCurrent [
	^ Current == self
]

{ #category : 'running' }
CommandLineHandler >> activate [
	^ self subclassResponsibility
]

{ #category : 'running' }
CommandLineHandler >> runWith: words [
	self parse: words.
	(self hasOption: 'help') ifTrue: [ self printHelp. Smalltalk exitSuccess ].
	loadedClasses := (self valuesOfOption: 'load')
		ifEmpty: [ #( ) ]
		ifNotEmpty: [ :paths | TonelFile loadAll: paths ].
	self activate.
	self isCurrent ifFalse: [ ^ self ].
	((self hasOption: 'save') and: [ self saveWith: [ Smalltalk snapshot: true andQuit: false ] ])
		ifTrue: [ ^ self ].
	(self hasOption: 'no-quit') ifFalse: [ Smalltalk exitSuccess ].
	Current := nil
]

{ #category : 'running' }
CommandLineHandler >> saveWith: aBlock [
	"Save an image that does not go on with me. Answers true when it is that image which runs."
	Current := nil.
	aBlock value ifTrue: [ ^ true ].
	Current := self.
	^ false
]

{ #category : 'running' }
CommandLineHandler >> usageError: aString [
	^ UsageError signal: self class commandName , ': ' , aString , String lf , self class usage
]

{ #category : 'private' }
CommandLineHandler >> parse: words [
	| input |
	options := OrderedCollection new.
	arguments := OrderedCollection new.
	input := words readStream.
	input do: [ :word |
		word = '--' ifTrue: [ arguments addAll: input upToEnd ] ifFalse: [
			(word beginsWith: '--')
				ifTrue: [ options add: (self parseOption: word from: input) ]
				ifFalse: [ arguments add: word ] ] ]
]

{ #category : 'private' }
CommandLineHandler >> parseOption: word from: input [
	| known name |
	known := self class optionNames , #( 'help' 'load=' 'save' 'quit' 'no-quit' 'headless' ).
	(known includes: (word allButFirst: 2) , '=') ifTrue: [
		^ (word allButFirst: 2) -> (input next
			ifNil: [ self usageError: word , ' needs a value' ]) ].
	name := (word allButFirst: 2) copyUpTo: $=.
	(known includes: ((word includes: $=) ifTrue: [ name , '=' ] ifFalse: [ name ])) ifFalse: [
		self usageError: 'unknown option ' , word ].
	^ name -> (word copyAfter: $=)
]

{ #category : 'private' }
CommandLineHandler >> printHelp [
	Stdio stdout
		showCr: self class usage;
		showCr: self class description;
		showCr: '  --load=DIR          first load the Tonel files in and below DIR';
		showCr: '  --save              afterwards save the image';
		showCr: '  --no-quit           afterwards keep running'
]
