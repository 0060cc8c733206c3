"
An operation on two formulas.
"
Class {
	#name : 'BenchOperation',
	#superclass : 'Object',
	#instVars : [
		'left',
		'right'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'evaluating' }
BenchOperation >> left: aFormula right: anotherFormula [

	left := aFormula.
	right := anotherFormula
]

{ #category : 'evaluating' }
BenchOperation >> valueIn: variables [

	^ self combine: (left valueIn: variables) with: (right valueIn: variables)
]

{ #category : 'evaluating' }
BenchOperation >> combine: a with: b [

	^ self subclassResponsibility
]
