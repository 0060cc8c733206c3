"
Gives objects of every format the bare primitives. Each answers its error code when it fails, or
#failed when it gives none.
"
Class {
	#name : 'Probe',
	#superclass : 'Object',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'primitives' }
Probe >> at: index [

	<primitive: 60 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> at: index put: value [

	<primitive: 61 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> size [

	<primitive: 62 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> characterAt: index [

	<primitive: 63 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> characterAt: index put: value [

	<primitive: 64 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> slotAt: index [

	<primitive: 173 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> slotAt: index put: value [

	<primitive: 174 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> from: start to: stop copy: source at: first [

	<primitive: 105 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> fill: value [

	<primitive: 145 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> int16At: index [

	<primitive: 143 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> int16At: index put: value [

	<primitive: 144 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> int32At: index [

	<primitive: 165 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> int32At: index put: value [

	<primitive: 166 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> duplicate [

	<primitive: 148 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> takeStateOf: other [

	<primitive: 168 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> holds: anObject [

	<primitive: 132 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> takeClassOf: other [

	<primitive: 115 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> locked [

	<primitive: 163 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> locked: aBoolean [

	<primitive: 164 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> pinned [

	<primitive: 183 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> pinned: aBoolean [

	<primitive: 184 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> signedShortAt: offset [

	<primitive: 604 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> singleAt: offset [

	<primitive: 613 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> singleAt: offset put: value [

	<primitive: 628 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> doubleAt: offset [

	<primitive: 614 error: code>
	^ code ifNil: [ #failed ]
]

{ #category : 'primitives' }
Probe >> doubleAt: offset put: value [

	<primitive: 629 error: code>
	^ code ifNil: [ #failed ]
]
