Class {
	#name : 'WriteStream',
	#superclass : 'PositionableStream',
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'instance creation' }
WriteStream class >> with: aCollection [
	^ (self on: aCollection) position: aCollection size
]

{ #category : 'writing' }
WriteStream >> nextPut: anObject [
	position = collection size ifTrue: [ self growBy: 1 ].
	collection at: position + 1 put: anObject.
	position := position + 1.
	^ anObject
]

{ #category : 'writing' }
WriteStream >> nextPutAll: aCollection [
	| end |
	aCollection isSequenceable ifFalse: [ ^ super nextPutAll: aCollection ].
	end := position + aCollection size.
	end > collection size ifTrue: [ self growBy: aCollection size ].
	collection replaceFrom: position + 1 to: end with: aCollection startingAt: 1.
	position := end.
	^ aCollection
]

{ #category : 'accessing' }
WriteStream >> contents [
	^ collection copyFrom: 1 to: position
]

{ #category : 'accessing' }
WriteStream >> size [
	^ position
]

{ #category : 'accessing' }
WriteStream >> isEmpty [
	^ position = 0
]

{ #category : 'private' }
WriteStream >> growBy: count [
	collection := (collection species ofSize: position * 2 + count + 8)
		replaceFrom: 1 to: position with: collection startingAt: 1;
		yourself
]
