"
Several kinds of exception for one handler.
"
Class {
	#name : 'ExceptionSet',
	#superclass : 'Object',
	#instVars : [
		'selectors'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'initialization' }
ExceptionSet >> initialize [
	selectors := #( )
]

{ #category : 'selecting' }
ExceptionSet >> , other [
	selectors := selectors copyWith: other
]

{ #category : 'selecting' }
ExceptionSet >> handles: anException [
	^ selectors anySatisfy: [ :each | each handles: anException ]
]
