"
A stream over a collection in memory.
"
Class {
	#name : 'PositionableStream',
	#superclass : 'Stream',
	#instVars : [
		'collection',
		'position'
	],
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'instance creation' }
PositionableStream class >> on: aCollection [
	^ self basicNew on: aCollection
]

{ #category : 'initialization' }
PositionableStream >> on: aCollection [
	collection := aCollection.
	position := 0
]

{ #category : 'accessing' }
PositionableStream >> position [
	^ position
]

{ #category : 'accessing' }
PositionableStream >> position: anInteger [
	(anInteger between: 0 and: collection size) ifFalse: [ ^ self errorSubscriptBounds: anInteger ].
	position := anInteger
]

{ #category : 'accessing' }
PositionableStream >> reset [
	position := 0
]

{ #category : 'accessing' }
PositionableStream >> collectionSpecies [
	^ collection species
]
