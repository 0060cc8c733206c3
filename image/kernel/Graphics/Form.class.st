"
A picture of 32-bit pixels: alpha, red, green, blue. The VM reads all four variables.
"
Class {
	#name : 'Form',
	#superclass : 'Object',
	#instVars : [
		'bits',
		'width',
		'height',
		'depth'
	],
	#category : 'Graphics',
	#package : 'Graphics'
}

{ #category : 'instance creation' }
Form class >> extent: aPoint [
	^ self new setExtent: aPoint
]

{ #category : 'accessing' }
Form >> bits [
	^ bits
]

{ #category : 'accessing' }
Form >> extent [
	^ width @ height
]

{ #category : 'accessing' }
Form >> pixelAt: aPoint put: pixel [
	bits at: aPoint y * width + aPoint x + 1 put: pixel
]

{ #category : 'drawing' }
Form >> fill: pixel [
	(BitBlt onto: self) fill: pixel
]

{ #category : 'drawing' }
Form >> blend: aForm at: aPoint [
	(BitBlt onto: self) blend: aForm at: aPoint
]

{ #category : 'private' }
Form >> setExtent: aPoint [
	width := aPoint x.
	height := aPoint y.
	depth := 32.
	bits := WordArray new: width * height
]
