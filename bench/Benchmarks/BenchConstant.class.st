"
A number in a formula.
"
Class {
	#name : 'BenchConstant',
	#superclass : 'Object',
	#instVars : [
		'value'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchConstant >> value: anInteger [

	value := anInteger
]

{ #category : 'evaluating' }
BenchConstant >> valueIn: variables [

	^ value
]
