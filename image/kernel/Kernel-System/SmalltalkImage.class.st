"
Smalltalk: the life of the image, from #boot through snapshots to #exit:.
The image builder leaves Arrays in the first four variables, for #boot to take over.
"
Class {
	#name : 'SmalltalkImage',
	#superclass : 'Object',
	#instVars : [
		'globals',
		'undeclared',
		'uninitializedClasses',
		'initialSymbols',
		'startUpList',
		'errorPolicy'
	],
	#category : 'Kernel-System',
	#package : 'Kernel-System'
}

{ #category : 'starting' }
SmalltalkImage >> boot [
	| bindings |
	Stdio open.
	Symbol useTable: (SymbolTable withAll: initialSymbols).
	bindings := globals.
	globals := SystemDictionary new: bindings size * 2.
	globals addAll: bindings.
	globals undeclared addAll: undeclared.
	startUpList := OrderedCollection with: Alarm with: LowSpaceWatcher.
	Processor startIdleProcess.
	Alarm startTimerProcess.
	FinalizationRegistry startFinalizationProcess.
	LowSpaceWatcher start.
	uninitializedClasses do: [ :each | each initialize ].
	initialSymbols := undeclared := uninitializedClasses := nil.
	CommandLineHandler dispatch.
	Processor terminateActive
]

{ #category : 'starting' }
SmalltalkImage >> addToStartUpList: aClass [
	"It is sent #shutDown: before each snapshot, and after it #startUp:, with true in a new run."
	(startUpList includes: aClass) ifFalse: [ startUpList add: aClass ]
]

{ #category : 'snapshots' }
SmalltalkImage >> snapshot: save andQuit: quit [
	"Answers true in the run that resumes the saved image, and false in the one that saved it."
	| done outcome |
	save ifFalse: [ ^ quit and: [ self exitSuccess ] ].
	done := Semaphore new.
	[ outcome := self saveAndRestart. done signal ] forkAt: Processor highestPriority - 1.
	done wait.
	outcome ifNil: [ ^ FileException signal: 'Cannot save the image to ' , self imagePath ].
	(quit and: [ outcome not ]) ifTrue: [ self exitSuccess ].
	^ outcome
]

{ #category : 'snapshots' }
SmalltalkImage >> saveAs: name [
	| previous |
	previous := self primitiveImagePath.
	self primitiveImagePath: ((name endsWith: '.image') ifTrue: [ name ]
		ifFalse: [ name , '.image' ]) utf8Encoded asString.
	^ [ self snapshot: true andQuit: false ] ifCurtailed: [ self primitiveImagePath: previous ]
]

{ #category : 'snapshots' }
SmalltalkImage >> imagePath [
	^ self primitiveImagePath fromSystemBytes
]

{ #category : 'snapshots' }
SmalltalkImage >> saveAndRestart [
	| outcome |
	startUpList reverseDo: [ :each | each shutDown: false ].
	outcome := self primitiveSnapshot.
	outcome == true ifTrue: [ Stdio open ].
	startUpList do: [ :each | each startUp: outcome == true ].
	outcome == true ifTrue: [ CommandLineHandler dispatchAfterResuming ].
	^ outcome
]

{ #category : 'exiting' }
SmalltalkImage >> exit: status [
	[ Stdio stdout flush ] on: FileException do: [ :error | nil ].
	self primitiveExit: status
]

{ #category : 'exiting' }
SmalltalkImage >> exitSuccess [
	self exit: 0
]

{ #category : 'exiting' }
SmalltalkImage >> exitFailure [
	self exit: 1
]

{ #category : 'exiting' }
SmalltalkImage >> quitPrimitive [
	self exitSuccess
]

{ #category : 'errors' }
SmalltalkImage >> errorPolicy: aBlock [
	"What follows the report of an unhandled exception; with nil, the VM exits."
	errorPolicy := aBlock
]

{ #category : 'errors' }
SmalltalkImage >> unhandled: anException [
	[ self report: anException ] on: FileException do: [ :error | nil ].
	errorPolicy ifNotNil: [ errorPolicy value ].
	self exitFailure
]

{ #category : 'errors' }
SmalltalkImage >> report: anException [
	[ anException printReportOn: Stdio stderr ] on: Error do: [ :error |
		Stdio stderr showCr: anException class name , ', which failed to describe itself' ].
	Stdio stderr flush
]

{ #category : 'globals' }
SmalltalkImage >> globals [
	^ globals
]

{ #category : 'globals' }
SmalltalkImage >> at: name [
	^ globals at: name
]

{ #category : 'globals' }
SmalltalkImage >> at: name put: value [
	^ globals at: name put: value
]

{ #category : 'globals' }
SmalltalkImage >> at: name ifAbsent: aBlock [
	^ globals at: name ifAbsent: aBlock
]

{ #category : 'globals' }
SmalltalkImage >> at: name ifPresent: aBlock [
	^ globals at: name ifPresent: aBlock
]

{ #category : 'globals' }
SmalltalkImage >> includesKey: name [
	^ globals includesKey: name
]

{ #category : 'globals' }
SmalltalkImage >> removeKey: name [
	^ globals removeKey: name
]

{ #category : 'globals' }
SmalltalkImage >> allClasses [
	^ globals allClasses
]

{ #category : 'globals' }
SmalltalkImage >> compiler [
	^ Compiler new
]

{ #category : 'globals' }
SmalltalkImage >> image [
	^ self
]

{ #category : 'globals' }
SmalltalkImage >> vm [
	^ VirtualMachine new
]

{ #category : 'arguments' }
SmalltalkImage >> arguments [
	| index word |
	index := 1.
	^ Array streamContents: [ :words |
		[ (word := self vm getSystemAttribute: (index := index + 1)) isNil ] whileFalse: [
			words nextPut: word ] ]
]

{ #category : 'arguments' }
SmalltalkImage >> environmentAt: name [
	^ (self primitiveGetenv: name utf8Encoded asString) ifNotNil: [ :value |
		value fromSystemBytes ]
]

{ #category : 'memory' }
SmalltalkImage >> garbageCollect [
	"Answers the free bytes."
	<primitive: 130>
	^ self primitiveFailed
]

{ #category : 'memory' }
SmalltalkImage >> garbageCollectMost [
	<primitive: 131>
	^ self primitiveFailed
]

{ #category : 'memory' }
SmalltalkImage >> specialObjectsArray [
	<primitive: 129>
	^ self primitiveFailed
]

{ #category : 'memory' }
SmalltalkImage >> wordSize [
	^ 8
]

{ #category : 'external semaphores' }
SmalltalkImage >> registerExternalObject: anObject [
	^ ExternalSemaphoreTable registerExternalObject: anObject
]

{ #category : 'external semaphores' }
SmalltalkImage >> unregisterExternalObject: anObject [
	ExternalSemaphoreTable unregisterExternalObject: anObject
]

{ #category : 'primitives' }
SmalltalkImage >> primitiveSnapshot [
	<primitive: 97>
	^ nil
]

{ #category : 'primitives' }
SmalltalkImage >> primitiveImagePath [
	<primitive: 121>
	^ self primitiveFailed
]

{ #category : 'primitives' }
SmalltalkImage >> primitiveImagePath: aByteString [
	<primitive: 121>
	^ self primitiveFailed
]

{ #category : 'primitives' }
SmalltalkImage >> primitiveExit: status [
	<primitive: 113>
	^ self primitiveFailed
]

{ #category : 'primitives' }
SmalltalkImage >> primitiveGetenv: name [
	<primitive: 'primitiveGetenv' module: ''>
	^ nil
]

{ #category : 'printing' }
SmalltalkImage >> printOn: aStream [
	aStream nextPutAll: 'Smalltalk'
]
