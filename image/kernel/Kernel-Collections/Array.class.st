Class {
	#name : 'Array',
	#superclass : 'ArrayedCollection',
	#type : 'variable',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'accessing' }
Array >> atAllPut: anObject [
	"Each copy doubles the part that is filled."
	| filled |
	self isEmpty ifTrue: [ ^ self ].
	self at: 1 put: anObject.
	filled := 1.
	[ filled < self size ] whileTrue: [
		self replaceFrom: filled + 1 to: (filled * 2 min: self size) with: self startingAt: 1.
		filled := filled * 2 ]
]

{ #category : 'testing' }
Array >> isArray [
	^ true
]

{ #category : 'testing' }
Array >> isLiteral [
	^ self class == Array and: [ self allSatisfy: [ :each | each isLiteral ] ]
]

{ #category : 'converting' }
Array >> asArray [
	^ self class == Array ifTrue: [ self ] ifFalse: [ super asArray ]
]

{ #category : 'identity' }
Array >> elementsExchangeIdentityWith: anArray [
	<primitive: 128 error: code>
	^ self failedToBecome: code
]

{ #category : 'identity' }
Array >> elementsForwardIdentityTo: anArray [
	<primitive: 72 error: code>
	^ self failedToBecome: code
]

{ #category : 'identity' }
Array >> elementsForwardIdentityTo: anArray copyHash: aBoolean [
	<primitive: 249 error: code>
	^ self failedToBecome: code
]

{ #category : 'printing' }
Array >> printOn: aStream [
	self class == Array ifFalse: [ ^ super printOn: aStream ].
	self isLiteral ifTrue: [ aStream nextPut: $#. ^ self printElementsOn: aStream ].
	aStream nextPut: ${.
	self do: [ :each | aStream print: each ] separatedBy: [ aStream nextPutAll: '. ' ].
	aStream nextPut: $}
]

{ #category : 'private' }
Array >> failedToBecome: code [
	code == #'no modification' ifTrue: [
		^ (self detect: [ :each | each isReadOnlyObject ] ifNone: [ self ])
			modificationForbiddenFor: #become:
			index: nil
			value: nil ].
	^ (code == #'insufficient object memory' ifTrue: [ OutOfMemory ] ifFalse: [ PrimitiveFailed ])
		signal: 'become failed: ' , code printString
]

{ #category : 'private' }
Array >> mergeSortFrom: low to: high using: scratch by: aBlock [
	"On entry scratch holds the same elements as I do in this range."
	| middle left right |
	low < high ifFalse: [ ^ self ].
	middle := low + high // 2.
	scratch mergeSortFrom: low to: middle using: self by: aBlock.
	scratch mergeSortFrom: middle + 1 to: high using: self by: aBlock.
	left := low.
	right := middle + 1.
	low to: high do: [ :index |
		(right > high or: [ left <= middle
			and: [ aBlock value: (scratch at: left) value: (scratch at: right) ] ])
			ifTrue: [ self at: index put: (scratch at: left). left := left + 1 ]
			ifFalse: [ self at: index put: (scratch at: right). right := right + 1 ] ]
]
