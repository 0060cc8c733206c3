"
The slots of a BalloonEngine, and its bare primitives, which answer #failed when they fail.
"
Class {
	#name : 'TestBalloon',
	#superclass : 'Object',
	#instVars : [
		'buffer',
		'span',
		'bitBlt',
		'forms'
	],
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'drawing' }
TestBalloon >> on: aForm [

	buffer := WordArray new: 400.
	forms := #( ).
	bitBlt := TestBlit new target: aForm source: (TestForm width: 1 height: 1 depth: 32) rule: 34.
	self initializeBuffer: buffer; clip: { 0 @ 0. aForm width @ aForm height }
]

{ #category : 'drawing' }
TestBalloon >> forms: anArray [

	forms := anArray
]

{ #category : 'drawing' }
TestBalloon >> buffer [

	^ buffer
]

{ #category : 'drawing' }
TestBalloon >> grow [

	| larger |
	larger := WordArray new: buffer size * 2.
	self copyBuffer: buffer to: larger.
	buffer := larger
]

{ #category : 'drawing' }
TestBalloon >> draw [

	[ self isFinished ] whileFalse: [ (self render: nil with: nil) = 0 ifFalse: [ ^ #failed ] ].
	^ bitBlt target
]

{ #category : 'primitives' }
TestBalloon >> initializeBuffer: words [

	<primitive: 'primitiveInitializeBuffer' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> copyBuffer: old to: new [

	<primitive: 'primitiveCopyBuffer' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> clip: twoPoints [

	<primitive: 'primitiveSetClipRect' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> offset: aPoint [

	<primitive: 'primitiveSetOffset' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> samples: count [

	<primitive: 'primitiveSetAALevel' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> matrix: sixFloats [

	<primitive: 'primitiveSetEdgeTransform' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> colorTransform: eightFloats [

	<primitive: 'primitiveSetColorTransform' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> stopReason [

	<primitive: 'primitiveGetFailureReason' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> isFinished [

	<primitive: 'primitiveFinishedProcessing' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> render: edge with: fill [

	<primitive: 'primitiveRenderScanline' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> rectangle: origin to: corner fill: fill width: width border: border [

	<primitive: 'primitiveAddRect' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> oval: origin to: corner fill: fill width: width border: border [

	<primitive: 'primitiveAddOval' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> polygon: points count: count fill: fill width: width border: border [

	<primitive: 'primitiveAddPolygon' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> curves: points count: count fill: fill width: width border: border [

	<primitive: 'primitiveAddBezierShape' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> gradient: ramp from: origin along: direction normal: normal radial: isRadial [

	<primitive: 'primitiveAddGradientFill' module: 'B2DPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBalloon >> picture: form palette: palette tiled: isTiled from: origin along: direction normal: normal index: index [

	<primitive: 'primitiveAddBitmapFill' module: 'B2DPlugin'>
	^ #failed
]
