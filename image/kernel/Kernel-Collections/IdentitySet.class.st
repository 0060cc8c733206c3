Class {
	#name : 'IdentitySet',
	#superclass : 'Set',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'private' }
IdentitySet >> scanFor: key [
	^ self scanForIdentical: key
]
