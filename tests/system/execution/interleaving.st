"Each change comes after ever more calls of a new method, so that it sometimes finds the method half
optimised. Prints how many later calls gave a wrong answer."
| changes wrong |
changes := {
	[ :class :holder | class compile: 'term ^ 2'. 112 ].
	[ :class :holder | holder global: (Array with: 20). 121 ].
	[ :class :holder | holder global becomeForward: (Array with: 30). 131 ].
	[ :class :holder | Smalltalk garbageCollectMost. holder global at: 1 put: 40. 141 ].
	[ :class :holder | Smalltalk garbageCollect. holder global at: 1 put: 50. 151 ].
	[ :class :holder | (class >> #term) at: (class >> #term) size put: ((class >> #term) at: (class >> #term) size). 111 ].
	[ :class :holder | holder profile: Semaphore new. 111 ] }.
Object compile: 'profile: semaphore <primitive: ''primitiveProfileSemaphore''> self primitiveFailed'.
wrong := 0.
changes doWithIndex: [ :change :kind |
	1650 to: 1690 do: [ :calls | | class holder expected |
		class := Object subclass: ('Changed' , kind printString , 'x' , calls printString) asSymbol
			instanceVariableNames: '' classVariableNames: 'Global' package: 'Test'.
		class compile: 'global ^ Global'; compile: 'global: x Global := x'; compile: 'term ^ 1'.
		class compile: 'sum ^ 100 + self term + (Global at: 1)'.
		holder := class new global: (Array with: 10); yourself.
		calls timesRepeat: [ holder perform: #sum ].
		expected := change value: class value: holder.
		2000 timesRepeat: [ (holder perform: #sum) = expected ifFalse: [ wrong := wrong + 1 ] ].
		holder profile: nil ] ].
Transcript show: wrong printString; cr
