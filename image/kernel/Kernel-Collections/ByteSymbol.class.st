Class {
	#name : 'ByteSymbol',
	#superclass : 'Symbol',
	#type : 'bytes',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'comparing' }
ByteSymbol >> compareWith: other [
	<primitive: 158>
	^ super compareWith: other
]

{ #category : 'comparing' }
ByteSymbol >> hash [
	^ ByteArray hashBytes: self startingWith: 0
]
