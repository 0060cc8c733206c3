"
A block that C can call, on any thread, until #release. The VM reads the first four variables.
Each call runs in a process of its own; if that ends early, C gets zero.
"
Class {
	#name : 'ForeignCallback',
	#superclass : 'Object',
	#instVars : [
		'handle',
		'identity',
		'parameters',
		'result',
		'block'
	],
	#classVars : [
		'Registered',
		'Lock',
		'Arrived'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ForeignCallback class >> takes: descriptions answers: description do: aBlock [
	^ self new setParameters: (ForeignType allFrom: descriptions) result: (ForeignType from: description) block: aBlock
]

{ #category : 'session' }
ForeignCallback class >> forgetAll [
	Registered ifNil: [ ^ self ].
	Registered := IdentityDictionary new.
	self primitiveSignal: (ExternalSemaphoreTable table indexOf: Arrived)
]

{ #category : 'private' }
ForeignCallback class >> startServing [
	Registered := IdentityDictionary new.
	Lock := Semaphore forMutualExclusion.
	Arrived := Semaphore new.
	self primitiveSignal: (ExternalSemaphoreTable registerExternalObject: Arrived).
	[ [ Arrived wait. self primitiveNextInvocation ifNotNil: [ :address | self dispatch: address ] ] repeat ]
		forkAt: Processor highestPriority - 2 named: 'callbacks'
]

{ #category : 'private' }
ForeignCallback class >> dispatch: address [
	| invocation callback |
	invocation := ForeignInvocation at: address.
	callback := Lock critical: [ Registered at: invocation identity asInteger ifAbsent: [ nil ] ].
	[ [ callback ifNotNil: [ callback answer: invocation ] ] ensure: [ invocation return ] ]
		forkAt: Processor highestPriority - 3 named: 'callback'
]

{ #category : 'private' }
ForeignCallback class >> primitiveSignal: index [
	<primitive: 'primitiveInitilizeCallbacks'>
	^ self primitiveFailed
]

{ #category : 'private' }
ForeignCallback class >> primitiveNextInvocation [
	<primitive: 'primitiveReadNextCallback'>
	^ self primitiveFailed
]

{ #category : 'accessing' }
ForeignCallback >> address [
	handle isNull ifFalse: [ ^ handle ].
	Registered ifNil: [ ForeignCallback startServing ].
	parameters do: [ :each | each handle ].
	result handle.
	self primitiveRegister.
	Lock critical: [ Registered at: identity asInteger put: self ].
	^ handle
]

{ #category : 'accessing' }
ForeignCallback >> release [
	"C must not call it again."
	handle isNull ifTrue: [ ^ self ].
	Lock critical: [ Registered removeKey: identity asInteger ].
	self primitiveUnregister: identity.
	handle := ExternalAddress new
]

{ #category : 'private' }
ForeignCallback >> setParameters: types result: aType block: aBlock [
	handle := ExternalAddress new.
	identity := ExternalAddress new.
	parameters := types.
	result := aType.
	block := aBlock
]

{ #category : 'private' }
ForeignCallback >> answer: invocation [
	| arguments |
	arguments := (1 to: parameters size) collect: [ :i | (parameters at: i) readFrom: (invocation argumentAt: i) ].
	result write: (block valueWithArguments: arguments) to: invocation result
]

{ #category : 'private' }
ForeignCallback >> primitiveRegister [
	<primitive: 'primitiveRegisterCallback'>
	^ ForeignError signal: 'No callback can have these parameters'
]

{ #category : 'private' }
ForeignCallback >> primitiveUnregister: anAddress [
	<primitive: 'primitiveUnregisterCallback'>
	^ self primitiveFailed
]
