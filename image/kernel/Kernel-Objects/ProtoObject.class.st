"
The least that an object needs: identity, and answers to the messages that the VM sends.
"
Class {
	#name : 'ProtoObject',
	#superclass : 'nil',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'comparing' }
ProtoObject >> == anObject [
	<primitive: 110>
	^ self primitiveFailed
]

{ #category : 'comparing' }
ProtoObject >> ~~ anObject [
	<primitive: 169>
	^ (self == anObject) not
]

{ #category : 'comparing' }
ProtoObject >> basicIdentityHash [
	<primitive: 75>
	^ self primitiveFailed
]

{ #category : 'comparing' }
ProtoObject >> identityHash [
	^ self basicIdentityHash bitShift: 8
]

{ #category : 'testing' }
ProtoObject >> isNil [
	^ false
]

{ #category : 'testing' }
ProtoObject >> isNotNil [
	^ true
]

{ #category : 'testing' }
ProtoObject >> ifNil: aBlock [
	^ self
]

{ #category : 'testing' }
ProtoObject >> ifNotNil: aBlock [
	^ aBlock cull: self
]

{ #category : 'testing' }
ProtoObject >> ifNil: nilBlock ifNotNil: aBlock [
	^ aBlock cull: self
]

{ #category : 'testing' }
ProtoObject >> ifNotNil: aBlock ifNil: nilBlock [
	^ aBlock cull: self
]

{ #category : 'initialization' }
ProtoObject >> initialize [
]

{ #category : 'reflection' }
ProtoObject >> class [
	<primitive: 111>
	^ self primitiveFailed
]

{ #category : 'reflection' }
ProtoObject >> become: anObject [
	{ self } elementsExchangeIdentityWith: { anObject }
]

{ #category : 'reflection' }
ProtoObject >> becomeForward: anObject [
	{ self } elementsForwardIdentityTo: { anObject }
]

{ #category : 'reflection' }
ProtoObject >> becomeForward: anObject copyHash: aBoolean [
	{ self } elementsForwardIdentityTo: { anObject } copyHash: aBoolean
]

{ #category : 'reflection' }
ProtoObject >> pointsTo: anObject [
	<primitive: 132>
	^ self primitiveFailed
]

{ #category : 'reflection' }
ProtoObject >> withArgs: anArray executeMethod: aMethod [
	<primitive: 188>
	^ self primitiveFailed
]

{ #category : 'sent by the VM' }
ProtoObject >> doesNotUnderstand: aMessage [
	^ MessageNotUnderstood new message: aMessage; receiver: self; signal
]

{ #category : 'sent by the VM' }
ProtoObject >> cannotInterpret: aMessage [
	^ Error signal: 'A class has no method dictionary, so it cannot look up #' , aMessage selector
]

{ #category : 'sent by the VM' }
ProtoObject >> mustBeBoolean [
	"The jump that found me is run again, on the answer."
	| context |
	context := thisContext sender.
	context pc: (context method pcPreviousTo: context pc).
	^ (NonBooleanReceiver new object: self;
		signal: 'A condition is neither true nor false') ~~ false
]

{ #category : 'sent by the VM' }
ProtoObject >> attemptToAssign: value withIndex: index [
	"The sender expects no answer, so it is jumped to."
	self modificationForbiddenFor: #instVarAt:put: index: index value: value.
	thisContext sender jump
]

{ #category : 'errors' }
ProtoObject >> modificationForbiddenFor: selector index: index value: value [
	^ (ModificationForbidden for: self at: index with: value retrySelector: selector) signal
]

{ #category : 'errors' }
ProtoObject >> primitiveFailed [
	^ PrimitiveFailed signalFor: thisContext sender selector in: self class
]
