"
An example of a window, BitBlt and input.
"
Class {
	#name : 'SketchCommand',
	#superclass : 'CommandLineHandler',
	#instVars : [
		'paper',
		'brush',
		'window',
		'isDone'
	],
	#category : 'Graphics',
	#package : 'Graphics'
}

{ #category : 'accessing' }
SketchCommand class >> commandName [
	^ 'sketch'
]

{ #category : 'accessing' }
SketchCommand class >> synopsis [
	^ ''
]

{ #category : 'accessing' }
SketchCommand class >> description [
	^ 'Open a window to paint in with the mouse; c clears it and q quits'
]

{ #category : 'running' }
SketchCommand >> activate [
	arguments isEmpty ifFalse: [ self usageError: 'it takes no arguments' ].
	paper := Form extent: 480 @ 320.
	brush := self newBrush.
	window := [ Window titled: 'Sketch: c clears, q quits' showing: paper ]
		on: ForeignError
		do: [ :error | UsageError signal: 'sketch: ' , error messageText ].
	self clear.
	isDone := false.
	[ isDone ] whileFalse: [ self handle: window nextEvent ].
	window close
]

{ #category : 'events' }
SketchCommand >> handle: event [
	| type |
	type := event first.
	type = 16r100 "quit" ifTrue: [ isDone := true ].
	type = 16r200 "window" ifTrue: [ window update ].
	type = 16r300 "key down" ifTrue: [
		(event at: 6) = $c asInteger ifTrue: [ self clear ].
		isDone := (event at: 6) = $q asInteger ].
	(type = 16r401 "button down" or: [ type = 16r400 "motion" and: [ (event at: 5) ~= 0 ] ]) ifTrue: [
		paper blend: brush at: (event at: 6) - 12 @ ((event at: 7) - 12).
		window update ]
]

{ #category : 'drawing' }
SketchCommand >> clear [
	paper fill: 16rFF102040.
	window update
]

{ #category : 'drawing' }
SketchCommand >> newBrush [
	"An orange disc that fades towards its edge."
	| form |
	form := Form extent: 25 @ 25.
	-12 to: 12 do: [ :y |
		-12 to: 12 do: [ :x |
			| alpha |
			alpha := (12 - (x * x + (y * y)) sqrt * 40) rounded min: 255 max: 0.
			form pixelAt: x + 12 @ (y + 12) put: alpha << 24 + 16rFF9900 ] ].
	^ form
]
