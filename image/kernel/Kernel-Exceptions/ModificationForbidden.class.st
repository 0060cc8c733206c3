"
A store into a read-only object. Resuming skips the store.
"
Class {
	#name : 'ModificationForbidden',
	#superclass : 'Error',
	#instVars : [
		'object',
		'fieldIndex',
		'newValue',
		'retrySelector'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'instance creation' }
ModificationForbidden class >> for: anObject at: index with: value retrySelector: selector [
	^ self new setObject: anObject index: index value: value selector: selector
]

{ #category : 'accessing' }
ModificationForbidden >> object [
	^ object
]

{ #category : 'accessing' }
ModificationForbidden >> fieldIndex [
	^ fieldIndex
]

{ #category : 'accessing' }
ModificationForbidden >> newValue [
	^ newValue
]

{ #category : 'accessing' }
ModificationForbidden >> setObject: anObject index: index value: value selector: selector [
	object := anObject.
	fieldIndex := index.
	newValue := value.
	retrySelector := selector
]

{ #category : 'accessing' }
ModificationForbidden >> messageText [
	^ messageText ifNil: [ 'This instance of ' , object class name , ' is read-only' ]
]

{ #category : 'accessing' }
ModificationForbidden >> isResumable [
	^ true
]

{ #category : 'handling' }
ModificationForbidden >> retryModification [
	self resume: (object perform: retrySelector
		withArguments: (fieldIndex ifNil: [ { newValue } ] ifNotNil: [ { fieldIndex. newValue } ]))
]
