"
The slots of a Form, which is all that the plugins see of one.
"
Class {
	#name : 'TestForm',
	#superclass : 'Object',
	#instVars : [
		'bits',
		'width',
		'height',
		'depth'
	],
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'instance creation' }
TestForm class >> width: w height: h depth: d [

	^ self new bits: (WordArray new: w * d abs + 31 // 32 * h) width: w height: h depth: d
]

{ #category : 'accessing' }
TestForm >> bits: anObject width: w height: h depth: d [

	bits := anObject.
	width := w.
	height := h.
	depth := d
]

{ #category : 'accessing' }
TestForm >> bits [

	^ bits
]

{ #category : 'accessing' }
TestForm >> width [

	^ width
]

{ #category : 'accessing' }
TestForm >> height [

	^ height
]

{ #category : 'accessing' }
TestForm >> depth [

	^ depth
]

{ #category : 'accessing' }
TestForm >> x: x y: y [

	| offset word |
	offset := x * depth abs \\ 32.
	word := bits at: width * depth abs + 31 // 32 * y + (x * depth abs // 32) + 1.
	^ word >> (depth > 0 ifTrue: [ 32 - depth - offset ] ifFalse: [ offset ]) bitAnd: (1 << depth abs) - 1
]

{ #category : 'accessing' }
TestForm >> pixelsOfRow: y [

	^ (0 to: width - 1) collect: [ :x | self x: x y: y ]
]

{ #category : 'accessing' }
TestForm >> rows [
	"As text: a dot is clear, and any other pixel is the character of its low byte."

	^ (0 to: height - 1) collect: [ :y |
		String streamContents: [ :out |
			0 to: width - 1 do: [ :x |
				out nextPut: ((self x: x y: y) = 0 ifTrue: [ $. ] ifFalse: [ Character value: (self x: x y: y) \\ 256 ]) ] ] ]
]
