"
Sums the series for e by binary splitting, then takes its digits nine at a time: large integers,
long and short.
"
Class {
	#name : 'DigitsOfEBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
DigitsOfEBenchmark >> standardCase [

	^ #( 6000 472758294 )
]

{ #category : 'running' }
DigitsOfEBenchmark >> smallCase [

	^ #( 1000 522930116 )
]

{ #category : 'running' }
DigitsOfEBenchmark >> run: terms [

	| fraction rest checksum |
	fraction := self sumFrom: 0 to: terms.
	rest := fraction key \\ fraction value.
	checksum := 0.
	terms // 4 timesRepeat: [
		rest := rest * 1000000000.
		checksum := self mix: rest // fraction value into: checksum.
		rest := rest \\ fraction value ].
	^ checksum
]

{ #category : 'running' }
DigitsOfEBenchmark >> sumFrom: low to: high [
	"Numerator -> denominator of 1/(low+1) + 1/((low+1)(low+2)) + ... up to high."

	| left right |
	high - low = 1 ifTrue: [ ^ 1 -> high ].
	left := self sumFrom: low to: low + high // 2.
	right := self sumFrom: low + high // 2 to: high.
	^ left key * right value + right key -> (left value * right value)
]
