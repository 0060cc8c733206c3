"
A send as an object. The VM makes one for a message that is not understood.
"
Class {
	#name : 'Message',
	#superclass : 'Object',
	#instVars : [
		'selector',
		'args',
		'lookupClass'
	],
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'instance creation' }
Message class >> selector: aSymbol arguments: anArray [
	^ self new setSelector: aSymbol arguments: anArray
]

{ #category : 'accessing' }
Message >> selector [
	^ selector
]

{ #category : 'accessing' }
Message >> lookupClass [
	^ lookupClass
]

{ #category : 'accessing' }
Message >> arguments [
	^ args
]

{ #category : 'accessing' }
Message >> argument [
	^ args first
]

{ #category : 'accessing' }
Message >> setSelector: aSymbol arguments: anArray [
	selector := aSymbol.
	args := anArray
]

{ #category : 'sending' }
Message >> sendTo: anObject [
	^ anObject perform: selector withArguments: args
]
