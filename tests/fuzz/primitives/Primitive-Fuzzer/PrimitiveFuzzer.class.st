"
Calls primitives on seeded operands. The VM must survive, a primitive that fails must have changed
nothing, and a read-only object must never change. Every operand is made for one call, so that a
success cannot harm the image.
"
Class {
	#name : 'PrimitiveFuzzer',
	#superclass : 'Object',
	#instVars : [
		'seed',
		'methods',
		'counts',
		'calls',
		'successes'
	],
	#category : 'Primitive-Fuzzer',
	#package : 'Primitive-Fuzzer'
}

{ #category : 'running' }
PrimitiveFuzzer class >> seed: anInteger rounds: rounds names: names [

	^ self new setSeed: anInteger; runRounds: rounds names: names
]

{ #category : 'running' }
PrimitiveFuzzer >> setSeed: anInteger [

	seed := anInteger * 7919 \\ 2147483646 + 1.
	calls := successes := 0.
	methods := Dictionary new.
	counts := Dictionary new
]

{ #category : 'running' }
PrimitiveFuzzer >> runRounds: rounds names: names [
	"Answers a summary. The calls that succeed show that the operands get past the first checks."

	| primitives |
	primitives := self numbers , (self namedAmong: names).
	rounds timesRepeat: [
		primitives do: [ :each | 8 timesRepeat: [ self call: each ] ].
		Smalltalk garbageCollect ].
	^ primitives size printString , ' primitives, ' , calls printString , ' calls, ' , successes printString , ' succeeded'
]

{ #category : 'running' }
PrimitiveFuzzer >> call: primitive [

	| operands before answer |
	operands := (0 to: (self argumentCountFor: primitive)) collect: [ :each | self operand ].
	before := operands collect: [ :each | self fingerprintOf: each ].
	answer := [ self run: (self methodFor: primitive arguments: operands size - 1) on: operands ]
		on: Error do: [ :error | #signalled ].
	calls := calls + 1.
	answer == #failed ifFalse: [ successes := successes + 1 ].
	operands doWithIndex: [ :each :index |
		((answer == #failed or: [ (before at: index) first and: [ primitive ~= 164 ] ])
			and: [ (self fingerprintOf: each) ~= (before at: index) ]) ifTrue: [
				self error: 'Primitive ' , primitive printString , ' changed operand ' , index printString , ' in call ' , calls printString ] ]
]

{ #category : 'running' }
PrimitiveFuzzer >> run: method on: operands [

	^ self receiver: operands first arguments: operands allButFirst method: method
]

{ #category : 'running' }
PrimitiveFuzzer >> receiver: receiver arguments: arguments method: method [

	<primitive: 188>
	^ self primitiveFailed
]

{ #category : 'running' }
PrimitiveFuzzer >> fingerprintOf: anObject [
	"Contexts are left out, since a running one changes by itself."

	| class slots |
	class := anObject class.
	(class == Context or: [ self isImmediate: anObject ]) ifTrue: [ ^ #( false ) ].
	slots := (1 to: class instSize) collect: [ :index | self in: anObject slot: index ].
	slots := slots , ((1 to: ((self sizeOf: anObject) min: 40)) collect: [ :index | self in: anObject element: index ]).
	^ { self isReadOnly: anObject. self hashOf: class } , (slots collect: [ :each | (self isImmediate: each) | (each class == LargePositiveInteger) ifTrue: [ each ] ifFalse: [ self hashOf: each ] ])
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> numbers [
	"Left out: those that wait, end or save the VM, set its timers, limits and paths, hand out objects of the image, or use raw addresses."

	| harmful |
	harmful := #( 77 78 86 88 97 113 114 117 121 124 125 134 136 138 139 177 178 180 186 230 242 254 ).
	^ ((1 to: 266) asArray , (540 to: 629) asArray) reject: [ :each | harmful includes: each ]
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> modules [
	"Left out: sockets, foreign calls and surfaces, whose operands are addresses."

	^ #( 'B2DPlugin' 'BitBltPlugin' 'DSAPrims' 'FileAttributesPlugin' 'FilePlugin' 'FloatArrayPlugin' 'JPEGReadWriter2Plugin' 'LargeIntegers' 'LocalePlugin' 'MD5Plugin' 'MiscPrimitivePlugin' 'UUIDPlugin' 'ZipPlugin' )
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> namedAmong: names [

	| found |
	found := OrderedCollection new.
	self modules do: [ :module |
		names do: [ :name |
			(self run: (self assemble: { module. name } arguments: 15 failure: #( 229 15 92 )) on: (Array new: 16)) == #'not found'
				ifFalse: [ found add: { module. name } ] ] ].
	^ found asArray
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> argumentCountFor: primitive [
	"Mostly a count that the primitive takes: any other fails before an operand is looked at."

	| taken |
	taken := counts at: primitive ifAbsentPut: [
		(0 to: 7) select: [ :count | self takes: count primitive: primitive ] ].
	^ (taken isEmpty or: [ (self below: 10) = 0 ]) ifTrue: [ self below: 8 ] ifFalse: [ self oneOf: taken ]
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> takes: count primitive: primitive [

	| method refusal |
	method := self assemble: primitive arguments: count failure: { 229. count. 92 }.
	refusal := primitive isInteger ifTrue: [ #'bad number of arguments' ].
	^ ([ self run: method on: ((0 to: count) collect: [ :each | self text ]) ] on: Error do: [ :error | error ]) ~~ refusal
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> methodFor: primitive arguments: count [

	^ (methods at: primitive ifAbsentPut: [ Dictionary new ])
		at: count
		ifAbsentPut: [ self assemble: primitive arguments: count failure: #( 33 92 ) ]
]

{ #category : 'primitives under test' }
PrimitiveFuzzer >> assemble: primitive arguments: count failure: bytes [
	"Literal 1 is #failed, and the last temporary holds the error code."

	| number |
	number := primitive isInteger ifTrue: [ primitive ] ifFalse: [ 117 ].
	^ MethodAssembler new
		arguments: count;
		temporaries: count + 1;
		literals: { primitive isInteger ifFalse: [ primitive , #( 0 0 ) ]. #failed };
		bePrimitive;
		method: { 248. number \\ 256. number // 256. 245. count } , bytes
]

{ #category : 'operands' }
PrimitiveFuzzer >> below: limit [

	seed := seed * 48271 \\ 2147483647.
	^ seed // 8 \\ limit
]

{ #category : 'operands' }
PrimitiveFuzzer >> oneOf: choices [

	^ choices at: (self below: choices size) + 1
]

{ #category : 'operands' }
PrimitiveFuzzer >> operand [

	| operand |
	operand := self perform: (self oneOf: #( #small #small #small #small #edge #large #float #constant #bits #bits #bits #text #pointers #pointers #pair #behavior #method #closure #context #selector #scheduled #forwarded )).
	(self below: 12) = 0 ifTrue: [ self lockUnlessShared: operand ].
	^ operand
]

{ #category : 'operands' }
PrimitiveFuzzer >> lockUnlessShared: anObject [

	(anObject isNil or: [ anObject == true or: [ anObject == false ] ]) ifFalse: [ self lock: anObject as: true ]
]

{ #category : 'operands' }
PrimitiveFuzzer >> small [

	^ (self below: 12) - 1
]

{ #category : 'operands' }
PrimitiveFuzzer >> edge [

	^ self oneOf: #( -129 255 256 65536 2147483647 -2147483648 4294967296 1152921504606846975 -1152921504606846976 )
]

{ #category : 'operands' }
PrimitiveFuzzer >> large [

	^ (self edge bitShift: (self oneOf: #( 1 4 33 70 ))) + self small
]

{ #category : 'operands' }
PrimitiveFuzzer >> float [

	^ (self oneOf: { 0.0. -0.0. 1.5. -1.0e300. 5.0e-324. 1.0e19. Float infinity. Float nan }) * 1.0
]

{ #category : 'operands' }
PrimitiveFuzzer >> constant [

	^ self oneOf: { nil. true. false. $a. Character value: 1073741823 }
]

{ #category : 'operands' }
PrimitiveFuzzer >> size [

	^ self oneOf: #( 0 1 2 3 4 4 8 9 16 256 )
]

{ #category : 'operands' }
PrimitiveFuzzer >> bits [
	"No byte is a slash or a dot, so as a path it stays in the working folder."

	| bits |
	bits := (self oneOf: { ByteArray. ByteArray. ByteString. WordArray. WordArray. DoubleByteArray. DoubleWordArray. WideString. LargePositiveInteger. LargeNegativeInteger }) basicNew: self size.
	1 to: bits basicSize do: [ :index | bits basicAt: index put: (self oneOf: #( 0 1 2 97 127 128 255 )) ].
	^ bits
]

{ #category : 'operands' }
PrimitiveFuzzer >> text [

	^ (self oneOf: #( '' 'a' 'name' 'two words' )) copy
]

{ #category : 'operands' }
PrimitiveFuzzer >> part [

	^ self perform: (self oneOf: #( #small #small #small #edge #bits #float #text #behavior #pair ))
]

{ #category : 'operands' }
PrimitiveFuzzer >> pair [

	^ self small @ self small
]

{ #category : 'operands' }
PrimitiveFuzzer >> pointers [
	"No slot is nil, which a become could otherwise replace."

	| object |
	object := (self oneOf: { Array. Array. Array. ProbeMixed. ProbeWeak }) basicNew: (self oneOf: #( 0 1 1 2 3 4 6 15 27 )).
	1 to: object class instSize + object basicSize do: [ :index | self in: object slot: index put: self part ].
	^ object
]

{ #category : 'operands' }
PrimitiveFuzzer >> behavior [

	| model |
	model := self oneOf: { Object. Point. Array. ByteArray. WordArray. CompiledMethod. Context. ProbeWeak. ProbeEphemeron. SmallInteger. FullBlockClosure }.
	^ Behavior basicNew superclass: Object methodDictionary: MethodDictionary new format: model format; yourself
]

{ #category : 'operands' }
PrimitiveFuzzer >> method [

	^ MethodAssembler new arguments: (self below: 2); literals: { self small }; methodClass: self behavior; method: (self oneOf: #( #[ 32 92 ] #[ 82 92 ] #[ 1 92 ] ))
]

{ #category : 'operands' }
PrimitiveFuzzer >> closure [
	"It has no outer context, and its code and receiver are its own."

	| block |
	block := MethodAssembler new arguments: (self below: 3); block: #[ 76 94 ].
	block objectAt: 2 put: self method.
	^ self pair withArgs: #( ) executeMethod: (MethodAssembler new literals: { block }; method: #[ 249 0 64 92 ])
]

{ #category : 'operands' }
PrimitiveFuzzer >> context [

	| method |
	method := self method.
	^ (self below: 2) = 0
		ifTrue: [ self pair withArgs: #( ) executeMethod: (MethodAssembler new method: #[ 82 92 ]) ]
		ifFalse: [ Context sender: nil receiver: self pair method: method arguments: (Array new: method numArgs withAll: 1) ]
]

{ #category : 'operands' }
PrimitiveFuzzer >> selector [
	"Read-only, since symbols are shared."

	^ (self oneOf: #( #yourself #== #basicAt: #perform: #unknownToAll )) beReadOnlyObject; yourself
]

{ #category : 'operands' }
PrimitiveFuzzer >> scheduled [

	^ (self below: 2) = 0 ifTrue: [ Semaphore new ] ifFalse: [ Process basicNew ]
]

{ #category : 'operands' }
PrimitiveFuzzer >> forwarded [

	| holder |
	holder := Array with: Object new with: self small.
	{ holder at: 1 } elementsForwardIdentityTo: { self bits } copyHash: false.
	^ holder
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> isImmediate: anObject [

	^ anObject class == SmallInteger or: [ anObject class == Character or: [ anObject class == SmallFloat64 ] ]
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> in: anObject slot: index [

	<primitive: 73>
	^ 0
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> in: anObject slot: index put: value [

	<primitive: 74>
	^ 0
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> in: anObject element: index [

	<primitive: 60>
	^ 0
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> sizeOf: anObject [

	<primitive: 62>
	^ 0
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> hashOf: anObject [

	<primitive: 75>
	^ 0
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> isReadOnly: anObject [

	<primitive: 163>
	^ false
]

{ #category : 'mirrors' }
PrimitiveFuzzer >> lock: anObject as: aBoolean [

	<primitive: 164>
	^ 0
]
