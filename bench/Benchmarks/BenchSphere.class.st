"
A sphere that a ray may hit.
"
Class {
	#name : 'BenchSphere',
	#superclass : 'Object',
	#instVars : [
		'center',
		'radius'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'accessing' }
BenchSphere >> center: aVector radius: aFloat [

	center := aVector.
	radius := aFloat
]

{ #category : 'accessing' }
BenchSphere >> normalAt: point [

	^ (point - center) normalized
]

{ #category : 'accessing' }
BenchSphere >> distanceFrom: origin along: direction [
	"nil when the ray misses."

	| offset along discriminant distance |
	offset := center - origin.
	along := offset dot: direction.
	discriminant := along * along - (offset dot: offset) + (radius * radius).
	discriminant < 0.0 ifTrue: [ ^ nil ].
	distance := along - discriminant sqrt.
	^ distance > 0.0001 ifTrue: [ distance ]
]
