"
Handlers and unwinding, which the image builds from marked frames and context primitives.
"
Class {
	#name : 'ExceptionTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'log'
	],
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
ExceptionTest >> logOf: aBlock [

	log := OrderedCollection new.
	aBlock value.
	^ log asArray
]

{ #category : 'fixtures' }
ExceptionTest >> returnThroughTwoEnsures [

	[ [ ^ 1 ] ensure: [ log add: #inner ] ] ensure: [ log add: #outer ].
	^ 2
]

{ #category : 'fixtures' }
ExceptionTest >> returnThroughCurtailed [

	[ ^ 1 ] ifCurtailed: [ log add: #curtailed ].
	^ 2
]

{ #category : 'fixtures' }
ExceptionTest >> returnFromTheEnsureBlock [

	[ ^ 1 ] ensure: [ ^ 2 ]
]

{ #category : 'fixtures' }
ExceptionTest >> returnFromTheHandler [

	[ [ Error signal ] ensure: [ log add: #unwound ] ] on: Error do: [ :error | ^ #handled ].
	^ #fellThrough
]

{ #category : 'fixtures' }
ExceptionTest >> nest: n then: aBlock [

	^ n = 0 ifTrue: [ aBlock value ] ifFalse: [ [ self nest: n - 1 then: aBlock ] ensure: [ log add: n ] ]
]

{ #category : 'tests' }
ExceptionTest >> testNoException [

	self assert: ([ 1 + 2 ] on: Error do: [ :error | 0 ]) equals: 3
]

{ #category : 'tests' }
ExceptionTest >> testHandlerValueIsTheAnswer [

	self assert: 1 + ([ 1 / 0 ] on: ZeroDivide do: [ :error | 2 ]) equals: 3
]

{ #category : 'tests' }
ExceptionTest >> testReturn [

	self assert: ([ Error signal. 1 ] on: Error do: [ :error | error return: 2. 3 ]) equals: 2
]

{ #category : 'tests' }
ExceptionTest >> testResumeKeepsPendingOperands [

	self assert: ([ { 1. Warning signal. 3 } ] on: Warning do: [ :warning | warning resume: 2 ]) equals: #( 1 2 3 )
]

{ #category : 'tests' }
ExceptionTest >> testRetry [

	| tries |
	tries := 0.
	self
		assert: ([ (tries := tries + 1) < 3 ifTrue: [ Error signal ]. tries ] on: Error do: [ :error | error retry ])
		equals: 3
]

{ #category : 'tests' }
ExceptionTest >> testRetryUsing [

	self assert: ([ Error signal ] on: Error do: [ :error | error retryUsing: [ 7 ] ]) equals: 7
]

{ #category : 'tests' }
ExceptionTest >> testPass [

	self
		assert: ([ [ 1 + Warning signal ] on: Warning do: [ :inner | inner pass ] ] on: Warning do: [ :outer | outer resume: 2 ])
		equals: 3
]

{ #category : 'tests' }
ExceptionTest >> testOuter [

	self
		assert: ([ [ Warning signal ] on: Warning do: [ :inner | inner outer + 1 ] ] on: Warning do: [ :outer | outer resume: 2 ])
		equals: 3
]

{ #category : 'tests' }
ExceptionTest >> testHandlerIsChosenByClass [

	self
		assert: ([ [ nil role ] on: ZeroDivide do: [ :error | #inner ] ] on: ZeroDivide , MessageNotUnderstood do: [ :error | #outer ])
		equals: #outer
]

{ #category : 'tests' }
ExceptionTest >> testErrorInAHandlerSkipsThatHandler [

	self
		assert: ([ [ 1 / 0 ] on: Error do: [ :error | Error signal ] ] on: Error do: [ :error | error class ])
		equals: Error
]

{ #category : 'tests' }
ExceptionTest >> testHandlerSeesVariablesAsTheSignallerLeftThem [

	| state |
	state := 1.
	self assert: ([ state := 2. Error signal. state := 3 ] on: Error do: [ :error | state ]) equals: 2
]

{ #category : 'tests' }
ExceptionTest >> testResumedCodeSeesWhatTheHandlerWrote [

	| state |
	self
		assert: ([ state := 1. Warning signal. state ] on: Warning do: [ :warning | state := 2. warning resume: nil ])
		equals: 2
]

{ #category : 'tests' }
ExceptionTest >> testEnsureOnNormalExit [

	self assert: (self logOf: [ log add: ([ log add: 1. 3 ] ensure: [ log add: 2 ]) ]) equals: #( 1 2 3 )
]

{ #category : 'tests' }
ExceptionTest >> testCurtailedOnlyOnAbnormalExit [

	self assert: (self logOf: [ [ log add: 1 ] ifCurtailed: [ log add: 2 ] ]) equals: #( 1 ).
	self assert: (self logOf: [ log add: self returnThroughCurtailed ]) equals: #( #curtailed 1 )
]

{ #category : 'tests' }
ExceptionTest >> testNonLocalReturnRunsEnsuresInsideOut [

	self assert: (self logOf: [ log add: self returnThroughTwoEnsures ]) equals: #( #inner #outer 1 )
]

{ #category : 'tests' }
ExceptionTest >> testReturnFromTheEnsureBlockWins [

	self assert: self returnFromTheEnsureBlock equals: 2
]

{ #category : 'tests' }
ExceptionTest >> testNonLocalReturnFromAHandler [

	self assert: (self logOf: [ log add: self returnFromTheHandler ]) equals: #( #unwound #handled )
]

{ #category : 'tests' }
ExceptionTest >> testHandlerRunsBeforeUnwinding [

	self
		assert: (self logOf: [ [ self nest: 3 then: [ Error signal ] ] on: Error do: [ :error | log add: #handler ] ])
		equals: #( #handler 1 2 3 )
]

{ #category : 'tests' }
ExceptionTest >> testEnsureBlockThatSignalsRunsOnce [

	self
		assert: (self logOf: [ [ [ log add: 1 ] ensure: [ log add: 2. Error signal ] ] on: Error do: [ :error | log add: 3 ] ])
		equals: #( 1 2 3 )
]

{ #category : 'tests' }
ExceptionTest >> testRetryUnwindsFirst [

	self
		assert: (self logOf: [ [ [ log isEmpty ifTrue: [ Error signal ] ] ensure: [ log add: #unwound ] ] on: Error do: [ :error | error retry ] ])
		equals: #( #unwound #unwound )
]

{ #category : 'tests' }
ExceptionTest >> testUnwindingADeepStack [

	self atMost: 2.
	self
		assert: (self logOf: [ [ self nest: 2000 then: [ Error signal ] ] on: Error do: [ :error | nil ] ])
		equals: (1 to: 2000) asArray
]

{ #category : 'tests' }
ExceptionTest >> testLoopGoesOnAfterEachException [

	| sum |
	self atMost: 300.
	sum := 0.
	-3 to: 3 do: [ :each | sum := sum + ([ 6 // each ] on: ZeroDivide do: [ :error | 100 ]) ].
	self assert: sum equals: 100
]

{ #category : 'tests' }
ExceptionTest >> testFindUnwindContext [

	| home found |
	home := thisContext.
	self assert: [ self primitive: 195 on: thisContext with: home ] value equals: nil.
	found := [ self primitive: 195 on: thisContext with: home ] ensure: [ nil ].
	self assert: found selector equals: #ensure:
]

{ #category : 'tests' }
ExceptionTest >> testFindUnwindContextExcludesBothEnds [

	| home |
	home := thisContext.
	self assert: ([ self primitive: 195 on: thisContext with: thisContext sender ] ensure: [ nil ]) equals: nil.
	self assert: ([ self primitive: 195 on: thisContext sender with: home ] ensure: [ nil ]) equals: nil
]

{ #category : 'tests' }
ExceptionTest >> testFindHandlerContext [

	[
	| found |
	found := self primitive: 197 on: thisContext.
	self assert: found identicalTo: thisContext sender.
	self assert: (found tempAt: 1) equals: ZeroDivide.
	self assert: (self primitive: 197 on: found) identicalTo: found ] on: ZeroDivide do: [ :error | self fail ]
]

{ #category : 'tests' }
ExceptionTest >> testMarkersFail [

	#( 19 198 199 ) do: [ :each | self assertFailed: (self primitive: each on: [ self ]) ]
]
