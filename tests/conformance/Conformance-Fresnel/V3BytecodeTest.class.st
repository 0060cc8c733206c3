"
Each instruction of the V3PlusClosures set, assembled from bytes, but for closure creation: that
needs the old class of closures, and is covered by running the whole suite in an image built with
this set.
"
Class {
	#name : 'V3BytecodeTest',
	#superclass : 'ConformanceTest',
	#category : 'Conformance-Fresnel',
	#package : 'Conformance-Fresnel'
}

{ #category : 'bytecodes' }
V3BytecodeTest >> assembler [

	^ super assembler useV3; yourself
]

{ #category : 'fixtures' }
V3BytecodeTest >> numbers: count [

	^ self cached: count is: [ (1 to: count) collect: [ :each | 999 + each ] ]
]

{ #category : 'fixtures' }
V3BytecodeTest >> bindings: count [

	^ self cached: count negated is: [ (1 to: count) collect: [ :each | #key -> (1999 + each) ] ]
]

{ #category : 'tests' }
V3BytecodeTest >> testPushReceiverVariable [

	self
		assert: (self run: #[ 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 128 16 132 64 17 138 146 124 ] on: ProbeMany numbered)
		equals: #( 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 )
]

{ #category : 'tests' }
V3BytecodeTest >> testPushTemporary [

	self
		assert: (self run: #[ 16 17 23 24 30 31 128 78 128 83 138 136 124 ] arguments: #( 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ))
		equals: #( 1 2 8 9 15 nil 15 nil )
]

{ #category : 'tests' }
V3BytecodeTest >> testPushLiteral [

	self
		assert: (self run: #[ 32 47 48 63 128 191 132 96 200 138 134 124 ] literals: (self numbers: 201))
		equals: #( 1000 1015 1016 1031 1063 1200 )
]

{ #category : 'tests' }
V3BytecodeTest >> testPushLiteralVariable [

	self
		assert: (self run: #[ 64 79 80 95 128 255 132 128 200 138 134 124 ] literals: (self bindings: 201))
		equals: #( 2000 2015 2016 2031 2063 2200 )
]

{ #category : 'tests' }
V3BytecodeTest >> testPushConstants [

	self
		assert: (self run: #[ 112 113 114 115 116 117 118 119 138 136 124 ] on: #receiver)
		equals: #( #receiver true false nil -1 0 1 2 )
]

{ #category : 'tests' }
V3BytecodeTest >> testReturns [

	self assert: (self run: #[ 120 ] on: 7) equals: 7.
	self assert: (self run: #[ 121 ]) equals: true.
	self assert: (self run: #[ 122 ]) equals: false.
	self assert: (self run: #[ 123 ] on: 7) equals: nil.
	self assert: (self run: #[ 117 119 124 ]) equals: 2
]

{ #category : 'tests' }
V3BytecodeTest >> testStoreIntoReceiverVariable [

	self
		assert: (self run: #[ 116 96 117 103 118 130 8 119 129 9 113 132 160 16 114 132 192 17 0 7 8 9 128 16 128 17 138 136 124 ] on: ProbeMany numbered)
		equals: #( 2 true -1 0 1 2 true false )
]

{ #category : 'tests' }
V3BytecodeTest >> testStoreIntoTemporary [

	self
		assert: (self run: #[ 116 104 117 111 118 130 83 119 129 72 16 23 128 83 24 138 133 124 ])
		equals: #( 2 -1 0 1 2 )
]

{ #category : 'tests' }
V3BytecodeTest >> testStoreIntoLiteralVariable [

	self
		assert: (self run: #[ 116 130 192 117 129 193 118 132 224 70 64 65 132 128 70 138 133 124 ] literals: (self bindings: 71))
		equals: #( 0 1 -1 0 1 )
]

{ #category : 'tests' }
V3BytecodeTest >> testDuplicateAndPop [

	self assert: (self run: #[ 118 136 117 135 138 130 124 ]) equals: #( 1 1 )
]

{ #category : 'tests' }
V3BytecodeTest >> testPushThisContext [

	self assert: (self run: #[ 137 124 ] on: #receiver) receiver equals: #receiver
]

{ #category : 'tests' }
V3BytecodeTest >> testTemporaryVector [

	self
		assert: (self run: #[ 138 3 105 118 142 0 1 113 141 2 1 140 0 1 140 1 1 17 138 132 124 ])
		equals: #( true 1 nil #( 1 nil true ) )
]

{ #category : 'tests' }
V3BytecodeTest >> testSendLiteralSelector [

	self
		assert: (self run: #[ 112 208 112 118 225 112 118 117 242 138 131 124 ] on: 5 literals: #( #negated #min: #between:and: ) arguments: #( ))
		equals: #( -5 1 false )
]

{ #category : 'tests' }
V3BytecodeTest >> testExtendedSends [

	| messages |
	messages := self
		run: #[ 112 117 118 119 131 127 112 119 134 96 112 118 119 132 2 32 138 131 124 ]
		on: ProbeEcho new
		literals: (self cached: #literals is: [ (self numbers: 31) , #( #near #far ) ])
		arguments: #( ).
	self assert: (messages collect: [ :each | each selector ]) equals: #( #near #far #far ).
	self assert: (messages collect: [ :each | each arguments ]) equals: #( #( 0 1 2 ) #( 2 ) #( 1 2 ) )
]

{ #category : 'tests' }
V3BytecodeTest >> testSuperSends [

	| method |
	method := self cached: #method is: [
		self assembler literals: #( #role ); methodClass: ProbeChild; method: #[ 112 133 0 112 132 32 0 138 130 124 ] ].
	self assert: (ProbeGrandchild new withArgs: #( ) executeMethod: method) equals: #( #parent #parent )
]

{ #category : 'tests' }
V3BytecodeTest >> testArithmeticSelectors [

	self
		assert: (self run: #[ 16 17 176 16 17 177 16 17 178 16 17 179 16 17 180 16 17 181 16 17 182 16 17 183 16 17 184 16 17 185 16 17 186 16 17 187 16 17 188 16 17 189 16 17 190 16 17 191 138 144 124 ] arguments: #( 12 3 ))
		equals: { 15. 9. false. true. false. true. false. true. 36. 4. 0. 12 @ 3. 96. 4. 0. 15 }
]

{ #category : 'tests' }
V3BytecodeTest >> testCommonSelectors [

	self
		assert: (self run: #[ 112 118 192 112 118 117 193 112 194 112 195 112 118 196 112 197 112 112 198 112 199 112 201 112 118 202 112 118 203 112 204 112 118 205 112 206 112 207 138 143 124 ] on: ProbeEcho new)
		equals: #( #( #at: 1 ) #( #at:put: 1 0 ) #size #next #( #nextPut: 1 ) #atEnd true ) , { ProbeEcho } , #( #value #( #value: 1 ) #( #do: 1 ) #new #( #new: 1 ) #x #y )
]

{ #category : 'tests' }
V3BytecodeTest >> testShortJumps [

	| bytes |
	bytes := #[ 144 122 16 152 123 16 159 122 122 122 122 122 122 122 122 121 ].
	self assert: (self run: bytes arguments: #( false )) equals: true.
	self assert: (self run: bytes arguments: #( true )) equals: nil
]

{ #category : 'tests' }
V3BytecodeTest >> testLongJumps [

	| bytes |
	bytes := self cached: #bytes is: [ #( 16 169 4 ) , (Array new: 260 withAll: 122) , #( 16 172 2 164 1 123 121 ) ].
	self assert: (self run: bytes arguments: #( true )) equals: true.
	self assert: (self run: bytes arguments: #( false )) equals: false
]

{ #category : 'tests' }
V3BytecodeTest >> testBackwardJump [

	self
		assert: (self run: #[ 16 105 117 106 17 117 179 172 10 18 17 176 106 17 118 177 105 163 241 18 124 ] arguments: #( 10 ))
		equals: 55
]

{ #category : 'tests' }
V3BytecodeTest >> testPrimitiveStoresItsErrorCode [

	| method |
	method := self cached: #method is: [
		self assembler arguments: 1; temporaries: 2; bePrimitive; method: #[ 139 60 0 129 65 17 124 ] ].
	self assert: (#( 7 ) withArgs: #( 1 ) executeMethod: method) equals: 7.
	self assert: (#( 7 ) withArgs: #( 2 ) executeMethod: method) equals: #'bad index'
]
