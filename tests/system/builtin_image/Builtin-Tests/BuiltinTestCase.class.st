"
Tests of the built-in image's compiler and kernel. They use only protocol that Pharo has too, so
Pharo can check what they expect.
"
Class {
	#name : 'BuiltinTestCase',
	#superclass : 'TestCase',
	#category : 'Builtin-Tests',
	#package : 'Builtin-Tests'
}

{ #category : 'testing' }
BuiltinTestCase class >> isAbstract [
	^ self name = #BuiltinTestCase
]

{ #category : 'asserting' }
BuiltinTestCase >> assert: anObject prints: aString [
	self assert: anObject printString equals: aString
]

{ #category : 'asserting' }
BuiltinTestCase >> assert: aCollection holds: anArray [
	self assert: aCollection asArray equals: anArray
]

{ #category : 'compiling' }
BuiltinTestCase >> evaluate: source [
	^ Smalltalk compiler evaluate: source
]

{ #category : 'compiling' }
BuiltinTestCase >> repeat: aString times: count [
	^ String streamContents: [ :stream |
		1 to: count do: [ :each | stream nextPutAll: (aString format: { each }) ] ]
]
