"
The superclass of generated programs. A program is warmed on plain inputs, then meets odd ones and
rare events, and is warmed again. Everything that it computes goes into one digest.
"
Class {
	#name : 'GeneratedProgram',
	#superclass : 'Object',
	#instVars : [
		'count',
		'amount',
		'link',
		'table'
	],
	#classVars : [
		'Digest',
		'Errors',
		'Fuel',
		'Kept',
		'Rare',
		'Setting'
	],
	#category : 'Generated-Runtime',
	#package : 'Generated-Runtime'
}

{ #category : 'running' }
GeneratedProgram class >> runFirst: programs rounds: rounds phases: phases [

	0 to: programs - 1 do: [ :index |
		| name |
		name := 'P' , index printString.
		(Smalltalk at: (name , 'A') asSymbol) runRounds: rounds phases: phases.
		Stdio stdout
			nextPutAll: 'answer ' , name , ' ' , Digest printString , ' errors ' , Errors printString;
			lf;
			flush ]
]

{ #category : 'running' }
GeneratedProgram class >> runRounds: rounds phases: phases [
	"There are three sets of odd inputs. The digest so far chooses the first, for when not all are used."

	| number phase |
	Digest := Errors := Setting := 0.
	Kept := nil.
	self useLeaf: #leaf.
	Rare := false.
	number := self new usualNumber.
	1 to: phases do: [ :turn |
		1 to: rounds // turn do: [ :round | self runOn: round \\ 61 - 9 and: round \\ 7 + number ].
		phase := (phase ifNil: [ Digest ]) \\ 3 + 1.
		phase to: self oddIntegers size by: 3 do: [ :index |
			Rare := phase odd.
			self runOn: index and: number.
			Rare := phase > 1.
			self runOn: (self oddIntegers at: index) and: number.
			self runOn: index and: (self oddNumbers at: index) ].
		Rare := false ]
]

{ #category : 'running' }
GeneratedProgram class >> runOn: integer and: number [

	| program |
	program := self new count: integer amount: number.
	program link: (self new count: 2 amount: 1).
	Fuel := 6.
	self guard: [ program note: (program run: integer with: number) ].
	self guard: [ program noteState; noteKept ]
]

{ #category : 'running' }
GeneratedProgram class >> guard: aBlock [

	[ aBlock on: Warning do: [ :warning | warning resume: 0 ] ] on: Error do: [ :error |
		Errors := Errors + 1.
		self mix: error class name size ]
]

{ #category : 'running' }
GeneratedProgram class >> oddIntegers [

	^ #( 0 -1 1073741824 576460752303423488 1152921504606846975 -1152921504606846976 4294967295 1152921504606846976 -18446744073709551616 )
]

{ #category : 'running' }
GeneratedProgram class >> oddNumbers [

	^ { 2. -0.0. 1152921504606846975. 2.5. 1.0e300. -9007199254740993. Float nan. 18446744073709551616. Float infinity }
]

{ #category : 'digest' }
GeneratedProgram class >> mix: anInteger [

	Digest := Digest * 31 + anInteger \\ 1000000007
]

{ #category : 'rare events' }
GeneratedProgram class >> useLeaf: selector [

	self methodDict at: #leaf put: GeneratedProgram >> selector
]

{ #category : 'accessing' }
GeneratedProgram >> count [

	^ count
]

{ #category : 'accessing' }
GeneratedProgram >> amount [

	^ amount
]

{ #category : 'accessing' }
GeneratedProgram >> count: anInteger amount: aNumber [

	count := anInteger.
	amount := aNumber.
	link ifNil: [ link := self ]
]

{ #category : 'accessing' }
GeneratedProgram >> link [

	^ link
]

{ #category : 'accessing' }
GeneratedProgram >> link: aProgram [

	link := aProgram
]

{ #category : 'accessing' }
GeneratedProgram >> table [

	^ table ifNil: [ table := { count. amount. 3. 4 } ]
]

{ #category : 'accessing' }
GeneratedProgram >> leaf [

	^ 5
]

{ #category : 'accessing' }
GeneratedProgram >> otherLeaf [

	^ count bitAnd: 15
]

{ #category : 'digest' }
GeneratedProgram >> note: number [

	number isInteger ifTrue: [ ^ GeneratedProgram mix: (number class == SmallInteger ifTrue: [ number \\ 1000003 ] ifFalse: [ number \\ 999983 ]) ].
	number isFloat ifFalse: [ ^ GeneratedProgram mix: 11 ].
	"The bits of a NaN depend on the order of operands."
	number isNaN ifTrue: [ ^ GeneratedProgram mix: 13 ].
	GeneratedProgram mix: (number basicAt: 1); mix: (number basicAt: 2) + number class name size
]

{ #category : 'digest' }
GeneratedProgram >> noteState [

	self note: count; note: amount; note: link count; note: link amount.
	table ifNotNil: [ table do: [ :each | self note: each ] ]
]

{ #category : 'digest' }
GeneratedProgram >> noteKept [

	| kept |
	kept := Kept.
	Kept := nil.
	kept ifNil: [ ^ self ].
	kept isArray ifTrue: [ ^ kept do: [ :each | self note: each ] ].
	(kept isKindOf: GeneratedProgram) ifTrue: [ ^ kept noteState ].
	self note: (kept value: 1).
	Kept := nil
]

{ #category : 'helpers' }
GeneratedProgram >> clamp: number [
	"A NaN passes neither test."

	^ (number < 4611686018427387904 and: [ number > -4611686018427387904 ]) ifTrue: [ number ] ifFalse: [ 17 ]
]

{ #category : 'helpers' }
GeneratedProgram >> hasFuel [

	^ (Fuel := Fuel - 1) > 0
]

{ #category : 'helpers' }
GeneratedProgram >> twice: aBlock on: number [

	^ aBlock value: (aBlock value: number)
]

{ #category : 'helpers' }
GeneratedProgram >> repeat: aBlock times: times on: number [

	^ times = 0 ifTrue: [ number ] ifFalse: [ aBlock value: (self repeat: aBlock times: times - 1 on: number) ]
]

{ #category : 'helpers' }
GeneratedProgram >> at: key ifAbsent: aBlock [

	key \\ 8 = 0 ifTrue: [ ^ aBlock value ].
	^ key
]

{ #category : 'helpers' }
GeneratedProgram >> failIf: condition [

	^ condition ifTrue: [ Error signal ] ifFalse: [ 1 ]
]

{ #category : 'helpers' }
GeneratedProgram >> warnIf: condition [

	^ condition ifTrue: [ Warning signal ] ifFalse: [ 1 ]
]

{ #category : 'helpers' }
GeneratedProgram >> doesNotUnderstand: aMessage [

	^ aMessage arguments last
]

{ #category : 'rare events' }
GeneratedProgram >> noteStackIf: condition [

	| context |
	condition ifFalse: [ ^ self ].
	context := thisContext sender.
	[ context isNil or: [ context method selector == #runOn:and: ] ] whileFalse: [
		self note: context pc - context method initialPC; note: context size.
		(context receiver isKindOf: GeneratedProgram) ifTrue: [ 1 to: context size do: [ :index | self note: (context at: index) ] ].
		context := context sender ]
]

{ #category : 'rare events' }
GeneratedProgram >> pokeSender: number if: condition [
	"The second argument of every generated method may be any number."

	condition ifTrue: [ thisContext sender closure ifNil: [ thisContext sender tempAt: 2 put: number ] ]
]

{ #category : 'rare events' }
GeneratedProgram >> disturb: aProgram by: choice if: condition [

	condition ifFalse: [ ^ self ].
	choice \\ 4 = 0 ifTrue: [ ^ aProgram become: (aProgram class new count: 9 amount: 0.25) ].
	choice \\ 4 = 1 ifTrue: [ ^ aProgram becomeForward: link shallowCopy ].
	choice \\ 4 = 2 ifTrue: [ ^ (aProgram siblingClass) adoptInstance: aProgram ].
	aProgram beReadOnlyObject
]

{ #category : 'rare events' }
GeneratedProgram >> siblingClass [

	| name |
	name := self class name.
	^ Smalltalk at: ((name copyFrom: 1 to: name size - 1) asString , (name last = $B ifTrue: [ 'C' ] ifFalse: [ 'B' ])) asSymbol
]

{ #category : 'rare events' }
GeneratedProgram >> disturbWorldBy: choice if: condition [

	condition ifFalse: [ ^ self ].
	choice \\ 3 = 0 ifTrue: [ ^ Setting := Setting + 1 ].
	choice \\ 3 = 1 ifTrue: [ ^ self class useLeaf: (choice even ifTrue: [ #leaf ] ifFalse: [ #otherLeaf ]) ].
	Smalltalk garbageCollectMost
]

{ #category : 'rare events' }
GeneratedProgram >> inAnotherProcess: aBlock if: condition [

	(condition and: [ Processor activePriority < 45 ]) ifTrue: [
		[ GeneratedProgram guard: aBlock ] forkAt: Processor activePriority + 1 ]
]
