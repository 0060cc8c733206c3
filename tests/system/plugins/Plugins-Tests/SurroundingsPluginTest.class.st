"
The script that runs me sets the time zone and the language.
"
Class {
	#name : 'SurroundingsPluginTest',
	#superclass : 'PluginTest',
	#instVars : [
		'module'
	],
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
SurroundingsPluginTest >> module [
	^ module
]

{ #category : 'tests' }
SurroundingsPluginTest >> testLocaleFollowsTheEnvironment [
	module := 'LocalePlugin'.
	self
		assert: (#( 'Language' 'Country' 'MeasurementMetric' 'TimezoneOffset' 'DaylightSavings' 'VMOffsetToUTC' ) collect: [ :each | self call: each ])
		equals: #( 'fr' 'CA' true 120 false 0 ).
	self assert: (#( '.' ',' ) includes: (self call: 'DecimalSymbol')).
	#( 'CurrencySymbol' 'DigitGroupingSymbol' 'ShortDateFormat' 'TimeFormat' ) do: [ :each | self assert: (self call: each) isString ]
]

{ #category : 'tests' }
SurroundingsPluginTest >> testUuidsAreRandomOfVersionFour [
	| uuids |
	module := 'UUIDPlugin'.
	uuids := (1 to: 20) collect: [ :each | self call: 'MakeUUID' on: (ByteArray new: 16) with: #( ) ].
	self assert: uuids asSet size equals: 20.
	self assert: (uuids allSatisfy: [ :each | (each at: 7) >> 4 = 4 and: [ (each at: 9) >> 6 = 2 ] ])
]

{ #category : 'tests' }
SurroundingsPluginTest >> testTheVmDescribesItself [
	module := ''.
	self assert: (self call: 'ImageFormatVersion') equals: 68021.
	self assert: (self call: 'Getenv' with: #( 'TZ' )) equals: 'XXX-2'.
	self assert: (self call: 'Getenv' with: #( 'FRESNEL_NO_SUCH_VARIABLE' )) isNil.
	self assert: (self call: 'UtcWithOffset') last equals: 7200.
	self assert: ((self call: 'InterpreterSourceVersion') includesSubstring: 'Date: ').
	self assert: ((self call: 'GetCurrentWorkingDirectory') endsWith: '/work')
]

{ #category : 'tests' }
SurroundingsPluginTest >> testParametersCountAndKeepSettings [
	| vm collections |
	vm := Smalltalk vm.
	collections := vm parameterAt: 7.
	Smalltalk garbageCollect.
	self assert: (vm parameterAt: 7) > collections.
	#( (6 77) (23 5) (24 1000) (25 2000) (26 3) (43 40) (45 4096) (47 2048) (48 4) (55 0.5) (79 120) (86 true) ) do: [ :each |
		| old |
		old := vm parameterAt: each first put: each last.
		self assert: (vm parameterAt: each first put: old) equals: each last ].
	#( (7 1) (43 65536) (6 -1) (6 nil) (87 0) ) do: [ :each |
		self should: [ vm parameterAt: each first put: each last ] raise: PrimitiveFailed ]
]

{ #category : 'tests' }
SurroundingsPluginTest >> testAProfilerIsToldWhichProcessWasRunning [
	| signal busy |
	module := ''.
	signal := Semaphore new.
	self assertFails: (self call: 'ProfileSemaphore' with: #( 3 )); assertFails: (self call: 'ProfileStart' with: #( -1 )).
	self call: 'ProfileSemaphore' with: { signal }.
	self assert: (self call: 'ProfileSample') isNil.
	Smalltalk garbageCollect.
	busy := [ self call: 'ProfileStart' with: #( 100000 ). [  ] repeat ] forkAt: Processor activePriority - 1.
	signal wait.
	self assert: (self call: 'ProfileSample') == busy.
	busy terminate.
	self assert: (self call: 'ProfileSample') isNil; assert: (self call: 'ProfilePrimitive') isNil.
	self call: 'ProfileSemaphore' with: #( nil )
]
