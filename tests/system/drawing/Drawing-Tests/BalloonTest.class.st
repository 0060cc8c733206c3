"
Small shapes, drawn in colours whose low byte is a letter.
"
Class {
	#name : 'BalloonTest',
	#superclass : 'TestCase',
	#instVars : [
		'engine'
	],
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'running' }
BalloonTest >> setUp [

	super setUp.
	engine := TestBalloon new on: (TestForm width: 8 height: 6 depth: 32)
]

{ #category : 'running' }
BalloonTest >> ink: aCharacter [

	^ 16rFF000000 + aCharacter asInteger
]

{ #category : 'running' }
BalloonTest >> inks: aString [

	^ WordArray withAll: (aString asArray collect: [ :each | self ink: each ])
]

{ #category : 'running' }
BalloonTest >> assertDrawn: rows [

	self assert: engine draw rows equals: rows
]

{ #category : 'tests' }
BalloonTest >> testRectangleWithABorder [

	engine rectangle: 1 @ 1 to: 6 @ 4 fill: (self ink: $o) width: 1 border: (self ink: $#).
	self assertDrawn: #( '........' '.######.' '.#oooo#.' '.#oooo#.' '.######.' '........' )
]

{ #category : 'tests' }
BalloonTest >> testOval [

	engine oval: 0 @ 0 to: 8 @ 6 fill: (self ink: $o) width: 0 border: 0.
	self assertDrawn: #( '..oooo..' '.oooooo.' 'oooooooo' 'oooooooo' '.oooooo.' '..oooo..' )
]

{ #category : 'tests' }
BalloonTest >> testLinesArePenWide [

	engine polygon: { 0 @ 0. 5 @ 5 } count: 2 fill: 0 width: 1 border: (self ink: $a).
	engine polygon: { 7 @ 1. 7 @ 3 } count: 2 fill: 0 width: 2 border: (self ink: $b).
	self assertDrawn: #( 'a.....bb' '.a....bb' '..a...bb' '...a..bb' '....a...' '.....a..' )
]

{ #category : 'tests' }
BalloonTest >> testOverlapIsEvenOdd [

	engine polygon: { 0 @ 0. 6 @ 0. 6 @ 4. 2 @ 4. 2 @ 2. 8 @ 2. 8 @ 6. 0 @ 6 } count: 8 fill: (self ink: $o) width: 0 border: 0.
	self assertDrawn: #( 'oooooo..' 'oooooo..' 'oo....oo' 'oo....oo' 'oooooooo' 'oooooooo' )
]

{ #category : 'tests' }
BalloonTest >> testCurve [

	engine curves: { 0 @ 0. 4 @ 8. 8 @ 0 } count: 1 fill: (self ink: $o) width: 0 border: 0.
	self assertDrawn: #( 'oooooooo' '.oooooo.' '..oooo..' '...oo...' '........' '........' )
]

{ #category : 'tests' }
BalloonTest >> testOffsetMatrixAndClip [

	engine offset: 1 @ 1; clip: { 0 @ 0. 4 @ 6 }; matrix: (WordArray withAll: #( 16r40000000 0 0 0 16r40000000 0 )).
	engine rectangle: 0 @ 0 to: 3 @ 1 fill: (self ink: $o) width: 0 border: 0.
	self assertDrawn: #( '........' '.ooo....' '.ooo....' '........' '........' '........' )
]

{ #category : 'tests' }
BalloonTest >> testLinearGradient [

	| fill |
	fill := engine gradient: (self inks: 'abc') from: 1 @ 0 along: 6 @ 0 normal: 0 @ 6 radial: false.
	engine rectangle: 0 @ 0 to: 8 @ 1 fill: fill width: 0 border: 0.
	self assert: engine draw rows first equals: 'aaabbccc'
]

{ #category : 'tests' }
BalloonTest >> testRadialGradient [

	| fill |
	fill := engine gradient: (self inks: 'abc') from: 4 @ 0 along: 3 @ 0 normal: 0 @ 3 radial: true.
	engine rectangle: 0 @ 0 to: 8 @ 2 fill: fill width: 0 border: 0.
	self assert: (engine draw rows first: 2) equals: #( 'cccbabcc' 'cccbbbcc' )
]

{ #category : 'tests' }
BalloonTest >> testTiledPicture [

	| picture fill |
	picture := TestForm new bits: (self inks: 'abcdef') width: 3 height: 2 depth: 32.
	fill := engine forms: { picture }; picture: picture palette: nil tiled: true from: 1 @ 0 along: 3 @ 0 normal: 0 @ 2 index: 1.
	engine rectangle: 0 @ 0 to: 8 @ 3 fill: fill width: 0 border: 0.
	self assert: (engine draw rows first: 3) equals: #( 'cabcabca' 'fdefdefd' 'cabcabca' )
]

{ #category : 'tests' }
BalloonTest >> testAntialiasingAveragesCoverage [

	engine samples: 4; matrix: (WordArray withAll: #( 16r3F000000 0 0 0 16r3F800000 0 )).
	engine rectangle: 0 @ 0 to: 3 @ 1 fill: 16rFF804020 width: 0 border: 0.
	self assert: (engine draw bits first: 3) asArray equals: #( 16rFF804020 16r7F402010 0 )
]

{ #category : 'tests' }
BalloonTest >> testColorTransformScalesAlpha [

	engine colorTransform: (WordArray withAll: #( 16r3F800000 0 16r3F800000 0 16r3F800000 0 16r3F000000 0 )).
	engine rectangle: 0 @ 0 to: 1 @ 1 fill: 16rFF804020 width: 0 border: 0.
	self assert: engine draw bits first equals: 16r7F402010
]

{ #category : 'tests' }
BalloonTest >> testFullBufferAsksToGrow [

	| ramp fill |
	ramp := WordArray new: 512 withAll: (self ink: $g).
	self assert: (engine gradient: ramp from: 0 @ 0 along: 8 @ 0 normal: 0 @ 8 radial: false) equals: #failed.
	self assert: engine stopReason equals: 1.
	fill := engine grow; gradient: ramp from: 0 @ 0 along: 8 @ 0 normal: 0 @ 8 radial: false.
	engine rectangle: 0 @ 0 to: 2 @ 1 fill: fill width: 0 border: 0.
	self assert: engine draw rows first equals: 'gg......'
]

{ #category : 'tests' }
BalloonTest >> testUnknownFillIsRefused [

	self assert: (engine rectangle: 0 @ 0 to: 2 @ 1 fill: 77 width: 0 border: 0) equals: #failed
]

{ #category : 'tests' }
BalloonTest >> testDamagedBufferNeverWritesOutsideTheForm [

	| guarded |
	1 to: 90 do: [ :index |
		#( 0 3 16r7FC00000 16r7F800000 16rFFFFFFFF ) do: [ :damage |
			| fill |
			guarded := TestForm new bits: (WordArray new: 64) width: 8 height: 6 depth: 32.
			engine on: guarded.
			fill := engine gradient: (self inks: 'ab') from: 0 @ 0 along: 8 @ 0 normal: 0 @ 8 radial: true.
			engine oval: 0 @ 0 to: 8 @ 6 fill: fill width: 1 border: fill.
			engine buffer at: index put: damage.
			engine render: nil with: nil.
			self assert: ((guarded bits last: 16) allSatisfy: [ :each | each = 0 ]) ] ]
]
