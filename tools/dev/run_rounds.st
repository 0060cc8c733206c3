"For race.py: evaluates each line of standard input, and prints its answer after a mark. An empty
line ends the run."
| line |
[ (line := Stdio stdin upTo: 10) isEmpty ] whileFalse: [
	| answer |
	answer := (Smalltalk compiler evaluate: line utf8Decoded) printString.
	Stdio stdout
		lf;
		nextPutAll: ('race answer: ' , (answer copyReplaceAll: String lf with: ' ')) utf8Encoded;
		lf;
		flush ].
Smalltalk exitSuccess
