"
Solves a linear system by Gaussian elimination: float arithmetic in nested loops over arrays.
"
Class {
	#name : 'MatrixBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
MatrixBenchmark >> standardCase [

	^ #( 260 6867025 )
]

{ #category : 'running' }
MatrixBenchmark >> smallCase [

	^ #( 80 1922154 )
]

{ #category : 'running' }
MatrixBenchmark >> run: size [

	| rows |
	rows := (1 to: size) collect: [ :row |
		(1 to: size + 1) collect: [ :column | (self below: 2000) / 1000.0 - 1.0 + (row = column ifTrue: [ 20.0 ] ifFalse: [ 0.0 ]) ] ].
	self eliminate: rows.
	^ ((self substitute: rows) inject: 0.0 into: [ :sum :each | sum + each abs ]) * 1000000 // 1
]

{ #category : 'running' }
MatrixBenchmark >> eliminate: rows [

	1 to: rows size do: [ :step |
		| pivot |
		pivot := rows at: step.
		step + 1 to: rows size do: [ :index |
			| row factor |
			row := rows at: index.
			factor := (row at: step) / (pivot at: step).
			step to: row size do: [ :column | row at: column put: (row at: column) - (factor * (pivot at: column)) ] ] ]
]

{ #category : 'running' }
MatrixBenchmark >> substitute: rows [

	| solution |
	solution := Array new: rows size.
	rows size to: 1 by: -1 do: [ :index |
		| row rest |
		row := rows at: index.
		rest := row last.
		index + 1 to: rows size do: [ :column | rest := rest - ((row at: column) * (solution at: column)) ].
		solution at: index put: rest / (row at: index) ].
	^ solution
]
