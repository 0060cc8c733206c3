"
Each instruction of the Sista V1 set, assembled from bytes.
"
Class {
	#name : 'SistaBytecodeTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Execution',
	#package : 'Conformance-Execution'
}

{ #category : 'fixtures' }
SistaBytecodeTest >> numbers: count [
	"Literal n, counted from 0, is 1000 + n."

	^ self cached: count is: [ (1 to: count) collect: [ :each | 999 + each ] ]
]

{ #category : 'fixtures' }
SistaBytecodeTest >> bindings: count [

	^ self cached: count negated is: [ (1 to: count) collect: [ :each | #key -> (1999 + each) ] ]
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushReceiverVariable [

	self
		assert: (self run: #[ 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 226 17 231 145 92 ] on: ProbeMany numbered)
		equals: #( 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 117 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushLiteralVariable [

	self
		assert: (self run: #[ 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 227 200 224 1 227 3 231 146 92 ] literals: (self bindings: 260))
		equals: #( 2000 2001 2002 2003 2004 2005 2006 2007 2008 2009 2010 2011 2012 2013 2014 2015 2200 2259 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushLiteral [

	self
		assert: (self run: #[ 32 33 47 48 62 63 228 255 224 1 228 2 231 136 92 ] literals: (self numbers: 260))
		equals: #( 1000 1001 1015 1016 1030 1031 1255 1258 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushTemporary [

	self
		assert: (self run: #[ 64 65 66 67 68 69 70 71 72 73 74 75 229 14 229 19 231 142 92 ] arguments: #( 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ))
		equals: #( 1 2 3 4 5 6 7 8 9 10 11 12 15 nil )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushConstants [

	self assert: (self run: #[ 76 77 78 79 80 81 231 134 92 ] on: #receiver) equals: #( #receiver true false nil 0 1 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushThisContext [

	self assert: (self run: #[ 82 92 ] on: #receiver) receiver equals: #receiver
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushThisProcess [

	self assert: (self run: #[ 225 1 82 92 ]) identicalTo: Processor activeProcess
]

{ #category : 'tests' }
SistaBytecodeTest >> testDuplicateAndPop [

	self assert: (self run: #[ 81 83 80 216 231 130 92 ]) equals: #( 1 1 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testReturns [

	self assert: (self run: #[ 80 88 ] on: 7) equals: 7.
	self assert: (self run: #[ 89 ]) equals: true.
	self assert: (self run: #[ 90 ]) equals: false.
	self assert: (self run: #[ 91 ] on: 7) equals: nil.
	self assert: (self run: #[ 80 81 92 ]) equals: 1
]

{ #category : 'tests' }
SistaBytecodeTest >> testNoOperation [

	self assert: (self run: #[ 95 81 95 95 92 ]) equals: 1
]

{ #category : 'tests' }
SistaBytecodeTest >> testArithmeticSelectorsOnIntegers [

	self
		assert: (self run: #[ 64 65 96 64 65 97 64 65 98 64 65 99 64 65 100 64 65 101 64 65 102 64 65 103 64 65 104 64 65 105 64 65 106 64 65 107 64 65 108 64 65 109 64 65 110 64 65 111 231 144 92 ] arguments: #( 12 3 ))
		equals: { 15. 9. false. true. false. true. false. true. 36. 4. 0. 12 @ 3. 96. 4. 0. 15 }
]

{ #category : 'tests' }
SistaBytecodeTest >> testArithmeticSelectorsAreSentToOtherObjects [

	| answers |
	answers := self run: #[ 64 65 96 64 65 97 64 65 98 64 65 99 64 65 100 64 65 101 64 65 102 64 65 103 64 65 104 64 65 105 64 65 106 64 65 107 64 65 108 64 65 109 64 65 110 64 65 111 231 144 92 ] arguments: { ProbeEcho new. 3 }.
	self
		assert: (answers collect: [ :each | each first ])
		equals: #( #+ #- #< #> #<= #>= #= #~= #* #/ #\\ #@ #bitShift: #// #bitAnd: #bitOr: )
]

{ #category : 'tests' }
SistaBytecodeTest >> testCommonSelectorsAreSentToOtherObjects [

	self
		assert: (self run: #[ 76 81 112 76 81 80 113 76 114 76 115 76 81 116 76 117 76 121 76 81 122 76 81 123 76 124 76 81 125 76 126 76 127 231 141 92 ] on: ProbeEcho new)
		equals: #( #( #at: 1 ) #( #at:put: 1 0 ) #size #next #( #nextPut: 1 ) #atEnd #value #( #value: 1 ) #( #do: 1 ) #new #( #new: 1 ) #x #y )
]

{ #category : 'tests' }
SistaBytecodeTest >> testIdentityAndClassAreNeverLookedUp [

	| liar |
	liar := self cached: #liar is: [
		| class |
		class := self newSubclassOf: Object.
		#( #== #class #~~ ) do: [ :each | self in: class define: each answering: #lie ].
		{ class basicNew. class } ].
	self
		assert: (self run: #[ 76 76 118 76 76 120 76 119 231 131 92 ] on: liar first)
		equals: { true. false. liar last }
]

{ #category : 'tests' }
SistaBytecodeTest >> testSendLiteralSelector [

	self
		assert: (self run: #[ 76 128 76 81 145 76 81 80 162 231 131 92 ] on: 5 literals: #( #negated #min: #between:and: ) arguments: #( ))
		equals: #( -5 1 false )
]

{ #category : 'tests' }
SistaBytecodeTest >> testSendLastShortSelector [

	| answers |
	answers := self
		run: #[ 76 143 76 81 159 76 81 80 175 231 131 92 ]
		on: ProbeEcho new
		literals: #( 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 #sixteenth )
		arguments: #( ).
	self assert: (answers collect: [ :each | each arguments ]) equals: #( #( ) #( 1 ) #( 1 0 ) ).
	self assert: answers first selector equals: #sixteenth
]

{ #category : 'tests' }
SistaBytecodeTest >> testExtendedSend [

	| message |
	message := self
		run: #[ 76 80 81 80 81 80 81 80 81 77 224 1 225 1 234 9 92 ]
		on: ProbeEcho new
		literals: (self cached: #literals is: [ (self numbers: 33) copyWith: #far ])
		arguments: #( ).
	self assert: message selector equals: #far.
	self assert: message arguments equals: #( 0 1 0 1 0 1 0 1 true )
]

{ #category : 'tests' }
SistaBytecodeTest >> testSuperSend [

	| method |
	method := self cached: #method is: [
		self assembler literals: #( #role ); methodClass: ProbeChild; method: #[ 76 235 0 92 ] ].
	self assert: (ProbeGrandchild new withArgs: #( ) executeMethod: method) equals: #parent
]

{ #category : 'tests' }
SistaBytecodeTest >> testDirectedSuperSendStartsAboveTheClassOnTheStack [

	self
		assert: (self run: #[ 76 17 225 64 235 0 92 ] on: ProbeGrandchild new literals: { #role. #class -> ProbeChild } arguments: #( ))
		equals: #parent
]

{ #category : 'tests' }
SistaBytecodeTest >> testShortJumps [

	self assert: (self run: #[ 176 90 183 90 90 90 90 90 90 90 90 89 ]) equals: true
]

{ #category : 'tests' }
SistaBytecodeTest >> testShortConditionalJumps [

	| ifTrue ifFalse |
	ifTrue := #[ 64 184 91 64 191 90 90 90 90 90 90 90 90 89 ].
	ifFalse := #[ 64 192 91 64 199 90 90 90 90 90 90 90 90 89 ].
	self assert: (self run: ifTrue arguments: #( true )) equals: true.
	self assert: (self run: ifTrue arguments: #( false )) equals: nil.
	self assert: (self run: ifFalse arguments: #( false )) equals: true.
	self assert: (self run: ifFalse arguments: #( true )) equals: nil
]

{ #category : 'tests' }
SistaBytecodeTest >> testLongJumps [

	| bytes |
	bytes := self cached: #bytes is: [ #( 64 225 1 238 4 ) , (Array new: 259 withAll: 95) , #( 90 64 239 2 237 1 91 89 ) ].
	self assert: (self run: bytes arguments: #( true )) equals: true.
	self assert: (self run: bytes arguments: #( false )) equals: false
]

{ #category : 'tests' }
SistaBytecodeTest >> testBackwardJump [
	"| n sum | sum := 0. [ n > 0 ] whileTrue: [ sum := sum + n. n := n - 1 ]. ^ sum"

	self
		assert: (self run: #[ 64 209 80 210 65 80 99 239 12 66 65 96 210 65 81 97 209 225 255 237 239 66 92 ] arguments: #( 10 ))
		equals: 55
]

{ #category : 'tests' }
SistaBytecodeTest >> testLoopKeepsOperandsOnTheStack [
	"The counter lives only on the stack, above another operand."

	self
		assert: (self run: #[ 77 80 83 64 98 197 81 96 225 255 237 246 231 130 92 ] arguments: #( 20 ))
		equals: #( true 20 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testJumpIntoTheMiddleOfCompareAndBranch [

	| bytes |
	bytes := #[ 64 193 78 178 65 81 99 192 89 90 ].
	self assert: (self run: bytes arguments: #( true 5 )) equals: false.
	self assert: (self run: bytes arguments: #( false 5 )) equals: true.
	self assert: (self run: bytes arguments: #( false 0 )) equals: false
]

{ #category : 'tests' }
SistaBytecodeTest >> testJumpOnNonBooleanAsksTheObject [

	self assert: (self run: #[ 81 76 192 92 91 ] on: ProbeEcho new) equals: 1.
	self assert: (self run: #[ 81 76 184 91 92 ] on: ProbeEcho new) equals: 1
]

{ #category : 'tests' }
SistaBytecodeTest >> testPopIntoReceiverVariable [

	| probe |
	probe := ProbeMany numbered.
	self run: #[ 77 200 78 201 79 202 80 203 81 204 77 205 78 206 81 207 80 240 17 88 ] on: probe.
	self
		assert: (#( 1 2 3 4 5 6 7 8 9 18 ) collect: [ :each | probe instVarAt: each ])
		equals: #( true false nil 0 1 true false 1 108 0 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testStoreIntoReceiverVariable [

	self assert: (self run: #[ 81 243 16 226 16 231 130 92 ] on: ProbeMany numbered) equals: #( 1 1 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPopIntoTemporary [

	self
		assert: (self run: #[ 77 208 78 209 80 210 81 211 77 212 78 213 80 214 81 215 77 242 19 64 65 66 67 68 69 70 71 229 19 231 137 92 ])
		equals: #( true false 0 1 true false 0 1 true )
]

{ #category : 'tests' }
SistaBytecodeTest >> testStoreIntoTemporaryLeavesEarlierPushesAlone [

	self assert: (self run: #[ 80 208 64 81 245 0 64 231 131 92 ]) equals: #( 0 1 1 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testStoreIntoLiteralVariable [

	self
		assert: (self run: #[ 80 241 1 17 81 244 1 17 77 224 1 241 0 224 1 227 0 231 132 92 ] literals: (self bindings: 257))
		equals: #( 0 1 1 true )
]

{ #category : 'tests' }
SistaBytecodeTest >> testNewArray [

	self assert: (self run: #[ 231 0 231 128 231 3 231 131 92 ]) equals: #( #( ) #( ) #( nil nil nil ) ).
	self assert: (self run: #[ 231 127 92 ]) size equals: 127
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushInteger [

	self
		assert: (self run: #[ 232 0 232 255 225 1 232 0 225 255 232 255 225 128 232 0 225 127 232 255 225 1 225 2 232 3 231 135 92 ])
		equals: #( 0 255 256 -1 -32768 32767 66051 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testPushCharacter [

	self assert: (self run: #[ 233 97 225 3 233 187 231 130 92 ]) equals: { $a. Character value: 955 }
]

{ #category : 'tests' }
SistaBytecodeTest >> testTemporaryVector [

	self
		assert: (self run: #[ 231 3 209 81 253 0 1 77 252 2 1 251 0 1 251 1 1 65 231 132 92 ])
		equals: #( true 1 nil #( 1 nil true ) )
]

{ #category : 'tests' }
SistaBytecodeTest >> testClosureCopiesValues [

	| block closure |
	block := self cached: #block is: [
		self assembler arguments: 1; temporaries: 4; block: #[ 76 64 65 66 67 231 133 94 ] ].
	closure := self run: #[ 80 81 249 0 2 92 ] on: #receiver literals: { block } arguments: #( ).
	self assert: (closure value: 9) equals: #( #receiver 9 0 1 nil ).
	self assert: closure outerContext receiver equals: #receiver
]

{ #category : 'tests' }
SistaBytecodeTest >> testClosureWithoutOuterContext [

	| block closure |
	block := self cached: #block is: [ self assembler block: #[ 76 94 ] ].
	closure := self run: #[ 249 0 64 92 ] on: 7 literals: { block } arguments: #( ).
	self assert: closure outerContext equals: nil.
	self assert: closure value equals: 7
]

{ #category : 'tests' }
SistaBytecodeTest >> testClosureWithReceiverOnTheStack [

	| block |
	block := self cached: #block is: [ self assembler temporaries: 1; block: #[ 76 64 231 130 94 ] ].
	self assert: (self run: #[ 77 81 249 0 129 121 92 ] literals: { block }) equals: #( true 1 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testBlockReturnsNil [

	| block |
	block := self cached: #block is: [ self assembler block: #[ 81 93 ] ].
	self assert: (self run: #[ 249 0 0 121 231 129 92 ] literals: { block }) equals: #( nil )
]

{ #category : 'tests' }
SistaBytecodeTest >> testMethodReturnsInABlockLeaveTheHome [

	| cases |
	cases := self cached: #cases is: [
		#( #[ 88 ] #[ 89 ] #[ 90 ] #[ 91 ] #[ 81 92 ] ) collect: [ :each |
			self assembler literals: { self assembler block: each }; method: #[ 249 0 0 121 216 80 92 ] ] ].
	self assert: (cases collect: [ :each | 7 withArgs: #( ) executeMethod: each ]) equals: #( 7 true false nil 1 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testQuickPrimitives [

	| probe |
	probe := ProbeMany numbered.
	self assert: (self primitive: 256 on: probe) identicalTo: probe.
	self
		assert: (#( 257 258 259 260 261 262 263 264 281 ) collect: [ :each | self primitive: each on: probe ])
		equals: #( true false nil -1 0 1 2 100 117 )
]

{ #category : 'tests' }
SistaBytecodeTest >> testFullFrameOfOperands [

	| bytes |
	bytes := self cached: #bytes is: [ (Array new: 36 withAll: 64) , (Array new: 35 withAll: 96) , #( 92 ) ].
	self assert: (self run: bytes arguments: #( 3 )) equals: 108
]
