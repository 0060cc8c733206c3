"Programs whose split of time is known. Each step waits for the one before it, so all take as long."
Object subclass: #Shop instanceVariableNames: 'modulus items' classVariableNames: 'Door' package: 'Shop'!
Object subclass: #Receipt instanceVariableNames: 'a b c' classVariableNames: '' package: 'Shop'!

!Shop methodsFor: 'running'!
initialize
	modulus := 1000003.
	items := #( 1 2 3 4 )!
queue
	(Door := Semaphore new) wait!
run: selector for: milliseconds
	| end |
	end := Time millisecondClockValue + milliseconds.
	[ Time millisecondClockValue < end ] whileTrue: [ 1 to: 50 do: [ :turn | self perform: selector ] ]! !

!Shop methodsFor: 'loops: 10, 30 and 60 percent'!
total
	^ items inject: 1 into: [ :sum :each |
		| n |
		n := sum.
		1 to: 100 do: [ :i | n := n * 31 + i \\ modulus ].
		self line: n ]!
line: start
	| n |
	n := start.
	1 to: 300 do: [ :i | n := n * 31 + i \\ modulus ].
	^ self tax: n!
tax: start
	| n |
	n := start.
	1 to: 600 do: [ :i | n := n * 31 + i \\ modulus ].
	^ n! !

!Shop methodsFor: 'inlined, with no event check: 25 and 75 percent'!
quickTotal
	| n |
	n := 1.
	1 to: 1000 do: [ :i | n := self quickLine: n ].
	^ n!
quickLine: n
	^ self quickTax: (n + 1) * 31 \\ modulus * 31 \\ modulus!
quickTax: n
	^ (n + 1) * 31 \\ modulus * 31 \\ modulus * 31 \\ modulus * 31 \\ modulus * 31 \\ modulus * 31 \\ modulus! !

!Shop methodsFor: 'in the VM'!
copyMuch
	| bytes |
	bytes := ByteArray new: 20000.
	1 to: 20 do: [ :i | bytes replaceFrom: 1 to: 10000 with: bytes startingAt: 10001 ]!
collect
	Smalltalk garbageCollect!
nap
	"A signal would end it early."
	((ForeignFunction named: 'usleep' in: nil takes: #( uint32 ) answers: #int32) call: #( 10000 )) = 0 ifFalse: [
		self error: 'woken' ]!
descend: depth
	^ depth = 0 ifTrue: [ self total ] ifFalse: [ (self descend: depth - 1) + 1 ]!
descend
	^ self descend: 3000! !

!Shop methodsFor: 'allocating: 32 and 96 bytes a turn'!
receipt
	^ Receipt new!
list
	^ Array new: 11!
allocate: turns
	| kept |
	kept := Array new: 64.
	1 to: turns do: [ :i | kept at: i \\ 32 + 1 put: self receipt; at: i \\ 32 + 33 put: self list ]! !
