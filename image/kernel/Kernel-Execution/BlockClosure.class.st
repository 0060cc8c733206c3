"
A block with the values that it copied. My own instances are V3 closures, whose code starts at a
pc in their method; Sista makes FullBlockClosures.
"
Class {
	#name : 'BlockClosure',
	#superclass : 'Object',
	#type : 'variable',
	#instVars : [
		'outerContext',
		'startpcOrCode',
		'numArgs'
	],
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'accessing' }
BlockClosure >> outerContext [
	^ outerContext
]

{ #category : 'accessing' }
BlockClosure >> numArgs [
	^ numArgs
]

{ #category : 'accessing' }
BlockClosure >> argumentCount [
	^ numArgs
]

{ #category : 'accessing' }
BlockClosure >> startpc [
	^ startpcOrCode
]

{ #category : 'accessing' }
BlockClosure >> numCopiedValues [
	^ self basicSize
]

{ #category : 'accessing' }
BlockClosure >> receiver [
	^ outerContext receiver
]

{ #category : 'accessing' }
BlockClosure >> home [
	^ outerContext home
]

{ #category : 'accessing' }
BlockClosure >> method [
	^ outerContext method
]

{ #category : 'accessing' }
BlockClosure >> numTemps [
	"The code pushes its other temporaries itself."
	^ numArgs + self numCopiedValues
]

{ #category : 'accessing' }
BlockClosure >> isBlock [
	^ true
]

{ #category : 'evaluating' }
BlockClosure >> value [
	<primitive: 201>
	^ self failedWithArgumentCount: 0
]

{ #category : 'evaluating' }
BlockClosure >> value: first [
	<primitive: 202>
	^ self failedWithArgumentCount: 1
]

{ #category : 'evaluating' }
BlockClosure >> value: first value: second [
	<primitive: 203>
	^ self failedWithArgumentCount: 2
]

{ #category : 'evaluating' }
BlockClosure >> value: first value: second value: third [
	<primitive: 204>
	^ self failedWithArgumentCount: 3
]

{ #category : 'evaluating' }
BlockClosure >> value: first value: second value: third value: fourth [
	<primitive: 205>
	^ self failedWithArgumentCount: 4
]

{ #category : 'evaluating' }
BlockClosure >> valueWithArguments: anArray [
	<primitive: 206>
	^ self failedWithArgumentCount: anArray size
]

{ #category : 'evaluating' }
BlockClosure >> valueNoContextSwitch [
	<primitive: 221>
	^ self failedWithArgumentCount: 0
]

{ #category : 'evaluating' }
BlockClosure >> cull: first [
	^ numArgs = 0 ifTrue: [ self value ] ifFalse: [ self value: first ]
]

{ #category : 'evaluating' }
BlockClosure >> cull: first cull: second [
	^ numArgs < 2 ifTrue: [ self cull: first ] ifFalse: [ self value: first value: second ]
]

{ #category : 'evaluating' }
BlockClosure >> valueWithExit [
	^ self value: [ ^ nil ]
]

{ #category : 'evaluating' }
BlockClosure >> failedWithArgumentCount: count [
	count = numArgs ifTrue: [
		^ PrimitiveFailed signalFor: thisContext sender selector in: self class ].
	^ ArgumentsCountMismatch signal: 'This block takes ' , numArgs printString
		, ' arguments, but was given ' , count printString
]

{ #category : 'controlling' }
BlockClosure >> whileTrue [
	[ self value ] whileTrue.
	^ nil
]

{ #category : 'controlling' }
BlockClosure >> whileFalse [
	[ self value ] whileFalse.
	^ nil
]

{ #category : 'controlling' }
BlockClosure >> whileTrue: aBlock [
	^ [ self value ] whileTrue: [ aBlock value ]
]

{ #category : 'controlling' }
BlockClosure >> whileFalse: aBlock [
	^ [ self value ] whileFalse: [ aBlock value ]
]

{ #category : 'controlling' }
BlockClosure >> repeat [
	[ self value ] repeat
]

{ #category : 'exceptions' }
BlockClosure >> on: exceptionSelector do: handlerBlock [
	"The primitive only marks the frame."
	<primitive: 199>
	^ self value
]

{ #category : 'exceptions' }
BlockClosure >> ensure: aBlock [
	"The primitive only marks the frame. Context reads the first two temporaries by position."
	<primitive: 198>
	| unwindBlock complete result |
	unwindBlock := aBlock.
	result := self valueNoContextSwitch.
	complete ifNil: [
		complete := true.
		aBlock value ].
	^ result
]

{ #category : 'exceptions' }
BlockClosure >> ifCurtailed: aBlock [
	<primitive: 198>
	| unwindBlock complete result |
	unwindBlock := aBlock.
	result := self valueNoContextSwitch.
	complete := true.
	^ result
]

{ #category : 'scheduling' }
BlockClosure >> newProcess [
	^ Process on: self
]

{ #category : 'scheduling' }
BlockClosure >> fork [
	^ self newProcess resume
]

{ #category : 'scheduling' }
BlockClosure >> forkAt: priority [
	^ self newProcess priority: priority; resume
]

{ #category : 'scheduling' }
BlockClosure >> forkAt: priority named: aString [
	^ self newProcess priority: priority; name: aString; resume
]

{ #category : 'scheduling' }
BlockClosure >> forkNamed: aString [
	^ self newProcess name: aString; resume
]

{ #category : 'timing' }
BlockClosure >> millisecondsToRun [
	^ Time millisecondsToRun: self
]

{ #category : 'timing' }
BlockClosure >> timeToRun [
	^ Duration microSeconds: (Time microsecondsToRun: self)
]

{ #category : 'printing' }
BlockClosure >> printOn: aStream [
	aStream nextPutAll: '[] in '; print: self method
]
