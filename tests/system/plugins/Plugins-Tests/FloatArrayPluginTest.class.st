Class {
	#name : 'FloatArrayPluginTest',
	#superclass : 'PluginTest',
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
FloatArrayPluginTest >> module [
	^ 'FloatArrayPlugin'
]

{ #category : 'calling' }
FloatArrayPluginTest >> floats: numbers [
	| words |
	words := WordArray new: numbers size.
	numbers withIndexDo: [ :each :i | self call: 'AtPut' on: words with: { i. each } ].
	^ words
]

{ #category : 'tests' }
FloatArrayPluginTest >> testElementsAreSingles [
	| floats |
	floats := self floats: #( 1.5 2 0.1 ).
	self assert: floats first equals: 16r3FC00000.
	self assert: (self call: 'At' on: floats with: #( 3 )) equals: (13421773.0 timesTwoPower: -27).
	self assertFails: (self call: 'At' on: floats with: #( 4 ))
]

{ #category : 'tests' }
FloatArrayPluginTest >> testArithmeticChangesTheReceiver [
	#( ('Add' (8 5)) ('Sub' (4 1)) ('Mul' (12 6)) ('Div' (3 1.5)) ) do: [ :each |
		self assert: (self call: each first , 'Scalar' on: (self floats: #( 6 3 )) with: #( 2.0 )) equals: (self floats: each last).
		self assert: (self call: each first , 'FloatArray' on: (self floats: #( 6 3 )) with: { self floats: #( 2 2 ) }) equals: (self floats: each last) ].
	self assertFails: (self call: 'DivFloatArray' on: (self floats: #( 6 3 )) with: { self floats: #( 2 0 ) })
]

{ #category : 'tests' }
FloatArrayPluginTest >> testSummaries [
	| floats |
	floats := self floats: #( 1 2 0 ).
	self assert: (self call: 'Sum' on: floats with: #( )) equals: 3.0.
	self assert: (self call: 'DotProduct' on: floats with: { floats }) equals: 5.0.
	self assert: (self call: 'HashArray' on: floats with: #( )) equals: 16r1F800000.
	self assert: (self call: 'Equal' on: floats with: { self floats: { 1. 2. 0.0 negated } }).
	self deny: (self call: 'Equal' on: floats with: { self floats: #( 1 2 ) })
]
