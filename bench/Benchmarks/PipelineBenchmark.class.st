"
Queries over records with the enumeration protocol: short-lived blocks and collections.
"
Class {
	#name : 'PipelineBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
PipelineBenchmark >> standardCase [

	^ #( 1200 421508983 )
]

{ #category : 'running' }
PipelineBenchmark >> smallCase [

	^ #( 50 836727726 )
]

{ #category : 'running' }
PipelineBenchmark >> run: size [

	| orders checksum |
	orders := OrderedCollection new.
	500 timesRepeat: [ orders add: (self below: 20) -> (self below: 1000) ].
	checksum := 0.
	1 to: size do: [ :query | checksum := self mix: (self answer: query over: orders) into: checksum ].
	^ checksum
]

{ #category : 'running' }
PipelineBenchmark >> answer: query over: orders [

	| amounts total firstLarge |
	amounts := (orders select: [ :each | each key <= (query \\ 20) ]) collect: [ :each | each value + query ].
	total := (amounts reject: [ :each | each even ]) inject: 0 into: [ :sum :each | sum + each ].
	firstLarge := amounts detect: [ :each | each > (990 + query) ] ifNone: [ 0 ].
	^ (amounts anySatisfy: [ :each | each \\ 499 = 0 ]) ifTrue: [ total - firstLarge ] ifFalse: [ total + firstLarge ]
]
