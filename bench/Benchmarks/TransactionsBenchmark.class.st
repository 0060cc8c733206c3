"
Transfers between accounts that fail and roll back: handlers, resumption and unwinding.
"
Class {
	#name : 'TransactionsBenchmark',
	#superclass : 'Benchmark',
	#instVars : [
		'balances',
		'commits',
		'attempts'
	],
	#category : 'Benchmarks',
	#package : 'Benchmarks'
}

{ #category : 'running' }
TransactionsBenchmark >> standardCase [

	^ #( 50000 46883256 )
]

{ #category : 'running' }
TransactionsBenchmark >> smallCase [

	^ #( 3000 933984226 )
]

{ #category : 'running' }
TransactionsBenchmark >> run: size [

	balances := Array new: 16 withAll: 100.
	commits := attempts := 0.
	size timesRepeat: [
		[ [ self transfer: (self below: 120) from: (self below: 16) + 1 to: (self below: 16) + 1 ]
			on: Warning do: [ :warning | warning resume: 100 ] ]
			on: Error do: [ :error | error return: nil ] ].
	^ balances inject: commits + attempts into: [ :sum :each | self mix: each into: sum ]
]

{ #category : 'running' }
TransactionsBenchmark >> transfer: wanted from: payer to: payee [

	| amount |
	amount := wanted > 100 ifTrue: [ Warning signal: 'over the limit' ] ifFalse: [ wanted ].
	[
	self add: amount to: payee.
	[ self add: amount negated to: payer ] ifCurtailed: [ self add: amount negated to: payee ].
	commits := commits + 1 ] ensure: [ attempts := attempts + 1 ]
]

{ #category : 'running' }
TransactionsBenchmark >> add: amount to: account [

	(balances at: account) + amount < 0 ifTrue: [ Error signal: 'overdrawn' ].
	balances at: account put: (balances at: account) + amount
]
