"
How one test ended: #pass, #skipped, #failure or #error.
"
Class {
	#name : 'TestOutcome',
	#superclass : 'Object',
	#instVars : [
		'test',
		'kind',
		'exceptionName',
		'message',
		'details',
		'microseconds'
	],
	#category : 'SUnit',
	#package : 'SUnit'
}

{ #category : 'running' }
TestOutcome class >> of: aTest [
	^ self new run: aTest
]

{ #category : 'accessing' }
TestOutcome >> test [
	^ test
]

{ #category : 'accessing' }
TestOutcome >> kind [
	^ kind
]

{ #category : 'accessing' }
TestOutcome >> exceptionName [
	^ exceptionName
]

{ #category : 'accessing' }
TestOutcome >> message [
	^ message
]

{ #category : 'accessing' }
TestOutcome >> details [
	^ details
]

{ #category : 'accessing' }
TestOutcome >> microseconds [
	^ microseconds
]

{ #category : 'accessing' }
TestOutcome >> isDefect [
	^ kind == #failure or: [ kind == #error ]
]

{ #category : 'running' }
TestOutcome >> run: aTest [
	test := aTest.
	kind := #pass.
	microseconds := Time microsecondsToRun: [
		[ aTest runCase ]
			on: TestFailure , TestSkipped , Error , Warning , Halt
			do: [ :exception | self record: exception ] ]
]

{ #category : 'running' }
TestOutcome >> record: anException [
	"The first defect stands, even if #tearDown fails too."
	self isDefect ifTrue: [ ^ self ].
	kind := (anException isKindOf: TestSkipped)
		ifTrue: [ #skipped ]
		ifFalse: [ (anException isKindOf: TestFailure) ifTrue: [ #failure ] ifFalse: [ #error ] ].
	exceptionName := anException class name.
	message := anException messageText asString.
	details := String streamContents: [ :stream |
		stream nextPutAll: anException description; lf.
		anException signalerContext printStackOn: stream limit: 10 ]
]
