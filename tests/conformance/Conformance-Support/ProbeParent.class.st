"
The top of a hierarchy for tests of lookup.
"
Class {
	#name : 'ProbeParent',
	#superclass : 'Object',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'lookup' }
ProbeParent >> lineage [

	^ #( #parent )
]

{ #category : 'lookup' }
ProbeParent >> role [

	^ #parent
]

{ #category : 'lookup' }
ProbeParent >> roleThroughSelf [

	^ self role
]

{ #category : 'lookup' }
ProbeParent >> a: a b: b c: c [

	^ { a. b. c }
]

{ #category : 'lookup' }
ProbeParent >> a: a b: b c: c d: d e: e f: f g: g h: h i: i j: j k: k l: l m: m n: n o: o [

	^ { a. b. c. d. e. f. g. h. i. j. k. l. m. n. o }
]
