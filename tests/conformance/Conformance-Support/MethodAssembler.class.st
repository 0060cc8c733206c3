"
Makes compiled code from bytes, so that a test can run instructions that no compiler emits. The code
is Sista unless #useV3 is sent.
"
Class {
	#name : 'MethodAssembler',
	#superclass : 'Object',
	#instVars : [
		'arguments',
		'temporaries',
		'literals',
		'methodClass',
		'flags'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'instance creation' }
MethodAssembler class >> new [

	^ self basicNew setDefaults
]

{ #category : 'instance creation' }
MethodAssembler class >> answering: anObject arguments: count [

	^ self new
		arguments: count;
		literals: { anObject };
		method: #[ 32 92 ]
]

{ #category : 'instance creation' }
MethodAssembler class >> primitive: number arguments: count [
	"When the primitive fails the method answers its error code, or #failed for nil."

	^ self new
		arguments: count;
		temporaries: count + 1;
		literals: #( #failed );
		bePrimitive;
		method: { 248. number bitAnd: 255. number bitShift: -8. 245. count. 229. count. 83. 79. 118. 193. 216. 32. 92 }
]

{ #category : 'initialization' }
MethodAssembler >> setDefaults [

	arguments := 0.
	temporaries := 0.
	literals := #( ).
	methodClass := Object.
	flags := SmallInteger minVal + (1 bitShift: 17)
]

{ #category : 'accessing' }
MethodAssembler >> arguments: count [

	arguments := count
]

{ #category : 'accessing' }
MethodAssembler >> temporaries: count [
	"Arguments included."

	temporaries := count
]

{ #category : 'accessing' }
MethodAssembler >> literals: anArray [

	literals := anArray
]

{ #category : 'accessing' }
MethodAssembler >> methodClass: aClass [

	methodClass := aClass
]

{ #category : 'accessing' }
MethodAssembler >> bePrimitive [

	flags := flags bitOr: (1 bitShift: 16)
]

{ #category : 'accessing' }
MethodAssembler >> useSmallFrame [

	flags := flags bitAnd: (1 bitShift: 17) bitInvert
]

{ #category : 'accessing' }
MethodAssembler >> useV3 [

	flags := flags bitAnd: SmallInteger maxVal
]

{ #category : 'assembling' }
MethodAssembler >> method: bytes [
	"The trailer is left zero, which means no source."

	^ self new: CompiledMethod bytes: bytes trailer: 5 literals: literals , { #assembled. nil -> methodClass }
]

{ #category : 'assembling' }
MethodAssembler >> block: bytes [

	^ self new: CompiledBlock bytes: bytes trailer: 0 literals: literals , { MethodAssembler >> #block: }
]

{ #category : 'assembling' }
MethodAssembler >> new: aClass bytes: bytes trailer: trailerSize literals: all [

	| header code |
	header := flags + all size + ((temporaries max: arguments) bitShift: 18) + (arguments bitShift: 24).
	code := aClass basicNew: bytes size + trailerSize header: header.
	1 to: all size do: [ :index | code objectAt: index + 1 put: (all at: index) ].
	1 to: bytes size do: [ :index | code at: all size + 1 * 8 + index put: (bytes at: index) ].
	^ code
]
