"
Malformed methods must give a Smalltalk error, never a crash.
"
Class {
	#name : 'MalformedCodeTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'asserting' }
MalformedCodeTest >> assertRefused: bytes [

	self assertRefused: bytes literals: #( 7 )
]

{ #category : 'asserting' }
MalformedCodeTest >> assertRefused: aBlock orAnswers: expected [

	self atMost: 30.
	self assert: (aBlock on: Error do: [ :error | expected ]) equals: expected
]

{ #category : 'asserting' }
MalformedCodeTest >> assertRefused: bytes literals: literals [

	self atMost: 30.
	self should: [ self run: bytes on: ProbeFixed new literals: literals arguments: #( ) ] raise: Error
]

{ #category : 'running' }
MalformedCodeTest >> escapeFrom: bytes [

	self run: bytes arguments: { [ ^ #escaped ] }
]

{ #category : 'tests' }
MalformedCodeTest >> testUnassignedBytecodes [

	#( #[ 84 88 ] #[ 218 88 ] #[ 230 0 88 ] #[ 246 0 88 ] #[ 254 0 0 88 ] #[ 255 0 0 88 ] ) do: [ :each | self assertRefused: each ]
]

{ #category : 'tests' }
MalformedCodeTest >> testRunningOffTheEnd [

	self assertRefused: #[ 95 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testTrailerAfterASendThatDoesNotReturn [
	"Pharo 11's Reflectivity makes such methods. A trailer is a source pointer, so any bytes."

	#( #[ 216 216 ] #[ 229 100 ] #[ 183 ] #[ 225 255 237 250 ] ) do: [ :trailer |
		| bytes |
		bytes := self cached: trailer is: [ #[ 64 121 ] , trailer ].
		self assert: (self escapeFrom: bytes) equals: #escaped ]
]

{ #category : 'tests' }
MalformedCodeTest >> testFaultOnAPathThatIsNotTaken [

	| bytes |
	bytes := #[ 64 184 216 81 92 ].
	self assert: (self run: bytes arguments: #( true )) equals: 1.
	self should: [ self run: bytes arguments: #( false ) ] raise: Error
]

{ #category : 'tests' }
MalformedCodeTest >> testLiteralOutOfRange [

	self assertRefused: #[ 63 92 ].
	self assertRefused: #[ 224 255 228 255 92 ].
	self assertRefused: #[ 76 143 92 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testTemporaryOutOfRange [

	self assertRefused: #[ 229 200 92 ].
	self assertRefused: #[ 81 242 200 88 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testReceiverVariableOutOfRange [

	self assertRefused: #[ 15 92 ].
	self assertRefused: #[ 81 224 200 240 0 88 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testVariableOfAReceiverThatHasNone [

	self atMost: 30.
	{ 3. 'some bytes that are no pointers' copy. Object new } do: [ :each |
		self should: [ self run: #[ 1 92 ] on: each ] raise: Error.
		self should: [ self run: #[ 76 201 88 ] on: each ] raise: Error ]
]

{ #category : 'tests' }
MalformedCodeTest >> testCyclicSuperclassChain [

	| class object |
	self atMost: 3.
	class := self newSubclassOf: ProbeEcho.
	object := class basicNew.
	self in: class define: #doesNotUnderstand: as: ProbeEcho >> #doesNotUnderstand:.
	class basicSuperclass: (self newSubclassOf: class).
	[ self assert: object perhaps selector equals: #perhaps ] ensure: [ class basicSuperclass: Object ]
]

{ #category : 'tests' }
MalformedCodeTest >> testHotAccessorMeetsAShorterReceiver [

	| method |
	method := self assembler method: #[ 15 92 ].
	self heat: [ ProbeMany new withArgs: #( ) executeMethod: method ].
	self should: [ ProbeFixed new withArgs: #( ) executeMethod: method ] raise: Error
]

{ #category : 'tests' }
MalformedCodeTest >> testQuickAccessorOutOfRange [

	self assertFailed: (self primitive: 300 on: ProbeFixed new).
	self assertFailed: (self primitive: 264 on: 3)
]

{ #category : 'tests' }
MalformedCodeTest >> testLiteralVariableThatIsNoBinding [

	self assertRefused: #[ 16 92 ].
	self assertRefused: #[ 81 241 0 88 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testStackUnderflow [

	self assertRefused: (self cached: #bytes is: [ (Array new: 40 withAll: 216) , #( 88 ) ])
]

{ #category : 'tests' }
MalformedCodeTest >> testLoopThatGrowsTheStack [

	self assertRefused: #[ 76 225 255 237 251 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testMoreOperandsThanAContextHolds [

	| bytes |
	bytes := self cached: #bytes is: [ (Array new: 100 withAll: 81) , #( 82 128 216 ) , (Array new: 99 withAll: 96) , #( 92 ) ].
	self assertRefused: [ self run: bytes literals: #( #copyStack ) ] orAnswers: 100
]

{ #category : 'tests' }
MalformedCodeTest >> testJumpOutOfTheMethod [

	self assertRefused: #[ 225 100 237 0 88 ].
	self assertRefused: #[ 225 255 237 0 88 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testVectorThatIsNoArray [

	self assertRefused: #[ 81 208 251 0 0 92 ].
	self assertRefused: #[ 231 1 208 81 253 9 0 88 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testRefusedStoreLeavesItsValueOnTheStack [

	| context |
	self atMost: 30.
	[ self run: #[ 231 1 208 232 77 253 9 0 88 ] on: ProbeFixed new literals: #( 7 ) arguments: #( ) ]
		on: Error
		do: [ :error |
			context := thisContext.
			[ context receiver class == ProbeFixed ] whileFalse: [ context := context sender ].
			self assert: (context at: context size) equals: 77 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testClosureOfSomethingThatIsNoBlock [

	self assertRefused: #[ 249 0 0 121 92 ]
]

{ #category : 'tests' }
MalformedCodeTest >> testDirectedSuperSendToSomethingThatIsNoClass [

	self assertRefused: #[ 76 81 225 64 235 0 92 ] literals: #( #yourself )
]

{ #category : 'tests' }
MalformedCodeTest >> testDirectedSuperSendWhoseClassChanges [

	| bytes |
	bytes := #[ 76 64 225 64 235 0 92 ].
	self assert: (self run: bytes on: ProbeGrandchild new literals: #( #role ) arguments: { ProbeChild }) equals: #parent.
	self assert: (self run: bytes on: ProbeGrandchild new literals: #( #role ) arguments: { ProbeGrandchild }) equals: #child
]

{ #category : 'tests' }
MalformedCodeTest >> testSuperSendWithoutAClass [

	self atMost: 30.
	self
		should: [ Object new withArgs: #( ) executeMethod: (self assembler literals: #( #yourself ); methodClass: 3; method: #[ 76 235 0 92 ]) ]
		raise: Error
]

{ #category : 'tests' }
MalformedCodeTest >> testSelectorThatIsNoSymbol [

	self assert: (self run: #[ 76 128 92 ] on: ProbeEcho new literals: #( 7 ) arguments: #( )) selector equals: 7
]

{ #category : 'tests' }
MalformedCodeTest >> testMoreTemporariesThanTheFrameHolds [

	| method |
	method := self assembler useSmallFrame; temporaries: 63; literals: #( #copyStack ); method: #[ 81 242 62 82 128 216 229 62 92 ].
	self assertRefused: [ nil withArgs: #( ) executeMethod: method ] orAnswers: 1
]

{ #category : 'tests' }
MalformedCodeTest >> testMethodWithTheWrongArgumentCount [

	| class |
	self atMost: 30.
	class := self newSubclassOf: Object.
	self in: class define: #role as: (self assembler arguments: 9; method: #[ 72 92 ]).
	self should: [ class basicNew role ] raise: Error
]

{ #category : 'tests' }
MalformedCodeTest >> testBytesDamagedAfterTheMethodIsHot [

	| method |
	method := self assembler method: #[ 81 92 ].
	self heat: [ nil withArgs: #( ) executeMethod: method ].
	method at: method initialPC put: 63.
	self should: [ nil withArgs: #( ) executeMethod: method ] raise: Error
]
