"
The types of a C function. The VM reads the first variable.
"
Class {
	#name : 'ForeignSignature',
	#superclass : 'Object',
	#instVars : [
		'handle',
		'parameters',
		'result',
		'fixedCount'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ForeignSignature class >> takes: descriptions answers: description [
	"In a variadic function, #... stands between the fixed parameters and those of this use."
	| dots |
	dots := descriptions indexOf: #'...'.
	^ self new
		setParameters: (ForeignType allFrom: (descriptions reject: [ :each | each == #'...' ]))
		result: (ForeignType from: description)
		fixedCount: (dots = 0 ifFalse: [ dots - 1 ])
]

{ #category : 'accessing' }
ForeignSignature >> parameters [
	^ parameters
]

{ #category : 'accessing' }
ForeignSignature >> result [
	^ result
]

{ #category : 'accessing' }
ForeignSignature >> define [
	| types |
	handle isNull ifFalse: [ ^ self ].
	types := parameters collect: [ :each | each handle ].
	fixedCount
		ifNil: [ self primitiveTakes: types answers: result handle ]
		ifNotNil: [ self primitiveTakes: types answers: result handle fixedCount: fixedCount ]
]

{ #category : 'private' }
ForeignSignature >> setParameters: types result: aType fixedCount: anIntegerOrNil [
	handle := ExternalAddress new.
	parameters := types.
	result := aType.
	fixedCount := anIntegerOrNil
]

{ #category : 'private' }
ForeignSignature >> primitiveTakes: types answers: aType [
	<primitive: 'primitiveDefineFunction'>
	^ ForeignError signal: 'No C function can have these parameters'
]

{ #category : 'private' }
ForeignSignature >> primitiveTakes: types answers: aType fixedCount: anInteger [
	<primitive: 'primitiveDefineVariadicFunction'>
	^ ForeignError signal: 'No variadic C function can have these parameters'
]
