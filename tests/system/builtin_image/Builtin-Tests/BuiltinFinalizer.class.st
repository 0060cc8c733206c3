Class {
	#name : 'BuiltinFinalizer',
	#superclass : 'Object',
	#instVars : [
		'semaphore'
	],
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'accessing' }
BuiltinFinalizer >> semaphore: aSemaphore [
	semaphore := aSemaphore
]

{ #category : 'finalization' }
BuiltinFinalizer >> finalize [
	semaphore signal
]
