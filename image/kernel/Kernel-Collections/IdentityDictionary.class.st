Class {
	#name : 'IdentityDictionary',
	#superclass : 'Dictionary',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'private' }
IdentityDictionary >> scanFor: key [
	^ self scanForIdentical: key
]
