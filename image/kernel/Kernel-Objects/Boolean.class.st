"
The compiler inlines the control messages when their arguments are literal blocks. The methods
here serve the other cases, and are themselves written with the inlined forms.
"
Class {
	#name : 'Boolean',
	#superclass : 'Object',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'controlling' }
Boolean >> ifTrue: aBlock [
	^ self ifTrue: [ aBlock value ]
]

{ #category : 'controlling' }
Boolean >> ifFalse: aBlock [
	^ self ifFalse: [ aBlock value ]
]

{ #category : 'controlling' }
Boolean >> ifTrue: trueBlock ifFalse: falseBlock [
	^ self ifTrue: [ trueBlock value ] ifFalse: [ falseBlock value ]
]

{ #category : 'controlling' }
Boolean >> ifFalse: falseBlock ifTrue: trueBlock [
	^ self ifTrue: [ trueBlock value ] ifFalse: [ falseBlock value ]
]

{ #category : 'controlling' }
Boolean >> and: aBlock [
	^ self and: [ aBlock value ]
]

{ #category : 'controlling' }
Boolean >> or: aBlock [
	^ self or: [ aBlock value ]
]

{ #category : 'logic' }
Boolean >> & aBoolean [
	^ self and: [ aBoolean ]
]

{ #category : 'logic' }
Boolean >> | aBoolean [
	^ self or: [ aBoolean ]
]

{ #category : 'logic' }
Boolean >> xor: aBoolean [
	^ self ~~ aBoolean value
]

{ #category : 'testing' }
Boolean >> isLiteral [
	^ true
]

{ #category : 'copying' }
Boolean >> shallowCopy [
]
