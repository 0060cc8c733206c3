"
The activation of a method or a block. My indexed slots are its arguments, temporaries and
pending values. One that has returned has neither sender nor pc.
"
Class {
	#name : 'Context',
	#superclass : 'Object',
	#type : 'variable',
	#instVars : [
		'sender',
		'pc',
		'stackp',
		'method',
		'closureOrNil',
		'receiver'
	],
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'instance creation' }
Context class >> sender: aContext receiver: anObject method: aMethod arguments: anArray [
	^ (self basicNew: aMethod frameSize)
		setSender: aContext
		receiver: anObject
		method: aMethod
		arguments: anArray
]

{ #category : 'initialization' }
Context >> setSender: aContext receiver: anObject method: aMethod arguments: anArray [
	sender := aContext.
	receiver := anObject.
	method := aMethod.
	pc := aMethod initialPC.
	stackp := 0.
	self stackp: aMethod numTemps.
	1 to: anArray size do: [ :index | self at: index put: (anArray at: index) ]
]

{ #category : 'initialization' }
Context >> reset [
	"Back to the state on entry."
	| kept |
	kept := self numArgs + (closureOrNil ifNil: [ 0 ] ifNotNil: [ closureOrNil numCopiedValues ]).
	self stackp: kept.
	self stackp: (closureOrNil ifNil: [ method ]) numTemps.
	pc := closureOrNil ifNil: [ method initialPC ] ifNotNil: [ closureOrNil startpc ]
]

{ #category : 'accessing' }
Context >> sender [
	^ sender
]

{ #category : 'accessing' }
Context >> pc [
	^ pc
]

{ #category : 'accessing' }
Context >> method [
	^ method
]

{ #category : 'accessing' }
Context >> receiver [
	^ receiver
]

{ #category : 'accessing' }
Context >> closure [
	^ closureOrNil
]

{ #category : 'accessing' }
Context >> compiledCode [
	^ method
]

{ #category : 'accessing' }
Context >> stackPtr [
	^ stackp
]

{ #category : 'accessing' }
Context >> selector [
	^ method selector
]

{ #category : 'accessing' }
Context >> methodClass [
	^ method methodClass
]

{ #category : 'accessing' }
Context >> numArgs [
	^ (closureOrNil ifNil: [ method ]) numArgs
]

{ #category : 'accessing' }
Context >> home [
	^ closureOrNil ifNil: [ self ] ifNotNil: [ closureOrNil home ]
]

{ #category : 'accessing' }
Context >> pc: anInteger [
	pc := anInteger
]

{ #category : 'accessing' }
Context >> privSender: aContext [
	sender := aContext
]

{ #category : 'accessing' }
Context >> swapSender: aContext [
	| previous |
	previous := sender.
	sender := aContext.
	^ previous
]

{ #category : 'accessing' }
Context >> objectSize: anObject [
	<primitive: 62>
	^ 0
]

{ #category : 'accessing' }
Context >> objectClass: anObject [
	<primitive: 111>
	^ self primitiveFailed
]

{ #category : 'testing' }
Context >> isContext [
	^ true
]

{ #category : 'testing' }
Context >> isDead [
	^ pc isNil
]

{ #category : 'testing' }
Context >> isBlockContext [
	^ closureOrNil notNil
]

{ #category : 'stack' }
Context >> at: index [
	<primitive: 210>
	^ self errorBadIndex: index
]

{ #category : 'stack' }
Context >> at: index put: value [
	<primitive: 211>
	^ self errorBadIndex: index
]

{ #category : 'stack' }
Context >> size [
	<primitive: 212>
	^ self primitiveFailed
]

{ #category : 'stack' }
Context >> tempAt: index [
	<primitive: 210>
	^ self errorBadIndex: index
]

{ #category : 'stack' }
Context >> tempAt: index put: value [
	<primitive: 211>
	^ self errorBadIndex: index
]

{ #category : 'stack' }
Context >> stackp: depth [
	<primitive: 76>
	^ self primitiveFailed
]

{ #category : 'stack' }
Context >> top [
	^ self at: stackp
]

{ #category : 'stack' }
Context >> push: value [
	self stackp: stackp + 1.
	self at: stackp put: value
]

{ #category : 'stack' }
Context >> pop [
	| value |
	value := self at: stackp.
	self stackp: stackp - 1.
	^ value
]

{ #category : 'copying' }
Context >> copyStack [
	| top last |
	top := last := self shallowCopy.
	[ last sender isNil ] whileFalse: [
		last privSender: last sender shallowCopy.
		last := last sender ].
	^ top
]

{ #category : 'controlling' }
Context >> jump [
	"Continue in me without giving me a value: return to me the value that I have on top. Where I
	have none, only a process switch can do it."
	| top |
	stackp = 0 ifTrue: [ Processor activeProcess continueIn: self ].
	thisContext sender push: nil.
	top := self pop.
	thisContext privSender: self.
	^ top
]

{ #category : 'controlling' }
Context >> resume: value [
	"Unwind the active process to me, and continue as if my pending send had answered value."
	self isDead ifTrue: [ ^ self cannotReturn: value ].
	thisContext unwindTo: self.
	^ value
]

{ #category : 'controlling' }
Context >> return: value [
	sender ifNil: [ ^ self cannotReturn: value ].
	sender resume: value
]

{ #category : 'controlling' }
Context >> restart [
	self isDead ifTrue: [ ^ self cannotReturn: nil ].
	thisContext unwindTo: self.
	self reset; jump
]

{ #category : 'controlling' }
Context >> terminateTo: aContext [
	<primitive: 196>
	^ self primitiveFailed
]

{ #category : 'unwinding' }
Context >> findNextUnwindContextUpTo: aContext [
	<primitive: 195>
	^ self primitiveFailed
]

{ #category : 'unwinding' }
Context >> unwindTo: aContext [
	"Drop the frames between me and aContext, running their unwind blocks. Each block sees only
	the handlers that were around it."
	| context |
	context := self.
	[ (context := context findNextUnwindContextUpTo: aContext) isNil ] whileFalse: [
		(context tempAt: 3) ifNil: [
			context tempAt: 3 put: true.
			self terminateTo: context.
			(context tempAt: 2) value ] ].
	self terminateTo: aContext
]

{ #category : 'exceptions' }
Context >> findNextHandlerOrSignalingContext [
	<primitive: 197>
	^ self primitiveFailed
]

{ #category : 'exceptions' }
Context >> nextHandlerContext [
	"The nearest on:do: above me. A running handler hides its own on:do: and all inside it."
	| context |
	context := self.
	[ context := (context sender ifNil: [ ^ nil ]) findNextHandlerOrSignalingContext
		ifNil: [ ^ nil ].
	context size > 0
		and: [ context method numArgs = 1 ] ] whileTrue: [ context := context receiver ].
	^ context
]

{ #category : 'exceptions' }
Context >> evaluateSignal: anException [
	"Run my handler. The primitive marks this frame for #nextHandlerContext."
	<primitive: 199>
	self return: ((self tempAt: 2) cull: anException)
]

{ #category : 'exceptions' }
Context >> retryUsing: aBlock [
	thisContext unwindTo: self.
	receiver := aBlock.
	self reset; jump
]

{ #category : 'sent by the VM' }
Context >> aboutToReturn: value through: firstUnwindContext [
	self home return: value
]

{ #category : 'sent by the VM' }
Context >> cannotReturn: value [
	"There is no instruction after the return, so a handler that resumes ends the process."
	BlockCannotReturn new result: value; signal: 'The context to return from has already returned'.
	Error signal: 'The computation cannot continue after a failed return'.
	Processor terminateActive
]

{ #category : 'sent by the VM' }
Context >> unusedBytecode [
	Error signal: 'Malformed bytecode in ' , self printString.
	Processor terminateActive
]

{ #category : 'printing' }
Context >> printOn: aStream [
	| class |
	class := self objectClass: receiver.
	closureOrNil ifNotNil: [ aStream nextPutAll: '[] in ' ].
	aStream print: class.
	class == self methodClass ifFalse: [
		aStream nextPut: $(; print: self methodClass; nextPut: $) ].
	aStream nextPutAll: '>>'; nextPutAll: self selector asString
]

{ #category : 'printing' }
Context >> printStackOn: aStream limit: count [
	| context |
	context := self.
	count timesRepeat: [
		aStream
			nextPutAll: ([ context printString ] on: Error do: [ :error | 'a damaged context' ]);
			lf.
		context := context sender.
		context isContext ifFalse: [ ^ self ] ].
	aStream nextPutAll: '...'; lf
]
