Class {
	#name : 'SaveCommand',
	#superclass : 'CommandLineHandler',
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'accessing' }
SaveCommand class >> commandName [
	^ 'save'
]

{ #category : 'accessing' }
SaveCommand class >> synopsis [
	^ 'NAME'
]

{ #category : 'accessing' }
SaveCommand class >> description [
	^ 'Save the image as NAME.image'
]

{ #category : 'running' }
SaveCommand >> activate [
	arguments size = 1 ifFalse: [ self usageError: 'give one name for the image' ].
	self saveWith: [ Smalltalk saveAs: arguments first ]
]
