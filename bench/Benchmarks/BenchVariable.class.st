"
A variable in a formula.
"
Class {
	#name : 'BenchVariable',
	#superclass : 'Object',
	#instVars : [
		'index'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchVariable >> index: anInteger [

	index := anInteger
]

{ #category : 'evaluating' }
BenchVariable >> valueIn: variables [

	^ variables at: index
]
