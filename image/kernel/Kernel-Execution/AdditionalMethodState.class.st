"
A method's selector, with its pragmas in the indexed slots.
"
Class {
	#name : 'AdditionalMethodState',
	#superclass : 'Object',
	#type : 'variable',
	#instVars : [
		'method',
		'selector'
	],
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'instance creation' }
AdditionalMethodState class >> method: aMethod selector: aSymbol pragmas: anArray [
	^ (self basicNew: anArray size) setMethod: aMethod selector: aSymbol pragmas: anArray
]

{ #category : 'accessing' }
AdditionalMethodState >> method [
	^ method
]

{ #category : 'accessing' }
AdditionalMethodState >> selector [
	^ selector
]

{ #category : 'accessing' }
AdditionalMethodState >> pragmas [
	^ (1 to: self size) collect: [ :index | self at: index ]
]

{ #category : 'accessing' }
AdditionalMethodState >> setMethod: aMethod selector: aSymbol pragmas: anArray [
	method := aMethod.
	selector := aSymbol.
	anArray withIndexDo: [ :each :index | self at: index put: each ]
]
