"
The code of a full block. My last literal is the code that encloses me.
"
Class {
	#name : 'CompiledBlock',
	#superclass : 'CompiledCode',
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'accessing' }
CompiledBlock >> outerCode [
	^ self literalAt: self numLiterals
]

{ #category : 'accessing' }
CompiledBlock >> method [
	^ self outerCode method
]

{ #category : 'accessing' }
CompiledBlock >> methodClass [
	^ self method methodClass
]

{ #category : 'accessing' }
CompiledBlock >> selector [
	^ self method selector
]

{ #category : 'accessing' }
CompiledBlock >> isCompiledBlock [
	^ true
]
