"
My last literal is the binding of my class. The one before is my selector, or an
AdditionalMethodState if I have pragmas.
"
Class {
	#name : 'CompiledMethod',
	#superclass : 'CompiledCode',
	#category : 'Kernel-Execution',
	#package : 'Kernel-Execution'
}

{ #category : 'accessing' }
CompiledMethod >> method [
	^ self
]

{ #category : 'accessing' }
CompiledMethod >> methodClass [
	^ (self literalAt: self numLiterals) value
]

{ #category : 'accessing' }
CompiledMethod >> selector [
	^ self properties
		ifNil: [ self literalAt: self numLiterals - 1 ]
		ifNotNil: [ :state | state selector ]
]

{ #category : 'accessing' }
CompiledMethod >> properties [
	| literal |
	literal := self literalAt: self numLiterals - 1.
	^ literal class == AdditionalMethodState ifTrue: [ literal ]
]

{ #category : 'accessing' }
CompiledMethod >> pragmas [
	^ self properties ifNil: [ #( ) ] ifNotNil: [ :state | state pragmas ]
]

{ #category : 'accessing' }
CompiledMethod >> pragmaAt: selector [
	^ self pragmas detect: [ :each | each selector == selector ] ifNone: [ nil ]
]

{ #category : 'accessing' }
CompiledMethod >> hasPragmaNamed: selector [
	^ (self pragmaAt: selector) notNil
]

{ #category : 'accessing' }
CompiledMethod >> isCompiledMethod [
	^ true
]

{ #category : 'evaluating' }
CompiledMethod >> valueWithReceiver: anObject arguments: anArray [
	^ anObject withArgs: anArray executeMethod: self
]
