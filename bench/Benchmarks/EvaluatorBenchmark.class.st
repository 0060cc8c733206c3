"
Walks random expression trees: polymorphic sends and little else.
"
Class {
	#name : 'EvaluatorBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
EvaluatorBenchmark >> standardCase [

	^ #( 5000 50385137 )
]

{ #category : 'running' }
EvaluatorBenchmark >> smallCase [

	^ #( 200 108219838 )
]

{ #category : 'running' }
EvaluatorBenchmark >> run: size [

	| formulas variables |
	formulas := (1 to: 20) collect: [ :each | self formulaOfDepth: 6 ].
	variables := Array new: 4 withAll: 1.
	1 to: size do: [ :round |
		formulas doWithIndex: [ :formula :index | variables at: index \\ 4 + 1 put: (formula valueIn: variables) + round \\ 10007 ] ].
	^ variables inject: 0 into: [ :sum :each | self mix: each into: sum ]
]

{ #category : 'running' }
EvaluatorBenchmark >> formulaOfDepth: depth [

	depth = 0 ifTrue: [
		^ (self below: 2) = 0 ifTrue: [ BenchConstant new value: (self below: 100) ] ifFalse: [ BenchVariable new index: (self below: 4) + 1 ] ].
	^ ({ BenchSum. BenchProduct. BenchDistance. BenchChoice } at: (self below: 4) + 1) new
		left: (self formulaOfDepth: depth - 1)
		right: (self formulaOfDepth: depth - 1)
]
