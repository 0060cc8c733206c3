"
Signalling looks for a handler up the stack and runs it on top of the signaller.
"
Class {
	#name : 'Exception',
	#superclass : 'Object',
	#instVars : [
		'messageText',
		'signalContext',
		'handlerContext',
		'outerContext'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'signalling' }
Exception class >> signal [
	^ self new signal
]

{ #category : 'signalling' }
Exception class >> signal: aString [
	^ self new signal: aString
]

{ #category : 'selecting' }
Exception class >> , other [
	^ ExceptionSet new , self , other
]

{ #category : 'selecting' }
Exception class >> handles: anException [
	^ anException isKindOf: self
]

{ #category : 'accessing' }
Exception >> messageText [
	^ messageText ifNil: [ '' ] ifNotNil: [ messageText asString ]
]

{ #category : 'accessing' }
Exception >> messageText: aString [
	messageText := aString
]

{ #category : 'accessing' }
Exception >> description [
	^ self messageText isEmpty
		ifTrue: [ self class name ]
		ifFalse: [ self class name , ': ' , self messageText ]
]

{ #category : 'accessing' }
Exception >> isResumable [
	^ true
]

{ #category : 'accessing' }
Exception >> signalerContext [
	| context |
	context := signalContext.
	[ context sender notNil and: [ context receiver == self
		or: [ context receiver == self class ] ] ] whileTrue: [ context := context sender ].
	^ context
]

{ #category : 'signalling' }
Exception >> signal [
	signalContext := thisContext.
	^ self handleAbove: signalContext
]

{ #category : 'signalling' }
Exception >> signal: aString [
	messageText := aString.
	^ self signal
]

{ #category : 'signalling' }
Exception >> defaultAction [
	^ Smalltalk unhandled: self
]

{ #category : 'signalling' }
Exception >> handleAbove: aContext [
	"Answers only if there is no handler."
	| context |
	context := aContext.
	[ (context := context nextHandlerContext) isNil ] whileFalse: [
		((context tempAt: 1) handles: self) ifTrue: [
			handlerContext := context.
			context evaluateSignal: self ] ].
	^ self defaultAction
]

{ #category : 'handling' }
Exception >> return [
	self return: nil
]

{ #category : 'handling' }
Exception >> return: value [
	handlerContext return: value
]

{ #category : 'handling' }
Exception >> retry [
	handlerContext restart
]

{ #category : 'handling' }
Exception >> retryUsing: aBlock [
	handlerContext retryUsing: aBlock
]

{ #category : 'handling' }
Exception >> pass [
	self resumeUnchecked: (self handleAbove: handlerContext)
]

{ #category : 'handling' }
Exception >> outer [
	| handler outer |
	handler := handlerContext.
	outer := outerContext.
	^ [ outerContext := thisContext. self pass ] ensure: [
		handlerContext := handler.
		outerContext := outer ]
]

{ #category : 'handling' }
Exception >> resume [
	self resume: nil
]

{ #category : 'handling' }
Exception >> resume: value [
	self isResumable ifFalse: [
		^ IllegalResumeAttempt signal: self class name , ' is not resumable' ].
	self resumeUnchecked: value
]

{ #category : 'handling' }
Exception >> resumeUnchecked: value [
	(outerContext ifNil: [ signalContext ]) return: value
]

{ #category : 'handling' }
Exception >> resignalAs: anException [
	thisContext unwindTo: signalContext.
	self resumeUnchecked: anException signal
]

{ #category : 'printing' }
Exception >> printOn: aStream [
	aStream nextPutAll: self description
]

{ #category : 'printing' }
Exception >> printReportOn: aStream [
	aStream nextPutAll: self description; lf.
	self signalerContext printStackOn: aStream limit: 40
]
