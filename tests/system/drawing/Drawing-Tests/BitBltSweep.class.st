"
Seeded transfers over rules, depths, bit orders, colour maps, halftones and clipping. It needs
nothing but the plugin, so the Pharo VM can run it in any Pharo image and give the right digests.
"
Class {
	#name : 'BitBltSweep',
	#superclass : 'Object',
	#instVars : [
		'seed',
		'digest'
	],
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'running' }
BitBltSweep >> digestOf: kind rule: rule cases: count [

	seed := rule * 1000 + kind size + 17.
	digest := 0.
	count timesRepeat: [ self perform: kind with: rule ].
	^ digest
]

{ #category : 'random values' }
BitBltSweep >> below: limit [

	seed := seed * 48271 \\ 2147483647.
	^ seed // 8 \\ limit
]

{ #category : 'random values' }
BitBltSweep >> oneOf: choices [

	^ choices at: (self below: choices size) + 1
]

{ #category : 'random values' }
BitBltSweep >> word [
	"Clear, opaque and empty pixels take short cuts, so they are frequent."

	| word |
	word := (self below: 65536) * 65536 + (self below: 65536).
	^ self oneOf: { word. word. word. word bitOr: 16rFF000000. word bitAnd: 16rFFFFFF. word bitAnd: 16rF000FF0F. 0. 16rFFFFFFFF }
]

{ #category : 'random values' }
BitBltSweep >> words: count [

	| words |
	words := WordArray new: count.
	1 to: count do: [ :index | words at: index put: self word ].
	^ words
]

{ #category : 'random values' }
BitBltSweep >> bytes [

	^ ((1 to: 256) collect: [ :each | self below: 256 ]) asByteArray
]

{ #category : 'random values' }
BitBltSweep >> depth [

	^ (self oneOf: #( 1 2 4 8 8 16 16 32 32 32 )) * (self oneOf: #( 1 1 1 -1 ))
]

{ #category : 'random values' }
BitBltSweep >> formOfDepth: depth [
	"With a spare word, since the Pharo VM reads one past the end."

	| width height |
	width := (self below: (depth abs < 8 ifTrue: [ 80 ] ifFalse: [ 24 ])) + 1.
	height := (self below: 6) + 1.
	^ TestForm new bits: ((self words: width * depth abs + 31 // 32 * height) copyWith: 0) width: width height: height depth: depth
]

{ #category : 'random values' }
BitBltSweep >> boxOver: aForm [

	^ { (self below: aForm width // 2 + 4) - 3. (self below: 4) - 2. (self below: aForm width + 6) + 1. (self below: 8) + 1 }
]

{ #category : 'random values' }
BitBltSweep >> mapFrom: depth [

	| choice shifts |
	choice := self below: 8.
	choice < 5 ifTrue: [ ^ nil ].
	choice < 7 ifTrue: [ ^ self words: (depth abs > 8 ifTrue: [ self oneOf: #( 512 512 256 ) ] ifFalse: [ 1 << depth abs ]) ].
	shifts := WordArray new: 4.
	1 to: 4 do: [ :index | shifts at: index put: ((self below: 17) - 8 bitAnd: 16rFFFFFFFF) ].
	^ { shifts. (self words: 4) collect: [ :each | each bitAnd: 16rFFFFFF ]. self oneOf: { nil. self words: 16 } }
]

{ #category : 'random values' }
BitBltSweep >> targetDepthFor: rule [
	"The Pharo VM erases every 32-bit pixel whatever the source, and loses its place in a little-endian row of bytes."

	| depth |
	depth := self depth.
	((rule = 26 and: [ depth abs = 32 ]) or: [ rule = 41 and: [ depth = -8 ] ]) ifTrue: [ ^ 16 ].
	^ depth
]

{ #category : 'random values' }
BitBltSweep >> sourceDepthFor: targetDepth [
	"Between two little-endian forms of one depth the Pharo VM can shift by a word too many."

	| depth |
	depth := self oneOf: { targetDepth. targetDepth. 32. self depth }.
	^ (depth = targetDepth and: [ depth > -32 ]) ifTrue: [ depth abs ] ifFalse: [ depth ]
]

{ #category : 'random values' }
BitBltSweep >> blitWithRule: rule [

	| target source blit |
	target := self formOfDepth: (self targetDepthFor: rule).
	source := self formOfDepth: (self sourceDepthFor: target depth).
	blit := TestBlit new target: target source: source rule: rule.
	blit box: (self boxOver: target); sourceOrigin: { (self below: source width // 2 + 3) - 2. (self below: 3) - 1 }.
	(self below: 2) = 0 ifTrue: [ blit clip: (self boxOver: target) ].
	(self below: 4) = 0 ifTrue: [ blit halftone: (self words: (self below: 3) + 1) ].
	"The Pharo VM lets a blended pixel that is too wide spill into its neighbours."
	((rule = 34 or: [ rule = 41 ]) and: [ target depth abs = 8 ]) ifTrue: [
		^ blit map: ((self words: 512) collect: [ :each | each \\ 256 ]) ].
	^ blit map: (self mapFrom: source depth)
]

{ #category : 'digest' }
BitBltSweep >> note: value [

	value isInteger ifTrue: [ ^ digest := digest * 31 + value \\ 1000000007 ].
	value == #failed ifTrue: [ ^ self note: 1 ].
	(value isKindOf: TestBlit) ifTrue: [ ^ self note: value position; note: value target bits; note: value map ].
	value ifNotNil: [ value do: [ :each | self note: each ] ]
]

{ #category : 'kinds' }
BitBltSweep >> run: blit rule: rule [
	"When nothing is drawn the Pharo VM answers the sum of the last transfer, so make that 0."

	(TestBlit new target: (TestForm width: 1 height: 1 depth: 1) source: nil rule: 0) copyBits.
	(rule between: 30 and: 31) ifTrue: [ ^ blit copyBits: (self below: 256) ].
	rule = 41 ifFalse: [ ^ blit copyBits ].
	^ (self below: 2) = 0
		ifTrue: [ blit copyBits: (self below: 16777216) ]
		ifFalse: [ blit copyColor: (self below: 16777216) alpha: (self oneOf: #( 255 128 )) gamma: self bytes ungamma: self bytes ]
]

{ #category : 'kinds' }
BitBltSweep >> copy: rule [

	| blit |
	blit := self blitWithRule: rule.
	(rule = 23 or: [ rule = 33 ]) ifTrue: [ blit map: (self words: (self oneOf: #( 256 512 4096 ))) ].
	self note: (self run: blit rule: rule); note: blit
]

{ #category : 'kinds' }
BitBltSweep >> fill: rule [

	| blit |
	blit := self blitWithRule: rule.
	blit target: blit target source: nil rule: rule.
	self note: (self run: blit rule: rule); note: blit
]

{ #category : 'kinds' }
BitBltSweep >> scroll: rule [

	| blit |
	blit := self blitWithRule: rule.
	blit target: blit target source: blit target rule: rule; map: nil.
	"The Pharo VM garbles packed pixels that move along their own row."
	blit target depth abs < 32 ifTrue: [
		blit target depth < 0 ifTrue: [ ^ self ].
		blit sourceOrigin: { self below: 9. blit position last + (self oneOf: #( -2 -1 1 )) } ].
	self note: (self run: blit rule: rule)
]

{ #category : 'kinds' }
BitBltSweep >> warp: rule [

	| blit corners |
	blit := self blitWithRule: rule.
	corners := (1 to: 12) collect: [ :index |
		(self below: (index \\ 3 = 1 ifTrue: [ blit source width ] ifFalse: [ blit source height ]) + 2 * 16384) - 16384 ].
	blit corners: corners.
	self note: (blit warp: (self oneOf: #( 1 1 2 3 )) palette: (blit source depth abs < 16 ifTrue: [ self words: 256 ]))
]

{ #category : 'kinds' }
BitBltSweep >> line: rule [

	| blit |
	blit := self blitWithRule: rule.
	blit box: { self below: 20. self below: 6. (self below: 2) + 1. (self below: 2) + 1 }.
	self note: (blit lineX: (self below: 31) - 15 y: (self below: 15) - 7)
]

{ #category : 'kinds' }
BitBltSweep >> text: rule [

	| blit glyphs |
	blit := self blitWithRule: rule.
	glyphs := (0 to: 255) collect: [ :each | each \\ 4 ].
	self note: (blit text: 'glyphs' from: (self below: 3) + 1 to: 6 glyphs: glyphs edges: #( 0 2 5 5 11 ) spacing: (self below: 3) - 1)
]
