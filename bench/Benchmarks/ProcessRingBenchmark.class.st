"
Passes a token round a ring of processes: semaphores and process switches.
"
Class {
	#name : 'ProcessRingBenchmark',
	#superclass : 'Benchmark',
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
ProcessRingBenchmark >> standardCase [

	^ #( 12000 379752629 )
]

{ #category : 'running' }
ProcessRingBenchmark >> smallCase [

	^ #( 500 6285360 )
]

{ #category : 'running' }
ProcessRingBenchmark >> run: laps [

	| turns token done |
	turns := (1 to: 50) collect: [ :each | Semaphore new ].
	done := Semaphore new.
	token := 0.
	turns doWithIndex: [ :mine :index |
		[
		laps timesRepeat: [
			mine wait.
			token := self mix: index into: token.
			(turns at: index \\ turns size + 1) signal ].
		done signal ] fork ].
	turns first signal.
	turns size timesRepeat: [ done wait ].
	^ token
]
