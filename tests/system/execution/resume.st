"Saves from the last turn of a hot loop, inside a block, a handler and an ensure, while another
process waits in mid-recursion. The saving run and the resumed one must print the same."
| log gate descend sum point |
log := OrderedCollection new.
gate := Semaphore new.
descend := nil.
descend := [ :n | n = 0 ifTrue: [ gate wait. 0 ] ifFalse: [ (descend value: n - 1) + 0.5 ] ].
[ log add: (descend value: 3000) ] forkAt: Processor activePriority + 1.
sum := 0.
point := 0.0 @ 0.
[
[ 1 to: 5000 do: [ :turn |
	#( 1 2 3 ) do: [ :each |
		point := point + (0.25 @ each).
		sum := sum + turn + (turn * each = 15000
			ifTrue: [ Smalltalk saveAs: 'resumed'. Warning signal ]
			ifFalse: [ each ]) ] ] ] ensure: [ log add: #unwound ] ]
	on: Warning do: [ :warning | warning resume: 3 ].
gate signal.
Stdio stdout showCr: { sum. point. log asArray } printString
