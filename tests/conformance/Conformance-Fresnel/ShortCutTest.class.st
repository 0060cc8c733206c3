"
Whatever a tier does in place of a send ends when the method that it skips changes, and comes back
when that is restored. The few exceptions hold in every tier too.
"
Class {
	#name : 'ShortCutTest',
	#superclass : 'ConformanceTest',
	#instVars : [
		'restorations'
	],
	#classVars : [
		'Calls',
		'Subject'
	],
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'counting' }
ShortCutTest class >> noteCallOn: anObject [

	anObject == Subject ifTrue: [ Calls := Calls + 1 ]
]

{ #category : 'running' }
ShortCutTest >> setUp [

	restorations := OrderedCollection new
]

{ #category : 'running' }
ShortCutTest >> tearDown [

	self restore
]

{ #category : 'changing' }
ShortCutTest >> restore [

	[ restorations isEmpty ] whileFalse: [ restorations removeLast value ].
	Subject := nil
]

{ #category : 'changing' }
ShortCutTest >> keep: selector of: aClass [

	| old |
	old := aClass methodDict at: selector ifAbsent: [ nil ].
	restorations add: [
		old
			ifNil: [ aClass removeSelector: selector ]
			ifNotNil: [ self in: aClass define: selector as: old ] ]
]

{ #category : 'changing' }
ShortCutTest >> in: aClass replace: selector by: source [

	self keep: selector of: aClass.
	aClass compile: source
]

{ #category : 'changing' }
ShortCutTest >> in: aClass wrap: selector [
	"The wrapper counts the calls on the subject, and passes all on. It overrides a method that is inherited."

	| alias pattern |
	alias := #( #wrapped #wrapped: #wrapped:with: ) at: selector numArgs + 1.
	pattern := [ :each |
		each numArgs = 0
			ifTrue: [ each ]
			ifFalse: [
				each numArgs = 1
					ifTrue: [ each , ' a' ]
					ifFalse: [ (each copyFrom: 1 to: (each indexOf: $:)) , ' a ' , (each copyFrom: (each indexOf: $:) + 1 to: each size) , ' b' ] ] ].
	self keep: alias of: aClass.
	self in: aClass define: alias as: (aClass lookupSelector: selector).
	self in: aClass replace: selector by: (pattern value: selector) , ' ShortCutTest noteCallOn: self. ^ self ' , (pattern value: alias)
]

{ #category : 'fixtures' }
ShortCutTest >> turns [

	self atMost: 1.
	^ self class hotRuns max: 3
]

{ #category : 'fixtures' }
ShortCutTest >> callsOf: selector on: subject by: probe with: first with: second [
	"The calls in each turn. The probe runs hot before, during and after the wrapping, always with the same answer."

	| turns usual calls |
	turns := self turns.
	usual := probe value: first value: second.
	calls := 0.
	1 to: 3 * turns do: [ :turn |
		| answer |
		turn = (turns + 1) ifTrue: [ self in: subject class wrap: selector ].
		turn = (2 * turns + 1) ifTrue: [ self restore ].
		Calls := 0.
		Subject := subject.
		answer := probe value: first value: second.
		Subject := nil.
		calls := calls + Calls.
		answer = usual ifFalse: [ self assert: answer equals: usual ] ].
	^ calls / turns
]

{ #category : 'asserting' }
ShortCutTest >> assert: probe on: first and: second sends: selector to: subject [

	self assert: (self callsOf: selector on: subject by: probe with: first with: second) equals: 1
]

{ #category : 'asserting' }
ShortCutTest >> assert: probe on: first and: second sends: selector [

	self assert: probe on: first and: second sends: selector to: first
]

{ #category : 'asserting' }
ShortCutTest >> assert: probe on: first and: second skips: selector [

	self assert: (self callsOf: selector on: first by: probe with: first with: second) equals: 0
]

{ #category : 'asserting' }
ShortCutTest >> assert: probe on: operand answers: expected after: change [

	| turns usual count |
	turns := self turns.
	usual := probe value: operand.
	1 to: turns do: [ :each | probe value: operand ].
	[
	change value.
	count := (1 to: turns) count: [ :each | (probe value: operand) = expected ] ] ensure: [ self restore ].
	self assert: count equals: turns.
	self assert: (probe value: operand) equals: usual
]

{ #category : 'fixtures' }
ShortCutTest >> probeFor: selector [
	"A new block, whose send has seen nothing yet."

	^ Compiler evaluate: '[ :a :b | a ' , selector , ' b ]'
]

{ #category : 'fixtures' }
ShortCutTest >> floatOperators [

	^ #( #+ #- #* #/ #< #> #<= #>= #= #~= )
]

{ #category : 'tests' }
ShortCutTest >> testRedefinePoint [

	self assert: [ :x | x @ 2 ] on: 3 answers: #new after: [ self in: SmallInteger replace: #@ by: '@ y ^ #new' ]
]

{ #category : 'tests' }
ShortCutTest >> testRedefineFloatTimes [

	self assert: [ :x | x * 2.0 ] on: 1.5 answers: #new after: [ self in: SmallFloat64 replace: #* by: '* y ^ #new' ]
]

{ #category : 'tests' }
ShortCutTest >> testRedefineCoercion [

	self
		assert: [ :x | x + 2.5 ]
		on: 3
		answers: #new
		after: [ self in: Float replace: #adaptToInteger:andSend: by: 'adaptToInteger: n andSend: s ^ #new' ]
]

{ #category : 'tests' }
ShortCutTest >> testRedefineBlockValue [

	self assert: [ :x | x value ] on: [ #old ] answers: #new after: [
		self
			in: [  ] class
			replace: #value
			by: 'value | r | r := self valueWithArguments: #(). ^ r == #old ifTrue: [#new] ifFalse: [r]' ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapEachOperatorOfImmediateFloats [

	self floatOperators do: [ :each | self assert: (self probeFor: each) on: 77.25 and: 2.5 sends: each ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapEachOperatorOfBoxedFloats [

	self floatOperators do: [ :each | self assert: (self probeFor: each) on: 1.0e200 and: 2.5 sends: each ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapAFloatOperatorWithAnIntegerArgument [

	self assert: [ :a :b | a * b ] on: 77.25 and: 3 sends: #*.
	self assert: [ :a :b | a < 3 ifTrue: [ 1 ] ifFalse: [ 2 ] ] on: 77.25 and: nil sends: #<
]

{ #category : 'tests' }
ShortCutTest >> testWrapAnOperatorOfAFloatThatWasNeverBoxed [

	self assert: [ :a :b | a + b * b - b ] on: 75.25 and: 2.0 sends: #* to: 77.25
]

{ #category : 'tests' }
ShortCutTest >> testWrapFloatFunctions [

	#( #sqrt #sin #arcTan #ln #exp #truncated ) do: [ :each |
		self assert: (Compiler evaluate: '[ :a :b | (a + b) ' , each , ' ]') on: 7.25 and: 2.0 sends: each to: 9.25 ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapEachStepOfACoercion [

	self assert: [ :a :b | a + b ] on: 7771 and: 2.5 sends: #+.
	self assert: [ :a :b | a - b ] on: 7771 and: 2.5 sends: #isInteger to: 2.5.
	self assert: [ :a :b | a * b ] on: 7771 and: 2.5 sends: #adaptToInteger:andSend: to: 2.5.
	self assert: [ :a :b | a / b ] on: 7771 and: 2.5 sends: #asFloat.
	self assert: [ :a :b | a + b ] on: 7771 and: 2.5 sends: #perform:with: to: 7771.0.
	self assert: [ :a :b | a + b ] on: 7771 and: 2.5 sends: #+ to: 7771.0
]

{ #category : 'tests' }
ShortCutTest >> testWrapTheCoercionOfAComparison [

	#( #< #> #<= #>= #= ) do: [ :each |
		self assert: (self probeFor: each) on: 7771 and: 2.5 sends: #adaptToInteger:andCompare: to: 2.5 ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapTheCoercionToABoxedFloat [

	| boxed |
	boxed := 1.0e200.
	self assert: [ :a :b | a + b ] on: 7771 and: boxed sends: #adaptToInteger:andSend: to: boxed
]

{ #category : 'tests' }
ShortCutTest >> testWrapTheCoercionAtASiteThatSeesBothKindsOfReceiver [

	| add |
	add := [ :a :b | a + b ].
	self assert: [ :a :b | (add value: 0.5 value: b) + (add value: a value: b) ] on: 7771 and: 2.5 sends: #asFloat
]

{ #category : 'tests' }
ShortCutTest >> testRedefineWhatAFailedIntegerPrimitiveInherits [

	self assert: [ :x | 3 * x ] on: 2.5 answers: #new after: [
		self in: Integer replace: #* by: '* y y == 2.5 ifTrue: [^ #new]. ^ (self digitMultiply: y neg: self negative ~~ y negative) normalize' ]
]

{ #category : 'tests' }
ShortCutTest >> testAFloatLeavesAWideIntegerToTheImage [

	| wide |
	wide := (1 bitShift: 53) + 1.
	self assert: [ :a :b | a + b ] on: 2.5 and: wide sends: #adaptToFloat:andSend: to: wide.
	self assert: [ :a :b | a * (b bitOr: 1) ] on: 2.5 and: wide sends: #adaptToFloat:andSend: to: wide
]

{ #category : 'tests' }
ShortCutTest >> testWrapPoints [

	self assert: [ :a :b | a @ b ] on: 7771 and: 2 sends: #@.
	self assert: [ :a :b | (a @ b) x ] on: 77.25 and: 2.5 sends: #@.
	self assert: [ :a :b | a x ] on: 3 @ 4 and: nil sends: #x.
	self assert: [ :a :b | a y ] on: 3 @ 4 and: nil sends: #y
]

{ #category : 'tests' }
ShortCutTest >> testRedefineTheAccessorOfAPointThatWasNeverMade [

	self assert: [ :x | (x @ 2) y ] on: 3 answers: #new after: [ self in: Point replace: #y by: 'y ^ #new' ]
]

{ #category : 'tests' }
ShortCutTest >> testReplaceTheClassOfPoints [

	| other |
	other := (self newSubclassOf: Point) basicNew class.
	self assert: [ :x | (x @ 2) class ] on: 3 answers: other after: [
		restorations add: [ Smalltalk specialObjectsArray at: 13 put: Point ].
		Smalltalk specialObjectsArray at: 13 put: other ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapIndexing [

	{ Array with: 1 with: 2. ByteArray with: 1 with: 2. WordArray with: 1 with: 2. 'ab' copy } do: [ :each |
		self assert: (self probeFor: #at:) on: each and: 1 sends: #at:.
		self assert: (Compiler evaluate: '[ :a :b | a at: 1 put: b ]') on: each and: each last sends: #at:put:.
		self assert: (Compiler evaluate: '[ :a :b | a size ]') on: each and: nil sends: #size ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapEvaluation [

	| block |
	block := [ :each | each ].
	self assert: [ :a :b | a value ] on: [ 1 ] and: nil sends: #value.
	self assert: [ :a :b | a value: b ] on: block and: 1 sends: #value:.
	self assert: [ :a :b | a valueWithArguments: b ] on: block and: #( 1 ) sends: #valueWithArguments:.
	self assert: [ :a :b | a on: Error do: [ 2 ] ] on: [ 1 ] and: nil sends: #value
]

{ #category : 'tests' }
ShortCutTest >> testRedefineTheEvaluationOfABlockThatWasNeverMade [

	self assert: [ :x | [ :a :b :c | a + x ] value: 1 value: 2 value: 3 ] on: 3 answers: #new after: [
		self in: [  ] class replace: #value:value:value: by: 'value: a value: b value: c ^ #new' ]
]

{ #category : 'tests' }
ShortCutTest >> testWrapQuickMethodsAndPerform [

	self assert: [ :a :b | a isNil ] on: Object new and: nil sends: #isNil.
	self assert: [ :a :b | a yourself ] on: 7771 and: nil sends: #yourself.
	self assert: [ :a :b | a perform: #yourself ] on: 7771 and: nil sends: #perform:.
	self assert: [ :a :b | a perform: #+ with: b ] on: 7771 and: 1 sends: #+.
	self assert: [ :a :b | a perform: #== with: b ] on: 7771 and: 1 sends: #==.
	self assert: [ :a :b | a perform: #class ] on: 7771 and: nil sends: #class
]

{ #category : 'tests' }
ShortCutTest >> testWrapOtherInlinedPrimitives [

	self assert: [ :a :b | a bitXor: b ] on: 7771 and: 1 sends: #bitXor:.
	self assert: [ :a :b | a quo: b ] on: 7771 and: 2 sends: #quo:.
	self assert: [ :a :b | a hashMultiply ] on: 7771 and: nil sends: #hashMultiply.
	self assert: [ :a :b | a basicNew class ] on: ProbeParent and: nil sends: #basicNew.
	self assert: [ :a :b | a shallowCopy ] on: 3 @ 4 and: nil sends: #shallowCopy.
	self assert: [ :a :b | a basicIdentityHash ] on: Object new and: nil sends: #basicIdentityHash.
	self assert: [ :a :b | a + b ] on: (1 bitShift: 70) and: 1 sends: #+
]

{ #category : 'tests' }
ShortCutTest >> testRemoveAFloatOperator [

	self assert: [ :x | x * 2.0 ] on: 1.5 answers: #inherited after: [
		self in: Float replace: #* by: '* y ^ #inherited'.
		self keep: #* of: SmallFloat64.
		SmallFloat64 removeSelector: #* ]
]

{ #category : 'tests' }
ShortCutTest >> testGiveAnOperatorAnotherPrimitive [

	self assert: [ :x | x + 2.0 ] on: 1.5 answers: 3.0 after: [
		self keep: #+ of: SmallFloat64.
		self in: SmallFloat64 define: #+ as: SmallFloat64 >> #* ]
]

{ #category : 'tests' }
ShortCutTest >> testRewriteThePrimitiveOfAnOperator [

	| method |
	method := SmallFloat64 >> #+.
	self assert: [ :x | x + 2.0 ] on: 1.5 answers: -0.5 after: [
		| place old |
		place := method initialPC + 1.
		old := method at: place.
		restorations add: [ method at: place put: old ].
		method at: place put: old + 1 ]
]

{ #category : 'tests' }
ShortCutTest >> testPutAnObjectInPlaceOfAFloatOperator [

	self assert: [ :x | x * 2.0 ] on: 1.5 answers: #( #* #( 2.0 ) 1.5 ) after: [
		self keep: #* of: SmallFloat64.
		self in: SmallFloat64 define: #* as: ProbeEcho new ]
]

{ #category : 'tests' }
ShortCutTest >> testChangeTheSuperclassOfFloats [

	| change |
	change := [
		| between |
		between := self newSubclassOf: Float.
		self in: between define: #@ answering: #new.
		self in: between define: #adaptToInteger:andSend: answering: #new.
		restorations add: [ SmallFloat64 superclass: Float ].
		SmallFloat64 superclass: between ].
	self assert: [ :x | x @ 2 ] on: 1.5 answers: #new after: change.
	self assert: [ :x | 2 * x ] on: 1.5 answers: #new after: change
]

{ #category : 'tests' }
ShortCutTest >> testRedefineInsideTheLoopThatUsesIt [

	| turns sum |
	turns := self turns * 2.
	sum := 0.0.
	1 to: turns do: [ :turn |
		turn = turns ifTrue: [ self in: SmallFloat64 replace: #* by: '* y ^ 0.0' ].
		sum := sum + (0.5 * 2.0) + (2 * 0.5) ].
	self restore.
	self assert: sum equals: turns - 1 * 2
]

{ #category : 'tests - exceptions' }
ShortCutTest >> testIdentityAndClassAreNoSends [

	self assert: [ :a :b | a == b ] on: Object new and: nil skips: #==.
	self assert: [ :a :b | a class ] on: Object new and: nil skips: #class.
	self assert: [ :a :b | self run: #[ 64 65 120 92 ] arguments: { a. b } ] on: Object new and: nil skips: #~~
]

{ #category : 'tests - exceptions' }
ShortCutTest >> testSmallIntegerOperatorsAreNoSends [

	self floatOperators , #( #// #'\\' #bitAnd: #bitOr: #bitShift: ) do: [ :each |
		self assert: (self probeFor: each) on: 7771 and: 19 skips: each ]
]

{ #category : 'tests - exceptions' }
ShortCutTest >> testRareCasesOfSmallIntegerOperatorsAreNoSendsEither [

	#( #/ #// #'\\' ) do: [ :each | self assert: (self probeFor: each) on: 7771 and: -19 skips: each ].
	self assert: [ :a :b | a bitShift: b ] on: 7771 and: -70 skips: #bitShift:
]

{ #category : 'tests - exceptions' }
ShortCutTest >> testSmallIntegerOperatorsAreNoSendsWhereManyClassesCome [

	| add |
	add := [ :a :b | a + b ].
	1 to: 8 do: [ :each | add value: (self newSubclassOf: ProbeEcho) basicNew value: 1 ].
	self heat: [ add value: ProbeEcho new value: 1 ].
	self in: SmallInteger wrap: #+.
	Calls := 0.
	Subject := 7771.
	1 to: self turns do: [ :each |
		add value: 7771 value: 1.
		add value: 7771 value: SmallInteger maxVal ].
	self assert: Calls equals: self turns
]

{ #category : 'tests - exceptions' }
ShortCutTest >> testWhatSmallIntegersCannotAnswerIsSent [

	self assert: [ :a :b | a + b ] on: 7771 and: SmallInteger maxVal sends: #+.
	self assert: [ :a :b | a bitShift: b ] on: 7771 and: 58 sends: #bitShift:
]

{ #category : 'tests - exceptions' }
ShortCutTest >> testValuePassesAnObjectThatIsNoMethod [
	"Pharo's tests of its compiler expect this."

	| block |
	block := [ :each | each + 1 ].
	block class == FullBlockClosure ifFalse: [ ^ self assert: (block value: 1) equals: 2 ].
	self assert: [ :x | { x value: 1. x perform: #value: with: 1 } ] on: block answers: { 2. { #value:. #( 1 ). block } } after: [
		self keep: #value: of: FullBlockClosure.
		self in: FullBlockClosure define: #value: as: ProbeEcho new ]
]
