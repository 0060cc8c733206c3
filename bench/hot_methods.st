"100,000 hot methods, each a loop of 100 turns that is called 20 times a round. Prints each round's
milliseconds."
| selectors objects |
selectors := (1 to: 100) collect: [ :m | ('m' , m printString) asSymbol ].
objects := (1 to: 1000) collect: [ :k |
	| class |
	class := Object subclass: ('Hot' , k printString) asSymbol.
	selectors do: [ :each |
		class compile: each , ' | s | s := ' , k printString , '. 1 to: 100 do: [ :i | s := s + i ]. ^ s' ].
	class new ].
10 timesRepeat: [
	Stdio stdout showCr: (Time millisecondsToRun: [
		20 timesRepeat: [ objects do: [ :object | selectors do: [ :each | object perform: each ] ] ] ]) printString ]
