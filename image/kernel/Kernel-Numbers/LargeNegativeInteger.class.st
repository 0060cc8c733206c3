Class {
	#name : 'LargeNegativeInteger',
	#superclass : 'LargeInteger',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'testing' }
LargeNegativeInteger >> negative [
	^ true
]

{ #category : 'converting' }
LargeNegativeInteger >> normalize [
	<primitive: 'primNormalizeNegative' module: 'LargeIntegers'>
	^ self primitiveFailed
]
