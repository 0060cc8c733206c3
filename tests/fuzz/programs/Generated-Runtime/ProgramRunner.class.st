"
Runs a generated program. It is warmed on plain inputs, then meets odd ones and rare events, and is
warmed again. Every value that it notes goes into one digest, with its identity among its neighbours.

The plain inputs change nothing that lasts. So the interpreter tries them once, and a tier that needs
them repeated until it starts must get the same digest each time.
"
Class {
	#name : 'ProgramRunner',
	#superclass : 'GeneratedProgram',
	#classVars : [
		'Digest',
		'Errors',
		'Total'
	],
	#category : 'Generated-Runtime',
	#package : 'Generated-Runtime'
}

{ #category : 'running' }
ProgramRunner class >> runFirst: programs rounds: rounds phases: phases repeats: repeats [

	Log := Array new: 1000.
	KernelDetours prepare.
	0 to: programs - 1 do: [ :index |
		self run: (Smalltalk at: ('P' , index printString , 'A') asSymbol) new rounds: rounds phases: phases repeats: repeats.
		Stdio stdout
			nextPutAll: 'answer ' , Total printString , ' errors ' , Errors printString , ' contradictions ' , Contradictions printString;
			lf;
			flush ]
]

{ #category : 'running' }
ProgramRunner class >> run: settings rounds: rounds phases: phases repeats: repeats [
	"There are three sets of odd inputs. The digest so far chooses the first, for when not all are used."

	| number classes set |
	Total := Errors := Contradictions := Setting := Preemptions := 0.
	Held := 1.0e200 * 3.
	Gate := ByteArray with: 1.
	Rare := false.
	Classes := settings ownClasses.
	Classes first useLeaf: #leaf.
	number := settings usualNumber.
	classes := settings usualClasses.
	1 to: phases do: [ :phase |
		self warm: classes on: number from: phase * rounds rounds: rounds repeats: (phase = 1 ifTrue: [ repeats ] ifFalse: [ repeats // 2 + 1 ]).
		phase = 1 ifTrue: [ settings kernelChoice ifNotNil: [ :choice | KernelDetours install: choice ] ].
		set := (set ifNil: [ Total ]) \\ 3 + 1.
		self surprise: classes on: number set: set ].
	KernelDetours remove
]

{ #category : 'running' }
ProgramRunner class >> warm: classes on: number from: first rounds: rounds repeats: repeats [

	| expected errors |
	1 to: repeats do: [ :each |
		Digest := 0.
		first to: first + rounds - 1 do: [ :round | self run: classes on: round * 23 \\ 61 - 9 and: round \\ 7 + number ].
		expected ifNil: [ expected := Digest. errors := Errors ].
		Digest = expected ifFalse: [ Contradictions := Contradictions + 1 ] ].
	Errors := errors.
	Total := Total * 31 + expected \\ 1000000007
]

{ #category : 'running' }
ProgramRunner class >> surprise: classes on: number set: set [

	Digest := Total.
	set to: self oddIntegers size by: 3 do: [ :index |
		Rare := set odd.
		self run: classes on: index and: number.
		Rare := set > 1.
		self run: classes on: (self oddIntegers at: index) and: number.
		self run: classes on: index and: (self oddNumbers at: index) ].
	Rare := false.
	Total := Digest
]

{ #category : 'running' }
ProgramRunner class >> run: classes on: integer and: number [

	| program |
	Fuel := 6.
	Excess := Rare ifTrue: [ 1 ] ifFalse: [ 0 ].
	Logged := Detours := 0.
	Kept := nil.
	Held isReadOnlyObject ifFalse: [ Held basicAt: 1 put: 16r69800000; basicAt: 2 put: 0 ].
	self guard: [
		program := classes first new count: integer amount: number.
		program link: (classes last new count: 2 amount: 1).
		program note: (program run: integer with: number).
		program noteKept ].
	self mix: Detours; mixLog; mixValue: program depth: 2
]

{ #category : 'running' }
ProgramRunner class >> guard: aBlock [

	[ [ aBlock on: Warning do: [ :warning | warning resume: 0 ] ] on: ModificationForbidden do: [ :error |
		self mix: 7.
		error resume: 0 ] ] on: Error do: [ :error |
			Errors := Errors + 1.
			self mix: error class name size ]
]

{ #category : 'running' }
ProgramRunner class >> oddIntegers [

	^ #( 0 -1 1073741824 576460752303423488 1152921504606846975 -1152921504606846976 4294967295 1152921504606846976 -18446744073709551616 )
]

{ #category : 'running' }
ProgramRunner class >> oddNumbers [

	^ { 2. -0.0. 1152921504606846975. 2.5. 1.0e300. -9007199254740993. Float nan. 18446744073709551616. Float infinity }
]

{ #category : 'judging' }
ProgramRunner class >> field: index wasReachedIn: anObject [
	"An access beyond an object seldom crashes at once, and all tiers may make it alike."

	((self slotOf: anObject at: index) == #absent or: [ { ByteArray. WordArray. BoxedFloat64 } identityIncludes: anObject class ])
		ifTrue: [ Contradictions := Contradictions + 1 ]
]

{ #category : 'digest' }
ProgramRunner class >> mix: anInteger [

	Digest := Digest * 31 + anInteger \\ 1000000007
]

{ #category : 'digest' }
ProgramRunner class >> mixLog [

	| digest |
	digest := Digest.
	1 to: Logged do: [ :index |
		| value earlier |
		value := Log at: index.
		value class == SmallInteger
			ifTrue: [ digest := digest * 31 + (value \\ 1000003) \\ 1000000007 ]
			ifFalse: [
				value class == SmallFloat64 ifFalse: [
					earlier := index > 12 ifTrue: [ index - 12 ] ifFalse: [ 1 ].
					[ (Log at: earlier) == value ] whileFalse: [ earlier := earlier + 1 ].
					digest := digest + earlier ].
				self mixValue: value depth: 1 ] ].
	self mix: digest
]

{ #category : 'digest' }
ProgramRunner class >> mixValue: value depth: depth [
	"It sends nothing to a program's objects, whose classes may be in any state."

	| class |
	class := value class.
	class == SmallInteger ifTrue: [ ^ self mix: value \\ 1000003 ].
	class == SmallFloat64 ifTrue: [ ^ self mix: (value basicAt: 1) * 3 + (value basicAt: 2) ].
	"The bits of a NaN depend on the order of operands."
	class == BoxedFloat64 ifTrue: [ ^ self mix: (value = value ifTrue: [ (value basicAt: 1) * 5 + (value basicAt: 2) ] ifFalse: [ 13 ]) ].
	(class == LargePositiveInteger or: [ class == LargeNegativeInteger ]) ifTrue: [ ^ self mix: value \\ 999983 ].
	(depth = 0 or: [ class == FullBlockClosure or: [ class == Context ] ]) ifTrue: [ ^ self mix: (value == true ifTrue: [ 3 ] ifFalse: [ 11 ]) ].
	value == true ifTrue: [ ^ self mix: 3 ].
	1 to: 4 do: [ :index |
		| slot |
		slot := self slotOf: value at: index.
		slot == #absent ifTrue: [ ^ self mix: index ].
		self mixValue: slot depth: depth - 1 ]
]

{ #category : 'digest' }
ProgramRunner class >> slotOf: anObject at: index [

	<primitive: 173>
	^ #absent
]
