"
An annotation of a method, such as <key: 1>.
"
Class {
	#name : 'Pragma',
	#superclass : 'Object',
	#instVars : [
		'method',
		'selector',
		'arguments'
	],
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'accessing' }
Pragma >> method [
	^ method
]

{ #category : 'accessing' }
Pragma >> selector [
	^ selector
]

{ #category : 'accessing' }
Pragma >> arguments [
	^ arguments
]

{ #category : 'accessing' }
Pragma >> argumentAt: index [
	^ arguments at: index
]

{ #category : 'accessing' }
Pragma >> setMethod: aMethod selector: aSymbol arguments: anArray [
	method := aMethod.
	selector := aSymbol.
	arguments := anArray
]
