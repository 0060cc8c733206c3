"
Solves a puzzle by backtracking over bit sets: integer operations, array access and recursion.
"
Class {
	#name : 'SudokuBenchmark',
	#superclass : 'Benchmark',
	#instVars : [
		'cells',
		'rows',
		'columns',
		'boxes',
		'steps'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
SudokuBenchmark >> standardCase [

	^ #( 20 166254558 )
]

{ #category : 'running' }
SudokuBenchmark >> smallCase [

	^ #( 1 336588234 )
]

{ #category : 'running' }
SudokuBenchmark >> run: size [

	steps := 0.
	size timesRepeat: [
		self load: '000000907000420180000705026100904000050000040000507009920108000034059000507000000'.
		(self solveFrom: 0) ifFalse: [ self error: 'The puzzle has no solution' ] ].
	^ cells inject: steps into: [ :sum :bit | self mix: bit into: sum ]
]

{ #category : 'running' }
SudokuBenchmark >> load: puzzle [

	cells := Array new: 81 withAll: 0.
	rows := Array new: 9 withAll: 0.
	columns := rows copy.
	boxes := rows copy.
	puzzle doWithIndex: [ :digit :index |
		digit = $0 ifFalse: [ self toggle: 1 << (digit asInteger - $1 asInteger) at: index - 1 ] ]
]

{ #category : 'running' }
SudokuBenchmark >> boxOf: cell [

	^ cell // 27 * 3 + (cell \\ 9 // 3) + 1
]

{ #category : 'running' }
SudokuBenchmark >> takenAt: cell [

	^ ((rows at: cell // 9 + 1) bitOr: (columns at: cell \\ 9 + 1)) bitOr: (boxes at: (self boxOf: cell))
]

{ #category : 'running' }
SudokuBenchmark >> toggle: bit at: cell [

	self toggle: bit in: cells at: cell + 1.
	self toggle: bit in: rows at: cell // 9 + 1.
	self toggle: bit in: columns at: cell \\ 9 + 1.
	self toggle: bit in: boxes at: (self boxOf: cell)
]

{ #category : 'running' }
SudokuBenchmark >> toggle: bit in: sets at: index [

	sets at: index put: ((sets at: index) bitXor: bit)
]

{ #category : 'running' }
SudokuBenchmark >> solveFrom: cell [

	| free |
	cell = 81 ifTrue: [ ^ true ].
	(cells at: cell + 1) = 0 ifFalse: [ ^ self solveFrom: cell + 1 ].
	free := (self takenAt: cell) bitXor: 511.
	[ free = 0 ] whileFalse: [
		| bit |
		steps := steps + 1.
		bit := free bitAnd: free negated.
		self toggle: bit at: cell.
		(self solveFrom: cell + 1) ifTrue: [ ^ true ].
		self toggle: bit at: cell.
		free := free - bit ].
	^ false
]
