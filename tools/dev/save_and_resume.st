"For checks.py: saves in the middle of a hot loop, which both this run and the next one finish."
| sum resumed |
sum := 0.
1 to: 100000 do: [ :each |
	sum := sum + (each * each).
	each = 90000 ifTrue: [ resumed := Smalltalk snapshot: true andQuit: false ] ].
Stdio stdout
	nextPutAll: (resumed ifTrue: [ 'resumed ' ] ifFalse: [ 'saved ' ]);
	nextPutAll: sum printString;
	lf;
	flush.
Smalltalk exitSuccess
