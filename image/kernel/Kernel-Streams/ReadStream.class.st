Class {
	#name : 'ReadStream',
	#superclass : 'PositionableStream',
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'reading' }
ReadStream >> next [
	^ position < collection size ifTrue: [ collection at: (position := position + 1) ]
]

{ #category : 'reading' }
ReadStream >> peek [
	^ position < collection size ifTrue: [ collection at: position + 1 ]
]

{ #category : 'reading' }
ReadStream >> next: count [
	| start |
	start := position.
	self skip: count.
	^ collection copyFrom: start + 1 to: position
]

{ #category : 'reading' }
ReadStream >> upToEnd [
	^ self next: collection size
]

{ #category : 'reading' }
ReadStream >> skip: count [
	position := position + count min: collection size max: 0
]

{ #category : 'reading' }
ReadStream >> atEnd [
	^ position >= collection size
]

{ #category : 'reading' }
ReadStream >> contents [
	^ collection copy
]
