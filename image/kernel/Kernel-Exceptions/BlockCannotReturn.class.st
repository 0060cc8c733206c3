Class {
	#name : 'BlockCannotReturn',
	#superclass : 'Error',
	#instVars : [
		'result'
	],
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}

{ #category : 'accessing' }
BlockCannotReturn >> result [
	^ result
]

{ #category : 'accessing' }
BlockCannotReturn >> result: anObject [
	result := anObject
]
