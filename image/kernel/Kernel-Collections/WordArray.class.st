"
Unsigned integers of 32 bits.
"
Class {
	#name : 'WordArray',
	#superclass : 'ArrayedCollection',
	#type : 'words',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'accessing' }
WordArray >> atAllPut: anInteger [
	<primitive: 145>
	super atAllPut: anInteger
]
