"
An immutable vector in space.
"
Class {
	#name : 'BenchVector',
	#superclass : 'Object',
	#instVars : [
		'x',
		'y',
		'z'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'instance creation' }
BenchVector class >> x: a y: b z: c [

	^ self new setX: a y: b z: c
]

{ #category : 'accessing' }
BenchVector >> setX: a y: b z: c [

	x := a.
	y := b.
	z := c
]

{ #category : 'accessing' }
BenchVector >> x [

	^ x
]

{ #category : 'accessing' }
BenchVector >> y [

	^ y
]

{ #category : 'accessing' }
BenchVector >> z [

	^ z
]

{ #category : 'arithmetic' }
BenchVector >> + other [

	^ BenchVector x: x + other x y: y + other y z: z + other z
]

{ #category : 'arithmetic' }
BenchVector >> - other [

	^ BenchVector x: x - other x y: y - other y z: z - other z
]

{ #category : 'arithmetic' }
BenchVector >> * factor [

	^ BenchVector x: x * factor y: y * factor z: z * factor
]

{ #category : 'arithmetic' }
BenchVector >> dot: other [

	^ x * other x + (y * other y) + (z * other z)
]

{ #category : 'arithmetic' }
BenchVector >> normalized [

	^ self * (1.0 / (self dot: self) sqrt)
]
