"
The protocol that ordinary objects share.
"
Class {
	#name : 'Object',
	#superclass : 'ProtoObject',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'accessing' }
Object >> at: index [
	<primitive: 60>
	^ self errorBadIndex: index
]

{ #category : 'accessing' }
Object >> at: index put: value [
	<primitive: 61>
	^ self failedToStore: value at: index
]

{ #category : 'accessing' }
Object >> basicAt: index [
	<primitive: 60>
	^ self errorBadIndex: index
]

{ #category : 'accessing' }
Object >> basicAt: index put: value [
	<primitive: 61>
	^ self failedToStore: value at: index
]

{ #category : 'accessing' }
Object >> basicSize [
	<primitive: 62>
	^ 0
]

{ #category : 'accessing' }
Object >> size [
	<primitive: 62>
	^ self errorNotIndexable
]

{ #category : 'accessing' }
Object >> yourself [
	^ self
]

{ #category : 'accessing' }
Object >> value [
	^ self
]

{ #category : 'accessing' }
Object >> species [
	^ self class
]

{ #category : 'accessing' }
Object >> -> anObject [
	^ Association key: self value: anObject
]

{ #category : 'accessing' }
Object >> in: aBlock [
	^ aBlock value: self
]

{ #category : 'comparing' }
Object >> = anObject [
	^ self == anObject
]

{ #category : 'comparing' }
Object >> ~= anObject [
	^ (self = anObject) not
]

{ #category : 'comparing' }
Object >> hash [
	^ self identityHash
]

{ #category : 'copying' }
Object >> copy [
	^ self shallowCopy postCopy
]

{ #category : 'copying' }
Object >> postCopy [
]

{ #category : 'copying' }
Object >> shallowCopy [
	<primitive: 148 error: code>
	^ self class retryAllocation: code with: [ self primitiveClone ]
]

{ #category : 'copying' }
Object >> primitiveClone [
	<primitive: 148>
	^ nil
]

{ #category : 'copying' }
Object >> copyFrom: anObject [
	<primitive: 168 error: code>
	code == #'no modification' ifTrue: [
		^ self modificationForbiddenFor: #copyFrom: index: nil value: anObject ].
	^ self primitiveFailed
]

{ #category : 'testing' }
Object >> notNil [
	^ true
]

{ #category : 'testing' }
Object >> isArray [
	^ false
]

{ #category : 'testing' }
Object >> isBehavior [
	^ false
]

{ #category : 'testing' }
Object >> isBlock [
	^ false
]

{ #category : 'testing' }
Object >> isCharacter [
	^ false
]

{ #category : 'testing' }
Object >> isClass [
	^ false
]

{ #category : 'testing' }
Object >> isCollection [
	^ false
]

{ #category : 'testing' }
Object >> isCompiledBlock [
	^ false
]

{ #category : 'testing' }
Object >> isCompiledMethod [
	^ false
]

{ #category : 'testing' }
Object >> isContext [
	^ false
]

{ #category : 'testing' }
Object >> isDictionary [
	^ false
]

{ #category : 'testing' }
Object >> isFloat [
	^ false
]

{ #category : 'testing' }
Object >> isFraction [
	^ false
]

{ #category : 'testing' }
Object >> isInteger [
	^ false
]

{ #category : 'testing' }
Object >> isLiteral [
	^ false
]

{ #category : 'testing' }
Object >> isNumber [
	^ false
]

{ #category : 'testing' }
Object >> isPoint [
	^ false
]

{ #category : 'testing' }
Object >> isString [
	^ false
]

{ #category : 'testing' }
Object >> isSymbol [
	^ false
]

{ #category : 'testing' }
Object >> isKindOf: aClass [
	^ self class includesBehavior: aClass
]

{ #category : 'testing' }
Object >> isMemberOf: aClass [
	^ self class == aClass
]

{ #category : 'testing' }
Object >> respondsTo: selector [
	^ self class canUnderstand: selector
]

{ #category : 'message sending' }
Object >> perform: selector [
	<primitive: 83>
	^ self perform: selector withArguments: #( )
]

{ #category : 'message sending' }
Object >> perform: selector with: first [
	<primitive: 83>
	^ self perform: selector withArguments: { first }
]

{ #category : 'message sending' }
Object >> perform: selector with: first with: second [
	<primitive: 83>
	^ self perform: selector withArguments: { first. second }
]

{ #category : 'message sending' }
Object >> perform: selector with: first with: second with: third [
	<primitive: 83>
	^ self perform: selector withArguments: { first. second. third }
]

{ #category : 'message sending' }
Object >> perform: selector withArguments: anArray [
	<primitive: 84>
	^ self error: selector printString , ' cannot be performed with ' , anArray printString
]

{ #category : 'message sending' }
Object >> perform: selector withArguments: anArray inSuperclass: aClass [
	<primitive: 100>
	^ self primitiveFailed
]

{ #category : 'reflection' }
Object >> className [
	^ self class name
]

{ #category : 'reflection' }
Object >> instVarAt: index [
	<primitive: 173>
	^ self errorSubscriptBounds: index
]

{ #category : 'reflection' }
Object >> instVarAt: index put: value [
	<primitive: 174 error: code>
	code == #'no modification' ifTrue: [
		^ self modificationForbiddenFor: #instVarAt:put: index: index value: value ].
	^ self errorSubscriptBounds: index
]

{ #category : 'reflection' }
Object >> instVarNamed: name [
	^ self instVarAt: (self class instVarIndexFor: name)
]

{ #category : 'reflection' }
Object >> instVarNamed: name put: value [
	^ self instVarAt: (self class instVarIndexFor: name) put: value
]

{ #category : 'reflection' }
Object >> primitiveChangeClassTo: anObject [
	<primitive: 115>
	^ self primitiveFailed
]

{ #category : 'reflection' }
Object >> isReadOnlyObject [
	<primitive: 163>
	^ self primitiveFailed
]

{ #category : 'reflection' }
Object >> setIsReadOnlyObject: aBoolean [
	<primitive: 164>
	^ self primitiveFailed
]

{ #category : 'reflection' }
Object >> beReadOnlyObject [
	^ self setIsReadOnlyObject: true
]

{ #category : 'reflection' }
Object >> beWritableObject [
	^ self setIsReadOnlyObject: false
]

{ #category : 'reflection' }
Object >> isPinnedInMemory [
	<primitive: 183>
	^ self primitiveFailed
]

{ #category : 'reflection' }
Object >> setPinnedInMemory: aBoolean [
	<primitive: 184>
	^ self primitiveFailed
]

{ #category : 'reflection' }
Object >> pinInMemory [
	^ self setPinnedInMemory: true
]

{ #category : 'reflection' }
Object >> unpinInMemory [
	^ self setPinnedInMemory: false
]

{ #category : 'finalization' }
Object >> mourn [
	"Sent to an ephemeron once nothing else refers to its key."
]

{ #category : 'finalization' }
Object >> finalize [
]

{ #category : 'printing' }
Object >> printOn: aStream [
	| title |
	title := self class name.
	aStream nextPutAll: (title first isVowel ifTrue: [ 'an ' ] ifFalse: [ 'a ' ]); nextPutAll: title
]

{ #category : 'printing' }
Object >> printString [
	^ String streamContents: [ :stream | self printOn: stream ]
]

{ #category : 'printing' }
Object >> displayString [
	^ self asString
]

{ #category : 'printing' }
Object >> asString [
	^ self printString
]

{ #category : 'printing' }
Object >> putOn: aStream [
	aStream nextPutAll: self asString
]

{ #category : 'printing' }
Object >> traceCr [
	Transcript showCr: self
]

{ #category : 'errors' }
Object >> assert: aCondition [
	self assert: aCondition description: 'Assertion failed'
]

{ #category : 'errors' }
Object >> assert: aCondition description: aString [
	aCondition value ifFalse: [ AssertionFailure signal: aString value ]
]

{ #category : 'errors' }
Object >> error: aString [
	^ Error signal: aString
]

{ #category : 'errors' }
Object >> halt [
	^ Halt signal
]

{ #category : 'errors' }
Object >> subclassResponsibility [
	^ SubclassResponsibility
		signal: self class name , ' should implement #' , thisContext sender selector
]

{ #category : 'errors' }
Object >> shouldNotImplement [
	^ ShouldNotImplement
		signal: self class name , ' does not support #' , thisContext sender selector
]

{ #category : 'errors' }
Object >> errorNotIndexable [
	^ self error: 'Instances of ' , self class name , ' are not indexable'
]

{ #category : 'errors' }
Object >> errorSubscriptBounds: index [
	^ SubscriptOutOfBounds signalFor: index
]

{ #category : 'errors' }
Object >> errorBadIndex: index [
	self class isVariable ifFalse: [ ^ self errorNotIndexable ].
	index isInteger ifFalse: [
		^ self error: 'An index must be an integer, not ' , index printString ].
	^ self errorSubscriptBounds: index
]

{ #category : 'errors' }
Object >> failedToStore: value at: index [
	(index isInteger and: [ index between: 1 and: self basicSize ]) ifFalse: [
		^ self errorBadIndex: index ].
	self isReadOnlyObject ifTrue: [
		^ self modificationForbiddenFor: #at:put: index: index value: value ].
	^ self
		error: 'Improper store of ' , value printString , ' into an instance of ' , self class name
]
