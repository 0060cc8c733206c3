"
Calls the functions of sample.c.
"
Class {
	#name : 'ForeignTestCase',
	#superclass : 'TestCase',
	#instVars : [
		'worker',
		'callbacks'
	],
	#category : 'FFI-Tests',
	#package : 'FFI-Tests'
}

{ #category : 'testing' }
ForeignTestCase class >> isAbstract [
	^ self == ForeignTestCase
]

{ #category : 'running' }
ForeignTestCase >> setUp [
	worker := ForeignWorker new.
	callbacks := OrderedCollection new
]

{ #category : 'running' }
ForeignTestCase >> tearDown [
	worker release.
	callbacks do: [ :each | each release ]
]

{ #category : 'support' }
ForeignTestCase >> function: name takes: parameters answers: result [
	^ ForeignFunction named: name in: 'sample' takes: parameters answers: result
]

{ #category : 'support' }
ForeignTestCase >> system: name takes: parameters answers: result [
	^ ForeignFunction named: name in: nil takes: parameters answers: result
]

{ #category : 'support' }
ForeignTestCase >> callbackTaking: parameters answers: result do: aBlock [
	^ callbacks add: (ForeignCallback takes: parameters answers: result do: aBlock)
]

{ #category : 'support' }
ForeignTestCase >> assert: aFunction with: arguments answers: expected [
	self assert: (aFunction call: arguments) equals: expected.
	self assert: (aFunction call: arguments on: worker) equals: expected
]

{ #category : 'support' }
ForeignTestCase >> nested [
	^ #( uint8 ( double uint64 ) ( int8 int32 ) ( float float float ) )
]

{ #category : 'support' }
ForeignTestCase >> samplesDo: aBlock [
	"Gives it each type's name in sample.c, its description, and values that include its extremes."
	#( 8 16 32 64 ) do: [ :bits | | signed unsigned |
		signed := 'int' , bits printString.
		unsigned := 'u' , signed.
		aBlock value: signed value: signed asSymbol value: { (1 << (bits - 1)) negated. -1. 0. (1 << (bits - 1)) - 1 }.
		aBlock value: unsigned value: unsigned asSymbol value: { 0. (1 << bits) - 1 } ].
	aBlock value: 'float' value: #float value: { -1.5. Float infinity }.
	aBlock value: 'double' value: #double value: { 0.1. -1.0e300 }.
	aBlock value: 'pointer' value: #pointer value: { ExternalAddress new. ExternalAddress fromInteger: (1 << 64) - 8 }.
	aBlock value: 'pair' value: #( int8 int32 ) value: #( ( -3 -70000 ) ).
	aBlock value: 'triple' value: #( float float float ) value: #( ( 1.5 2.5 -3.5 ) ).
	aBlock value: 'mixed' value: #( double uint64 ) value: #( ( 0.1 16rFFFFFFFFFFFFFFFF ) ).
	aBlock value: 'nested' value: self nested value: #( ( 1 ( 0.1 2 ) ( -3 4 ) ( 5.0 6.0 7.0 ) ) )
]
