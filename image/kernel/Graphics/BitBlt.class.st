"
One transfer of pixels, clipped to its target. The VM reads all the variables.
"
Class {
	#name : 'BitBlt',
	#superclass : 'Object',
	#instVars : [
		'target',
		'source',
		'pattern',
		'rule',
		'x',
		'y',
		'width',
		'height',
		'sourceX',
		'sourceY',
		'clipX',
		'clipY',
		'clipWidth',
		'clipHeight',
		'map'
	],
	#category : 'Graphics',
	#package : 'Graphics'
}

{ #category : 'instance creation' }
BitBlt class >> onto: aForm [
	^ self new setTarget: aForm
]

{ #category : 'drawing' }
BitBlt >> fill: pixel [
	pattern := WordArray with: pixel.
	self copy: target extent to: 0 @ 0 rule: 3
]

{ #category : 'drawing' }
BitBlt >> blend: aForm at: aPoint [
	source := aForm.
	self copy: aForm extent to: aPoint rule: 24
]

{ #category : 'private' }
BitBlt >> setTarget: aForm [
	target := aForm.
	sourceX := sourceY := clipX := clipY := 0.
	clipWidth := aForm extent x.
	clipHeight := aForm extent y
]

{ #category : 'private' }
BitBlt >> copy: extent to: aPoint rule: anInteger [
	x := aPoint x.
	y := aPoint y.
	width := extent x.
	height := extent y.
	rule := anInteger.
	self copyBits
]

{ #category : 'private' }
BitBlt >> copyBits [
	<primitive: 'primitiveCopyBits' module: 'BitBltPlugin'>
	^ self primitiveFailed
]
