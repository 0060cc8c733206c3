"
Renders mirrored spheres with shadows: float vectors that live for a few sends.
"
Class {
	#name : 'RayTracerBenchmark',
	#superclass : 'Benchmark',
	#instVars : [
		'spheres',
		'light'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
RayTracerBenchmark >> standardCase [

	^ #( 200 617653623 )
]

{ #category : 'running' }
RayTracerBenchmark >> smallCase [

	^ #( 40 399961148 )
]

{ #category : 'running' }
RayTracerBenchmark >> run: size [

	| eye checksum |
	spheres := (0 to: 5) collect: [ :each |
		BenchSphere new center: (BenchVector x: each * 1.3 - 3.2 y: each \\ 3 - 1.0 z: each \\ 2 + 6.0) radius: 0.9 ].
	light := (BenchVector x: -1.0 y: 2.0 z: -1.5) normalized.
	eye := BenchVector x: 0.0 y: 0.0 z: 0.0.
	checksum := 0.
	1 to: size do: [ :row |
		1 to: size do: [ :column |
			| direction |
			direction := BenchVector x: column asFloat / size - 0.5 y: row asFloat / size - 0.5 z: 0.8.
			checksum := self mix: ((self shadeFrom: eye along: direction normalized bounces: 3) * 255) truncated into: checksum ] ].
	^ checksum
]

{ #category : 'running' }
RayTracerBenchmark >> shadeFrom: origin along: direction bounces: bounces [

	| nearest distance point normal diffuse |
	distance := 1.0e9.
	spheres do: [ :each |
		(each distanceFrom: origin along: direction) ifNotNil: [ :found | found < distance ifTrue: [ distance := found. nearest := each ] ] ].
	nearest ifNil: [ ^ 0.1 ].
	point := origin + (direction * distance).
	normal := nearest normalAt: point.
	diffuse := (self isShaded: point) ifTrue: [ 0.0 ] ifFalse: [ (normal dot: light) max: 0.0 ].
	bounces = 0 ifTrue: [ ^ diffuse ].
	^ diffuse * 0.7 + (0.3 * (self shadeFrom: point along: direction - (normal * (2.0 * (direction dot: normal))) bounces: bounces - 1))
]

{ #category : 'running' }
RayTracerBenchmark >> isShaded: point [

	^ spheres anySatisfy: [ :each | (each distanceFrom: point along: light) notNil ]
]
