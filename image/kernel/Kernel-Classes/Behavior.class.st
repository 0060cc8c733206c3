"
What instances need of a class. The VM reads the first three variables.
"
Class {
	#name : 'Behavior',
	#superclass : 'Object',
	#instVars : [
		'superclass',
		'methodDict',
		'format',
		'instVarNames'
	],
	#category : 'Kernel-Classes',
	#package : 'Kernel-Classes'
}

{ #category : 'instance creation' }
Behavior >> basicNew [
	<primitive: 70 error: code>
	self isVariable ifTrue: [ ^ self basicNew: 0 ].
	^ self retryAllocation: code with: [ self primitiveNew ]
]

{ #category : 'instance creation' }
Behavior >> basicNew: size [
	<primitive: 71 error: code>
	^ self failedToAllocate: size code: code
]

{ #category : 'instance creation' }
Behavior >> new [
	^ self basicNew initialize
]

{ #category : 'instance creation' }
Behavior >> new: size [
	^ (self basicNew: size) initialize
]

{ #category : 'private' }
Behavior >> primitiveNew [
	<primitive: 70>
	^ nil
]

{ #category : 'private' }
Behavior >> primitiveNew: size [
	<primitive: 71>
	^ nil
]

{ #category : 'private' }
Behavior >> failedToAllocate: size code: code [
	self isVariable ifFalse: [ ^ self error: self name , ' cannot have indexed instances' ].
	(size isInteger and: [ size >= 0 ]) ifFalse: [
		^ PrimitiveFailed signal: size printString , ' is not a valid size' ].
	^ self retryAllocation: #'insufficient object memory' with: [ self primitiveNew: size ]
]

{ #category : 'private' }
Behavior >> retryAllocation: code with: aBlock [
	code == #'insufficient object memory' ifFalse: [
		^ PrimitiveFailed signalFor: thisContext sender selector in: self ].
	Smalltalk garbageCollect.
	^ aBlock value ifNil: [ OutOfMemory signal: 'There is no room for an instance of ' , self name ]
]

{ #category : 'accessing' }
Behavior >> superclass [
	^ superclass
]

{ #category : 'accessing' }
Behavior >> methodDict [
	^ methodDict
]

{ #category : 'accessing' }
Behavior >> format [
	^ format
]

{ #category : 'accessing' }
Behavior >> name [
	^ 'a subclass of ' , (superclass ifNil: [ 'nil' ] ifNotNil: [ superclass name ])
]

{ #category : 'accessing' }
Behavior >> methodDict: aDictionary [
	methodDict := aDictionary.
	self flushCache
]

{ #category : 'accessing' }
Behavior >> basicSuperclass: aClass [
	superclass := aClass
]

{ #category : 'accessing' }
Behavior >> superclass: aClass [
	superclass := aClass.
	self flushCache
]

{ #category : 'accessing' }
Behavior >> superclass: aClass methodDictionary: aDictionary format: anInteger [
	superclass := aClass.
	methodDict := aDictionary.
	format := anInteger
]

{ #category : 'accessing' }
Behavior >> basicIdentityHash [
	<primitive: 175>
	^ self primitiveFailed
]

{ #category : 'accessing' }
Behavior >> flushCache [
	<primitive: 89>
	^ self primitiveFailed
]

{ #category : 'accessing' }
Behavior >> binding [
	^ nil -> self
]

{ #category : 'accessing' }
Behavior >> bindingOf: name [
	^ superclass ifNotNil: [ superclass bindingOf: name ]
]

{ #category : 'accessing' }
Behavior >> instanceSide [
	^ self
]

{ #category : 'layout' }
Behavior >> instSize [
	^ format bitAnd: 16rFFFF
]

{ #category : 'layout' }
Behavior >> instSpec [
	^ (format bitShift: -16) bitAnd: 31
]

{ #category : 'layout' }
Behavior >> instVarNames [
	^ instVarNames ifNil: [ #( ) ]
]

{ #category : 'layout' }
Behavior >> setInstVarNames: anArray [
	instVarNames := anArray
]

{ #category : 'layout' }
Behavior >> allInstVarNames [
	^ (superclass ifNil: [ #( ) ] ifNotNil: [ superclass allInstVarNames ]) , self instVarNames
]

{ #category : 'layout' }
Behavior >> instVarIndexFor: name [
	| index |
	index := self allInstVarNames indexOf: name asSymbol.
	^ index > 0
		ifTrue: [ index ]
		ifFalse: [ self error: self name , ' has no instance variable ' , name ]
]

{ #category : 'testing' }
Behavior >> isBehavior [
	^ true
]

{ #category : 'testing' }
Behavior >> isMeta [
	^ false
]

{ #category : 'testing' }
Behavior >> isVariable [
	^ (self instSpec between: 2 and: 4) or: [ self isBits ]
]

{ #category : 'testing' }
Behavior >> isBits [
	^ self instSpec >= 9
]

{ #category : 'testing' }
Behavior >> isBytes [
	^ self instSpec >= 16
]

{ #category : 'testing' }
Behavior >> isPointers [
	^ self isBits not
]

{ #category : 'testing' }
Behavior >> isWeak [
	^ self instSpec = 4
]

{ #category : 'testing' }
Behavior >> includesBehavior: aClass [
	^ self == aClass or: [ superclass notNil and: [ superclass includesBehavior: aClass ] ]
]

{ #category : 'testing' }
Behavior >> inheritsFrom: aClass [
	^ self ~~ aClass and: [ self includesBehavior: aClass ]
]

{ #category : 'testing' }
Behavior >> includesSelector: selector [
	^ methodDict includesKey: selector
]

{ #category : 'testing' }
Behavior >> canUnderstand: selector [
	^ (self lookupSelector: selector) notNil
]

{ #category : 'hierarchy' }
Behavior >> subclasses [
	^ #( )
]

{ #category : 'hierarchy' }
Behavior >> allSubclasses [
	^ self subclasses flatCollect: [ :each | each withAllSubclasses ]
]

{ #category : 'hierarchy' }
Behavior >> withAllSubclasses [
	^ { self } , self allSubclasses
]

{ #category : 'hierarchy' }
Behavior >> allSuperclasses [
	^ superclass ifNil: [ #( ) ] ifNotNil: [ superclass withAllSuperclasses ]
]

{ #category : 'hierarchy' }
Behavior >> withAllSuperclasses [
	^ { self } , self allSuperclasses
]

{ #category : 'methods' }
Behavior >> >> selector [
	^ methodDict at: selector
]

{ #category : 'methods' }
Behavior >> compiledMethodAt: selector [
	^ methodDict at: selector
]

{ #category : 'methods' }
Behavior >> lookupSelector: selector [
	^ methodDict
		at: selector
		ifAbsent: [ superclass ifNotNil: [ superclass lookupSelector: selector ] ]
]

{ #category : 'methods' }
Behavior >> selectors [
	^ methodDict keys
]

{ #category : 'methods' }
Behavior >> methods [
	^ methodDict values
]

{ #category : 'methods' }
Behavior >> addSelector: selector withMethod: aMethod [
	methodDict at: selector put: aMethod
]

{ #category : 'methods' }
Behavior >> removeSelector: selector [
	methodDict removeKey: selector ifAbsent: [ nil ]
]

{ #category : 'methods' }
Behavior >> compiler [
	^ Compiler new class: self
]

{ #category : 'methods' }
Behavior >> compile: source [
	^ (self compiler install: source) selector
]

{ #category : 'methods' }
Behavior >> compile: source classified: protocol [
	^ self compile: source
]

{ #category : 'instances' }
Behavior >> adoptInstance: anObject [
	<primitive: 160>
	^ self primitiveFailed
]

{ #category : 'instances' }
Behavior >> allInstances [
	<primitive: 177>
	^ self primitiveFailed
]

{ #category : 'printing' }
Behavior >> printOn: aStream [
	aStream nextPutAll: self name
]
