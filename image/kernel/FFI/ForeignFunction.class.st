"
A C function, which is looked up at its first call in each run. The VM reads the first two variables.
What describes it in C is never freed, so keep one that is called often.

	(ForeignFunction named: 'strlen' in: nil takes: #( string ) answers: #uint64) call: #( 'four' )
"
Class {
	#name : 'ForeignFunction',
	#superclass : 'Object',
	#instVars : [
		'handle',
		'signature',
		'name',
		'library'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ForeignFunction class >> named: aString in: libraryOrNil takes: descriptions answers: description [
	^ self new setName: aString library: libraryOrNil
		signature: (ForeignSignature takes: descriptions answers: description)
]

{ #category : 'calling' }
ForeignFunction >> call: arguments [
	"Every other process waits, unless the function calls back."
	^ self call: arguments through: [ :exported | self primitiveCall: self with: exported ]
]

{ #category : 'calling' }
ForeignFunction >> call: arguments on: aWorker [
	"Only this process waits."
	^ self call: arguments through: [ :exported | aWorker call: self with: exported ]
]

{ #category : 'errors' }
ForeignFunction >> refuse: arguments [
	^ ForeignError signal: name , ' cannot take ' , arguments printString
]

{ #category : 'private' }
ForeignFunction >> setName: aString library: libraryOrNil signature: aSignature [
	handle := ExternalAddress new.
	signature := aSignature.
	name := aString.
	library := libraryOrNil
]

{ #category : 'private' }
ForeignFunction >> call: arguments through: aBlock [
	| kept exported result |
	arguments size = signature parameters size ifFalse: [ ^ self refuse: arguments ].
	handle isNull ifTrue: [
		signature define.
		handle := ExternalAddress loadSymbol: name module: (library ifNotNil: [ library utf8Encoded asString ]) ].
	kept := OrderedCollection new.
	exported := signature parameters with: arguments collect: [ :type :value | type export: value keeping: kept ].
	result := signature result import: (aBlock value: exported).
	kept removeAll.
	^ result
]

{ #category : 'private' }
ForeignFunction >> primitiveCall: aFunction with: arguments [
	<primitive: 'primitiveSameThreadCallout'>
	^ self refuse: arguments
]
