"
An SDL2 window that shows a Form. There can be one at a time, and it does not outlive the run.
"
Class {
	#name : 'Window',
	#superclass : 'Object',
	#instVars : [
		'handle',
		'surface',
		'functions',
		'arrived'
	],
	#category : 'Graphics',
	#package : 'Graphics'
}

{ #category : 'instance creation' }
Window class >> titled: aString showing: aForm [
	^ self new open: aString showing: aForm
]

{ #category : 'displaying' }
Window >> update [
	| screen |
	screen := self check: (self call: 'GetWindowSurface' with: { handle } answering: #pointer).
	self call: 'UpperBlit' with: { surface. nil. screen. nil } answering: #int32.
	self call: 'UpdateWindowSurface' with: { handle } answering: #int32
]

{ #category : 'displaying' }
Window >> close [
	self call: 'FreeSurface' with: { surface } answering: #void.
	self call: 'Quit' with: #( ) answering: #void
]

{ #category : 'events' }
Window >> nextEvent [
	"Waits for an SDL_Event, and answers it as signed 32-bit words."
	| event |
	event := WordArray new: 14.
	[ (self call: 'PollEvent' with: { event } answering: #int32) = 0 ] whileTrue: [
		(arrived ifNil: [ Delay forMilliseconds: 10 ]) wait ].
	^ event asArray collect: [ :each | each - (each >> 31 << 32) ]
]

{ #category : 'private' }
Window >> open: title showing: aForm [
	| width height driver |
	functions := Dictionary new.
	width := aForm extent x.
	height := aForm extent y.
	(self call: 'Init' with: #( 16r20 ) answering: #int32) = 0 ifTrue: [
		driver := self call: 'GetCurrentVideoDriver' with: #( ) answering: #string ].
	(#( nil 'dummy' 'offscreen' ) includes: driver) ifTrue: [ ^ ForeignError signal: 'there is no display to open a window on' ].
	"16r2FFF0000 centres it."
	handle := self check: (self call: 'CreateWindow' with: { title. 16r2FFF0000. 16r2FFF0000. width. height. 0 } answering: #pointer).
	surface := self check: (self
		call: 'CreateRGBSurfaceFrom'
		with: { aForm bits. width. height. 32. width * 4. 16rFF0000. 16rFF00. 16rFF. 0 }
		answering: #pointer).
	self canWaitForEvents ifTrue: [
		arrived := Semaphore new.
		self signalEventsTo: (ExternalSemaphoreTable registerExternalObject: arrived) ]
]

{ #category : 'private' }
Window >> call: name with: arguments answering: type [
	"Integers go as ints, and all else as pointers."
	| function |
	function := functions at: name ifAbsentPut: [
		ForeignFunction
			named: 'SDL_' , name
			in: ((Smalltalk vm getSystemAttribute: 1001) = 'Mac OS' ifTrue: [ 'SDL2' ] ifFalse: [ 'libSDL2-2.0.so.0' ])
			takes: (arguments collect: [ :each | each isInteger ifTrue: [ #int32 ] ifFalse: [ #pointer ] ])
			answers: type ].
	^ function call: arguments
]

{ #category : 'private' }
Window >> check: anAddress [
	anAddress isNull ifTrue: [ ForeignError signal: (self call: 'GetError' with: #( ) answering: #string) ].
	^ anAddress
]

{ #category : 'private' }
Window >> canWaitForEvents [
	<primitive: 'primitiveHasDisplayPlugin' module: 'SDL2DisplayPlugin'>
	^ false
]

{ #category : 'private' }
Window >> signalEventsTo: index [
	<primitive: 'primitiveSetSDL2Input' module: 'SDL2DisplayPlugin'>
	^ self primitiveFailed
]
