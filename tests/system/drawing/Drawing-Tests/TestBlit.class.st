"
The slots of a WarpBlt, and the bare primitives, which answer #failed when they fail.
"
Class {
	#name : 'TestBlit',
	#superclass : 'Object',
	#instVars : [
		'target',
		'source',
		'halftone',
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
		'map',
		'x1',
		'y1',
		'z1',
		'x2',
		'y2',
		'z2',
		'x3',
		'y3',
		'z3',
		'x4',
		'y4',
		'z4'
	],
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'accessing' }
TestBlit >> target: aForm source: anotherForm rule: anInteger [

	target := aForm.
	source := anotherForm.
	rule := anInteger
]

{ #category : 'accessing' }
TestBlit >> target [

	^ target
]

{ #category : 'accessing' }
TestBlit >> source [

	^ source
]

{ #category : 'accessing' }
TestBlit >> map [

	^ map
]

{ #category : 'accessing' }
TestBlit >> map: anObject [

	map := anObject
]

{ #category : 'accessing' }
TestBlit >> halftone: anObject [

	halftone := anObject
]

{ #category : 'accessing' }
TestBlit >> position [

	^ { x. y }
]

{ #category : 'accessing' }
TestBlit >> from: firstSlot put: values [

	values doWithIndex: [ :each :index | self instVarAt: firstSlot + index - 1 put: each ]
]

{ #category : 'accessing' }
TestBlit >> box: fourNumbers [

	self from: 5 put: fourNumbers
]

{ #category : 'accessing' }
TestBlit >> sourceOrigin: twoNumbers [

	self from: 9 put: twoNumbers
]

{ #category : 'accessing' }
TestBlit >> clip: fourNumbers [

	self from: 11 put: fourNumbers
]

{ #category : 'accessing' }
TestBlit >> corners: twelveNumbers [

	self from: 16 put: twelveNumbers
]

{ #category : 'primitives' }
TestBlit >> copyBits [

	<primitive: 'primitiveCopyBits' module: 'BitBltPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBlit >> copyBits: argument [

	<primitive: 'primitiveCopyBits' module: 'BitBltPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBlit >> copyColor: color alpha: alpha gamma: gamma ungamma: ungamma [

	<primitive: 'primitiveCopyBits' module: 'BitBltPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBlit >> warp: smoothing palette: palette [

	<primitive: 'primitiveWarpBits' module: 'BitBltPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBlit >> lineX: dx y: dy [

	<primitive: 'primitiveDrawLoop' module: 'BitBltPlugin'>
	^ #failed
]

{ #category : 'primitives' }
TestBlit >> text: aString from: first to: last glyphs: glyphs edges: edges spacing: spacing [

	<primitive: 'primitiveDisplayString' module: 'BitBltPlugin'>
	^ #failed
]
