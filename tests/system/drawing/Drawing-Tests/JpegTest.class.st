"
Pictures survive a round trip through libjpeg, and bad files are refused.
"
Class {
	#name : 'JpegTest',
	#superclass : 'TestCase',
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'primitives' }
JpegTest >> structureSize [

	<primitive: 'primJPEGDecompressStructSize' module: 'JPEGReadWriter2Plugin'>
	^ #failed
]

{ #category : 'primitives' }
JpegTest >> widthIn: structure [

	<primitive: 'primImageWidth' module: 'JPEGReadWriter2Plugin'>
	^ #failed
]

{ #category : 'primitives' }
JpegTest >> heightIn: structure [

	<primitive: 'primImageHeight' module: 'JPEGReadWriter2Plugin'>
	^ #failed
]

{ #category : 'primitives' }
JpegTest >> readHeader: structure from: bytes errors: errors [

	<primitive: 'primJPEGReadHeaderfromByteArrayerrorMgr' module: 'JPEGReadWriter2Plugin'>
	^ #failed
]

{ #category : 'primitives' }
JpegTest >> read: structure from: bytes into: form dither: dithers errors: errors [

	<primitive: 'primJPEGReadImagefromByteArrayonFormdoDitheringerrorMgr' module: 'JPEGReadWriter2Plugin'>
	^ #failed
]

{ #category : 'primitives' }
JpegTest >> write: structure into: bytes form: form quality: quality progressive: isProgressive errors: errors [

	<primitive: 'primJPEGWriteImageonByteArrayformqualityprogressiveJPEGerrorMgr' module: 'JPEGReadWriter2Plugin'>
	^ #failed
]

{ #category : 'fixtures' }
JpegTest >> structure [

	^ ByteArray new: self structureSize
]

{ #category : 'fixtures' }
JpegTest >> fileOf: pixelWord depth: depth progressive: isProgressive [

	| form buffer |
	form := TestForm width: 22 height: 9 depth: depth.
	form bits atAllPut: pixelWord.
	buffer := ByteArray new: 2000.
	^ buffer first: (self write: self structure into: buffer form: form quality: 100 progressive: isProgressive errors: self structure)
]

{ #category : 'fixtures' }
JpegTest >> extentOf: file [

	| structure |
	structure := self structure.
	self readHeader: structure from: file errors: self structure.
	^ (self widthIn: structure) @ (self heightIn: structure)
]

{ #category : 'fixtures' }
JpegTest >> read: file into: form [

	^ (self read: self structure from: file into: form dither: false errors: self structure) == #failed
		ifTrue: [ #failed ]
		ifFalse: [ form ]
]

{ #category : 'tests' }
JpegTest >> testRoundTrip [

	#( false true ) do: [ :isProgressive |
		| file pixel |
		file := self fileOf: 16rFFC08040 depth: 32 progressive: isProgressive.
		self assert: (file first: 2) equals: #[ 255 216 ].
		self assert: (self extentOf: file) equals: 22 @ 9.
		pixel := (self read: file into: (TestForm width: 22 height: 9 depth: 32)) x: 21 y: 8.
		#( 0 8 16 24 ) do: [ :shift | self assert: ((pixel >> shift \\ 256) - (16rFFC08040 >> shift \\ 256)) abs <= 2 ] ]
]

{ #category : 'tests' }
JpegTest >> testSixteenBits [

	| file |
	file := self fileOf: 16r42104210 depth: 16 progressive: false.
	self assert: (self read: file into: (TestForm width: 22 height: 9 depth: 16)) bits last equals: 16r42104210
]

{ #category : 'tests' }
JpegTest >> testSmallBufferAnswersZero [

	self
		assert: (self write: self structure into: (ByteArray new: 20) form: (TestForm width: 8 height: 8 depth: 32) quality: -1 progressive: false errors: self structure)
		equals: 0
]

{ #category : 'tests' }
JpegTest >> testEmptyFormIsRefused [

	self
		assert: (self write: self structure into: (ByteArray new: 999) form: (TestForm width: 0 height: 0 depth: 32) quality: -1 progressive: false errors: self structure)
		equals: #failed
]

{ #category : 'tests' }
JpegTest >> testOtherFilesHaveNoExtent [

	self assert: (self extentOf: #[ 137 80 78 71 13 10 26 10 ]) equals: 0 @ 0.
	self assert: (self extentOf: #[ ]) equals: 0 @ 0.
	self assert: (self read: #[ 255 216 255 ] into: (TestForm width: 8 height: 8 depth: 32)) equals: #failed
]

{ #category : 'tests' }
JpegTest >> testSmallFormIsRefused [

	self assert: (self read: (self fileOf: 0 depth: 32 progressive: false) into: (TestForm width: 21 height: 9 depth: 32)) equals: #failed
]
