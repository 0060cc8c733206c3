"
The digests are those of the Pharo VM 10.3.1. To get them again, evaluate `BitBltTest digests`
there.
"
Class {
	#name : 'BitBltTest',
	#superclass : 'TestCase',
	#category : 'Drawing-Tests',
	#package : 'Drawing-Tests'
}

{ #category : 'sweeps' }
BitBltTest class >> rulesOf: kind [

	| all |
	all := (0 to: 41) reject: [ :each | each between: 16 and: 17 ].
	kind == #copy: ifTrue: [ ^ all ].
	"With no source the Pharo VM tallies into the map of the transfer before."
	kind == #fill: ifTrue: [ ^ all reject: [ :each | each = 23 or: [ each = 33 ] ] ].
	kind == #scroll: ifTrue: [ ^ #( 3 6 20 24 25 34 ) ].
	^ #( 3 7 24 25 34 37 )
]

{ #category : 'sweeps' }
BitBltTest class >> digestsOf: kind cases: count [

	^ (self rulesOf: kind) asArray collect: [ :rule | BitBltSweep new digestOf: kind rule: rule cases: count ]
]

{ #category : 'sweeps' }
BitBltTest class >> digests [

	^ #( #copy: #fill: #scroll: #warp: #line: #text: ) collect: [ :kind | self digestsOf: kind cases: 100 ]
]

{ #category : 'asserting' }
BitBltTest >> assertSweep: kind gives: digests [

	| actual |
	actual := self class digestsOf: kind cases: 100.
	(self class rulesOf: kind) doWithIndex: [ :rule :index |
		self assert: rule -> (actual at: index) equals: rule -> (digests at: index) ]
]

{ #category : 'asserting' }
BitBltTest >> plainBlit [

	^ TestBlit new target: (TestForm width: 4 height: 4 depth: 32) source: nil rule: 3
]

{ #category : 'asserting' }
BitBltTest >> assertRefused: blit [

	self assert: blit copyBits equals: #failed.
	self assert: (blit target bits allSatisfy: [ :each | each = 0 ])
]

{ #category : 'tests' }
BitBltTest >> testCopySweep [

	self assertSweep: #copy: gives: #(
		356175970 485257776 551062229 213198771 58555840 63235022 748882058 517981772
		528180653 722961694 465247444 950848464 262378548 577781808 601798947 895566674
		913031358 36559786 365852322 786532415 52186372 225770483 276866870 203510152
		428964709 443480952 651753724 668767613 471683664 37614732 583167702 504114955
		130567417 590031721 356344733 164298918 262128695 46565295 833953986 697517075 )
]

{ #category : 'tests' }
BitBltTest >> testFillSweep [

	self assertSweep: #fill: gives: #(
		356175970 770487587 224764122 854605379 60150186 63235022 192394204 516259569
		618768528 190989298 465247444 308833801 189213641 810780425 269889817 895566674
		693479714 438616658 788010293 399776985 552270129 611781913 958668563 881516481
		429305374 913131247 781946003 165039603 938801973 483717458 231616641 132544932
		249774873 463513914 622926354 101150125 700655173 544072795 )
]

{ #category : 'tests' }
BitBltTest >> testScrollSweep [

	self assertSweep: #scroll: gives: #(
		590225296 386637079 964911487 455857262 76015280 963630729 )
]

{ #category : 'tests' }
BitBltTest >> testWarpSweep [

	self assertSweep: #warp: gives: #(
		16567646 796056203 10967226 562801484 404536863 874224355 )
]

{ #category : 'tests' }
BitBltTest >> testLineSweep [

	self assertSweep: #line: gives: #(
		848916585 588185606 924860848 513086765 337689570 408522668 )
]

{ #category : 'tests' }
BitBltTest >> testTextSweep [

	self assertSweep: #text: gives: #(
		847752723 44832560 650798719 197040477 65987231 969822461 )
]

{ #category : 'tests' }
BitBltTest >> testPixelsMoveAlongTheirOwnRow [
	"These are the transfers that the sweeps leave out."

	| sweep |
	sweep := BitBltSweep new.
	sweep digestOf: #copy: rule: 3 cases: 0.
	400 timesRepeat: [
		| form from to count expected |
		form := sweep formOfDepth: sweep depth.
		from := sweep below: form width.
		to := sweep below: form width.
		count := sweep below: form width - (from max: to) + 1.
		expected := (form pixelsOfRow: 0) replaceFrom: to + 1 to: to + count with: (form pixelsOfRow: 0) startingAt: from + 1.
		(TestBlit new target: form source: form rule: 3) box: { to. 0. count. 1 }; sourceOrigin: { from. 0 }; copyBits.
		self assert: (form pixelsOfRow: 0) equals: expected ]
]

{ #category : 'tests' }
BitBltTest >> testEraseKeepsWhatTheSourceLeavesClear [

	| target source |
	target := TestForm new bits: (WordArray with: 7 with: 8) width: 2 height: 1 depth: 32.
	source := TestForm new bits: (WordArray with: 0 with: 1) width: 2 height: 1 depth: 32.
	(TestBlit new target: target source: source rule: 26) copyBits.
	self assert: target bits asArray equals: #( 7 0 )
]

{ #category : 'tests' }
BitBltTest >> testBoxesFarOutsideDrawNothing [

	{ SmallInteger maxVal. SmallInteger minVal. 4294967296. -2147483649 } do: [ :far |
		| blit |
		blit := self plainBlit box: { far. far. 3. 3 }.
		self assert: blit copyBits identicalTo: blit.
		blit box: #( 0 0 4 4 ); clip: { far. 0. 9. 9 }; copyBits.
		blit target: blit target source: (TestForm width: 2 height: 2 depth: 1) rule: 12; clip: #( 0 0 4 4 ); sourceOrigin: { far. 0 }; copyBits.
		self assert: (blit target bits allSatisfy: [ :each | each = 0 ]) ]
]

{ #category : 'tests' }
BitBltTest >> testHugeBoxIsClipped [

	| blit |
	blit := self plainBlit box: { -5. -5. SmallInteger maxVal. SmallInteger maxVal }; copyBits.
	self assert: (blit target bits allSatisfy: [ :each | each = 16rFFFFFFFF ])
]

{ #category : 'tests' }
BitBltTest >> testRowsWiderThanTheInlineBuffer [

	| source target |
	source := TestForm width: 3000 height: 1 depth: 16.
	source bits at: 1500 put: 16r7C00.
	target := TestForm width: 3000 height: 1 depth: 32.
	(TestBlit new target: target source: source rule: 3) copyBits.
	self assert: { target x: 2998 y: 0. target x: 2999 y: 0 } equals: #( 0 16rF80000 )
]

{ #category : 'tests' }
BitBltTest >> testMalformedFormsAreRefused [

	#( #( 5 4 32 ) #( 4 5 32 ) #( -1 4 32 ) #( 4 4 0 ) #( 4 4 24 ) #( 4 4 64 ) #( 65536 65536 32 ) #( nil 4 32 ) ) do: [ :each |
		| form |
		form := TestForm new bits: (WordArray new: 16) width: each first height: (each at: 2) depth: each last.
		self assertRefused: (TestBlit new target: form source: nil rule: 3).
		self assertRefused: (TestBlit new target: self plainBlit target source: form rule: 12) ]
]

{ #category : 'tests' }
BitBltTest >> testMalformedOperandsAreRefused [

	#( -1 16 17 42 nil 30 41 ) do: [ :rule | self assertRefused: (self plainBlit from: 4 put: { rule }) ].
	self assertRefused: (self plainBlit halftone: (WordArray new: 0)).
	self assertRefused: (self plainBlit halftone: 'text').
	self assertRefused: (self plainBlit box: { Float nan. 0. 1. 1 }).
	self assertRefused: ((TestBlit new target: self plainBlit target source: self plainBlit target rule: 12) map: (WordArray new: 3))
]

{ #category : 'tests' }
BitBltTest >> testReadOnlyBitsAreRefused [

	| blit |
	blit := self plainBlit.
	blit target bits beReadOnlyObject.
	self assertRefused: blit
]

{ #category : 'tests' }
BitBltTest >> testUnknownSurfaceIsRefused [

	self assert: (TestBlit new target: (TestForm new bits: 12345 width: 1 height: 1 depth: 32) source: nil rule: 3) copyBits equals: #failed
]
