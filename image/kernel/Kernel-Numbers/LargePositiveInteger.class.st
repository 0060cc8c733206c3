Class {
	#name : 'LargePositiveInteger',
	#superclass : 'LargeInteger',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'testing' }
LargePositiveInteger >> negative [
	^ false
]

{ #category : 'converting' }
LargePositiveInteger >> normalize [
	<primitive: 'primNormalizePositive' module: 'LargeIntegers'>
	^ self primitiveFailed
]
