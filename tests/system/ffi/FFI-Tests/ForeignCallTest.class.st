Class {
	#name : 'ForeignCallTest',
	#superclass : 'ForeignTestCase',
	#category : 'FFI-Tests',
	#package : 'FFI-Tests'
}

{ #category : 'tests' }
ForeignCallTest >> testEveryTypeComesBack [
	self samplesDo: [ :name :type :values | | same |
		same := self function: 'same_' , name takes: { type } answers: type.
		values do: [ :each | self assert: same with: { each } answers: each ] ]
]

{ #category : 'tests' }
ForeignCallTest >> testArgumentsKeepTheirOrder [
	| six |
	six := #( int8 uint16 int32 int64 uint8 int16 ).
	self assert: (self function: 'six_digits' takes: six answers: #int64) with: #( 1 2 3 4 5 6 ) answers: 123456.
	self assert: (self function: 'twelve_digits' takes: six , #( double int32 float int8 int8 int64 ) answers: #int64)
		with: #( 1 2 3 4 5 6 7 8 9 1 2 3 ) answers: 123456789123
]

{ #category : 'tests' }
ForeignCallTest >> testLargeUnsignedArgumentIsExtendedAsCExpects [
	| isLargest |
	isLargest := self function: 'is_largest_uint32' takes: #( uint32 ) answers: #int32.
	self assert: isLargest with: #( 16rFFFFFFFF ) answers: 1.
	self assert: isLargest with: #( 16r7FFFFFFF ) answers: 0
]

{ #category : 'tests' }
ForeignCallTest >> testStructureIsLaidOutAsInC [
	self assert: (self function: 'size_of_nested' takes: #( ) answers: #uint64)
		with: #( ) answers: (ForeignType from: self nested) byteSize.
	self assert: (self function: 'sum_nested' takes: { self nested } answers: #double)
		with: #( ( 1 ( 0.5 2 ) ( -4 8 ) ( 16 32 64 ) ) ) answers: 119.5
]

{ #category : 'tests' }
ForeignCallTest >> testVariadicFunction [
	self assert: (self function: 'sum_variadic' takes: #( string #'...' int32 double int32 ) answers: #double)
		with: #( 'idi' 1 0.5 -4 ) answers: -2.5.
	self should: [ (self function: 'sum_variadic' takes: #( string #'...' float ) answers: #double) call: #( 'd' 1 ) ]
		raise: ForeignError
]

{ #category : 'tests' }
ForeignCallTest >> testStringsAreUtf8 [
	| text |
	text := 'a' , (String with: (Character value: 16r20AC)).
	self assert: (self system: 'strlen' takes: #( string ) answers: #uint64) with: { text } answers: 4.
	self assert: (self function: 'same_pointer' takes: #( string ) answers: #string) with: { text } answers: text
]

{ #category : 'tests' }
ForeignCallTest >> testFunctionWritesIntoAnObject [
	| bytes |
	bytes := ByteArray new: 4.
	(self system: 'memset' takes: #( pointer int32 uint64 ) answers: #pointer) call: { bytes. 7. 3 }.
	self assert: bytes equals: #[ 7 7 7 0 ]
]

{ #category : 'tests' }
ForeignCallTest >> testUnsuitableArgumentsAreRefused [
	#( ( int8 128 ) ( uint8 -1 ) ( uint32 16r100000000 ) ( int64 16r8000000000000000 ) ( int32 1.0 )
	   ( int32 nil ) ( double 'one' ) ( pointer 4096 ) ( pointer ( 1 ) ) ) do: [ :case | | same |
		same := self function: 'same_' , case first takes: { case first } answers: case first.
		self should: [ same call: { case last } ] raise: ForeignError.
		self should: [ same call: { case last } on: worker ] raise: ForeignError.
		self should: [ same call: #( ) ] raise: ForeignError ]
]

{ #category : 'tests' }
ForeignCallTest >> testImpossibleTypesAreRefused [
	#( ( void ) ( word ) ( ( ) ) ( ( int8 void ) ) ) do: [ :each |
		self should: [ (self function: 'same_int8' takes: each answers: #int8) call: #( ( ) ) ] raise: ForeignError ]
]

{ #category : 'tests' }
ForeignCallTest >> testStaleSignatureIsRefused [
	| same |
	same := self function: 'same_int8' takes: #( int8 ) answers: #int8.
	same call: #( 1 ).
	(same instVarNamed: 'signature') instVarNamed: 'handle' put: (ExternalAddress fromInteger: 4096).
	self should: [ same call: #( 1 ) ] raise: ForeignError
]

{ #category : 'tests' }
ForeignCallTest >> testMemory [
	| block |
	block := ExternalAddress allocate: 24.
	block integerAt: 1 put: -2 size: 2 signed: true; float64AtOffset: 8 put: 0.1; pointerAtOffset: 16 put: block.
	self assert: (block readBytes: 4) equals: #[ 0 254 255 0 ].
	self assert: (block + 8 float64AtOffset: 0) equals: 0.1.
	self assert: (block pointerAtOffset: 16) equals: block.
	self should: [ block integerAt: 0 put: 256 size: 1 signed: false ] raise: PrimitiveFailed.
	block free.
	self assert: block isNull.
	self should: [ block free ] raise: PrimitiveFailed.
	self should: [ block pointerAtOffset: 0 ] raise: PrimitiveFailed
]

{ #category : 'tests' }
ForeignCallTest >> testOutputOfAChildProcess [
	| pipe line |
	pipe := (self system: 'popen' takes: #( string string ) answers: #pointer) call: #( 'echo $((6 * 7)); exit 3' 'r' ).
	line := ByteArray new: 8.
	(self system: 'fgets' takes: #( pointer int32 pointer ) answers: #pointer) call: { line. line size. pipe } on: worker.
	self assert: (line copyFrom: 1 to: 2) asString equals: '42'.
	self assert: ((self system: 'pclose' takes: #( pointer ) answers: #int32) call: { pipe }) >> 8 equals: 3
]

{ #category : 'tests' }
ForeignCallTest >> testChildProcessWouldInheritNoBlockedSignal [
	self assert: (self function: 'can_be_terminated' takes: #( ) answers: #uint8) with: #( ) answers: 1
]

{ #category : 'tests' }
ForeignCallTest >> testChildOnATerminal [
	self assert: (self runOnTerminal: #( '/bin/sh' '-c' 'test -t 0 && printf ok >/dev/tty; exit 3' )) equals: 'ok' -> 3.
	self assert: (self runOnTerminal: #( '/absent' )) value equals: 127
]

{ #category : 'support' }
ForeignCallTest >> runOnTerminal: words [
	"Answers the first two characters of the output, and the status."
	| master strings vector child output status |
	master := (self system: 'posix_openpt' takes: #( int32 ) answers: #int32) call: #( 2 ).
	#( 'grantpt' 'unlockpt' ) do: [ :each | (self system: each takes: #( int32 ) answers: #int32) call: { master } ].
	strings := words collect: [ :each | each utf8Encoded , #[ 0 ] ].
	vector := ExternalAddress allocate: words size + 1 * 8.
	strings doWithIndex: [ :each :i | vector pointerAtOffset: i - 1 * 8 put: (ExternalAddress ofObject: each) ].
	child := (ForeignFunction named: 'tty_spawn' in: 'libtty.so' takes: #( int32 pointer pointer pointer ) answers: #int32)
		call: { master. strings first. vector. vector + (words size * 8) }.
	output := ByteArray new: 2.
	status := WordArray new: 1.
	(self system: 'read' takes: #( int32 pointer uint64 ) answers: #int64) call: { master. output. 2 }.
	"On macOS the child cannot end until all of its output has been read."
	[ ((self system: 'read' takes: #( int32 pointer uint64 ) answers: #int64) call: { master. status. 4 }) > 0 ] whileTrue.
	(self system: 'waitpid' takes: #( int32 pointer int32 ) answers: #int32) call: { child. status. 0 }.
	(self system: 'close' takes: #( int32 ) answers: #int32) call: { master }.
	vector free.
	^ output asString -> (status first >> 8)
]
