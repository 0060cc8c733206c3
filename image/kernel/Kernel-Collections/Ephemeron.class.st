"
Keeps its value only while something else keeps its key. It then tells its container.
"
Class {
	#name : 'Ephemeron',
	#superclass : 'Association',
	#type : 'ephemeron',
	#instVars : [
		'container'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'accessing' }
Ephemeron >> container: anObject [
	container := anObject
]

{ #category : 'finalization' }
Ephemeron >> mourn [
	container ifNotNil: [ container finalizeEphemeron: self ]
]
