Class {
	#name : 'ProcessPluginTest',
	#superclass : 'PluginTest',
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'support' }
ProcessPluginTest >> isEmulated [
	^ ((Smalltalk environmentAt: 'RUN') ifNil: [ '' ]) notEmpty
]

{ #category : 'calling' }
ProcessPluginTest >> module [
	^ 'UnixOSProcessPlugin'
]

{ #category : 'calling' }
ProcessPluginTest >> pack: strings [
	| packed offsets |
	packed := String new: strings size + 1 * 8.
	offsets := strings collect: [ :each |
		| offset |
		offset := packed size.
		packed := packed , each , (String new: 1).
		offset ].
	^ { packed. offsets }
]

{ #category : 'calling' }
ProcessPluginTest >> start: words streams: streams environment: variables in: folder [
	^ self call: 'ForkExec' with: { words first , (String new: 1) } , streams , (self pack: words)
		, (variables ifNil: [ #( nil nil ) ] ifNotNil: [ self pack: variables ]) , { folder }
]

{ #category : 'calling' }
ProcessPluginTest >> shell: command streams: streams [
	^ self start: { '/bin/sh'. '-c'. command } streams: streams environment: nil in: nil
]

{ #category : 'calling' }
ProcessPluginTest >> statusOf: child [
	| answer |
	[ (answer := self call: 'ReapChildProcess' with: { child }) isNil ] whileTrue: [ (Delay forMilliseconds: 2) wait ].
	self assert: answer first equals: child.
	^ answer last
]

{ #category : 'calling' }
ProcessPluginTest >> close: file [
	^ self file: 'Close' with: { file }
]

{ #category : 'calling' }
ProcessPluginTest >> outputOf: aBlock status: status [
	"The block starts a child on the pipe that it is given."
	| pipe child text |
	pipe := self call: 'CreatePipe'.
	child := aBlock value: pipe last.
	self close: pipe last.
	text := self read: 1000000 from: pipe first.
	self close: pipe first.
	self assert: (self statusOf: child) equals: status.
	^ text
]

{ #category : 'calling' }
ProcessPluginTest >> forward: signal during: aBlock [
	| semaphore index |
	semaphore := Semaphore new.
	index := Smalltalk registerExternalObject: semaphore.
	self assert: (self call: 'ForwardSignalToSemaphore' with: { signal. index }) size equals: 8.
	self assert: (self call: 'SemaIndexFor' with: { signal }) equals: index.
	self assertFails: (self call: 'ForwardSignalToSemaphore' with: { signal. index }).
	aBlock value: semaphore.
	self call: 'ForwardSignalToSemaphore' with: { signal. nil }.
	self assert: (self call: 'SemaIndexFor' with: { signal }) equals: 0.
	Smalltalk unregisterExternalObject: semaphore
]

{ #category : 'tests' }
ProcessPluginTest >> testAChildGetsItsArgumentsEnvironmentAndFolder [
	self
		assert: (self outputOf: [ :pipe |
			self start: #( '/bin/sh' '-c' 'printf %s/ "$0" "$A" "${TZ-unset}" "${PWD##*/}"; exit 3' 'a b' )
				streams: { nil. pipe. nil } environment: #( 'A=c' ) in: 'listed' ] status: 3 << 8)
		equals: 'a b/c/unset/listed/'
]

{ #category : 'tests' }
ProcessPluginTest >> testAChildThatCannotStartSaysWhy [
	"qemu's posix_spawn cannot tell the parent that exec failed."
	self isEmulated ifTrue: [ ^ self ].
	self assert: ((self outputOf: [ :pipe |
		self start: #( '/no/such' ) streams: { nil. nil. pipe } environment: nil in: nil ] status: 255 << 8)
			includesSubstring: 'cannot run /no/such: No such file')
]

{ #category : 'tests' }
ProcessPluginTest >> testAChildReadsAFileFromItsStart [
	| file |
	file := self file: 'Open' with: #( 'for a child' true ).
	self write: 'text' to: file.
	self assert: (self outputOf: [ :pipe | self shell: 'cat' streams: { file. pipe. self call: 'GetStdOutHandle' } ] status: 0) equals: 'text'
]

{ #category : 'tests' }
ProcessPluginTest >> testAChildInheritsNoOtherDescriptorAndNoIgnoredSignal [
	| copy pipe |
	copy := self call: 'Dup' with: #( 0 ).
	self assert: (self statusOf: (self shell: 'test ! -e /dev/fd/' , copy printString streams: #( nil nil nil ))) equals: 0.
	self assert: (self call: 'UnixFileClose' with: { copy }) equals: 0.
	self assert: (self statusOf: (self shell: 'kill -PIPE $$' streams: #( nil nil nil ))) equals: (self call: 'SigPipeNumber').
	"OSSubprocess starts its children with a foreign call."
	pipe := self call: 'CreatePipe'.
	pipe do: [ :each |
		self assert: (self libc: 'system' with: { 'test ! -e /dev/fd/' , (self call: 'UnixFileNumber' with: { each }) printString , (String new: 1) }) equals: 0.
		self close: each ]
]

{ #category : 'tests' }
ProcessPluginTest >> testMalformedVectorsAreRefused [
	{ #( 'short' ( 0 ) ). { String new: 20. #( 20 ) }. { String new: 20. #( 8 ) }. { (String new: 16) , 'open'. #( 16 ) }. { String new: 20. #( nil ) } }
		do: [ :each |
			self assertFails: (self call: 'ForkExec' with: #( '/bin/sh' nil nil nil ) , each , #( nil nil nil )).
			self assertFails: (self call: 'FixPointersInArrayOfStrings' with: each , #( 1 )) ].
	self deny: (self call: 'FixPointersInArrayOfStrings' with: (self pack: #( 'a' )) , #( 1 )) equals: (self pack: #( 'a' )) first
]

{ #category : 'tests' }
ProcessPluginTest >> testANonBlockingPipeAnswersWhatItHasAndShowsItsEndToFeof [
	| pipe stream |
	pipe := self call: 'CreatePipe'.
	stream := self pointerIn: pipe first.
	self call: 'SQFileSetNonBlocking' with: { pipe first }.
	self assert: (self read: 9 from: pipe first) equals: ''; deny: (self file: 'AtEnd' with: { pipe first }).
	self write: 'abc' to: pipe last; libc: 'fflush' with: { self pointerIn: pipe last }.
	self assert: (self read: 9 from: pipe first) equals: 'abc'.
	self write: 'de' to: pipe last; call: 'SQFileFlush' with: { pipe last }.
	self assert: (self read: 9 from: pipe first) equals: 'de'.
	self call: 'SQFileSetUnbuffered' with: { pipe last }; write: 'fg' to: pipe last.
	self assert: (self read: 1 from: pipe first) equals: 'f'.
	self close: pipe last.
	self assert: (self libc: 'feof' with: { stream }) equals: 0.
	self call: 'SQFileSetBlocking' with: { pipe first }.
	self assert: (self read: 9 from: pipe first) equals: 'g'.
	self deny: (self libc: 'feof' with: { stream }) equals: 0.
	self assert: (self call: 'TestEndOfFileFlag' with: { pipe first }).
	self close: pipe first.
	self assertFails: (self call: 'UnixFileNumber' with: { pipe first })
]

{ #category : 'tests' }
ProcessPluginTest >> testWritersOfAFullPipeWaitAndEachWriteStaysWhole [
	| pipe texts done |
	pipe := self call: 'CreatePipe'.
	texts := 'abcde' asArray collect: [ :each | String new: 500000 withAll: each ].
	done := 0.
	texts do: [ :each |
		[ (self write: each to: pipe last) = each size ifTrue: [ done := done + 1 ] ] forkAt: Processor activePriority + 1 ].
	self assert: done equals: 0.
	texts do: [ :each | self assert: (self read: each size from: pipe first) = each ].
	self assert: done equals: 5.
	pipe do: [ :each | self close: each ]
]

{ #category : 'tests' }
ProcessPluginTest >> testAPipeThatIsClosedWhileFullLosesNothing [
	| pipe |
	pipe := self call: 'CreatePipe'.
	([ self write: (String new: 300000) to: pipe last ] forkAt: Processor activePriority + 1) terminate.
	[ self write: 'end' to: pipe last; close: pipe last ] forkAt: Processor activePriority + 1.
	self assert: (self read: 400000 from: pipe first) = ((String new: 300000) , 'end').
	self close: pipe first
]

{ #category : 'tests' }
ProcessPluginTest >> testAShortFirstWriteIsBufferedLikeAnyOther [
	| pipe |
	pipe := self call: 'CreatePipe'.
	self close: pipe first.
	self assert: (self write: (String new: 800 withAll: Character lf) to: pipe last) equals: 800.
	self assertFails: (self file: 'Flush' with: { pipe last }).
	self close: pipe last
]

{ #category : 'tests' }
ProcessPluginTest >> testAWaitingWriterLearnsThatTheReaderHasLeft [
	| pipe |
	pipe := self call: 'CreatePipe'.
	[ self close: pipe first ] forkAt: Processor activePriority - 1.
	self write: (String new: 300000) to: pipe last.
	self assertFails: (self write: (String new: 300000) to: pipe last).
	self close: pipe last
]

{ #category : 'tests' }
ProcessPluginTest >> testSignalsThatWouldEndTheVmReachTheImageThatAsks [
	#( 'term' 'int' 'hup' 'usr1' 'usr2' 'quit' 'pipe' ) do: [ :name |
		self forward: (self call: 'Sig' , name capitalized , 'Number') during: [ :semaphore |
			3 timesRepeat: [
				self call: 'SendSig' , name , 'To' with: { self call: 'GetPid' }.
				semaphore wait ] ] ].
	#( (9 1) (11 1) (0 1) (1000 1) (15 nil) (15 -1) ) do: [ :each | self assertFails: (self call: 'ForwardSignalToSemaphore' with: each) ]
]

{ #category : 'tests' }
ProcessPluginTest >> testAChildsEndIsSignalledAndItsStatusKept [
	self forward: (self call: 'SigChldNumber') during: [ :semaphore |
		| child |
		child := self shell: 'exec sleep 1000' streams: #( nil nil nil ).
		self assert: (self call: 'CanReceiveSignals' with: { child }).
		self assert: (self call: 'GetPGid' with: { child }) equals: (self call: 'GetPGrp').
		self assert: (self call: 'SendSigkillTo' with: { child }) equals: 0.
		semaphore wait.
		self assert: (self statusOf: child) equals: (self call: 'SigKillNumber') ].
	self assert: (self call: 'SendSigtermTo' with: #( nil )) equals: -1
]

{ #category : 'tests' }
ProcessPluginTest >> testAForkedImageHasItsOwnTimerAndSeesItsParentsLocks [
	"qemu aborts when the child of a program with threads starts one."
	| file parent |
	self isEmulated ifTrue: [ ^ self ].
	file := self file: 'Open' with: #( 'locked' true ).
	parent := self call: 'GetPid'.
	self write: 'once' to: file.
	self assert: (self call: 'LockFileRegion' with: { file. 1. 2. true }) equals: 0.
	self
		assert: (self outputOf: [ :pipe |
			| child isDue |
			self write: 'parent ' to: pipe.
			child := self call: 'ForkSqueakWithoutSigHandler'.
			isDue := false.
			[ (Delay forMilliseconds: 20) wait. isDue := true ] forkAt: Processor activePriority + 1.
			[ isDue ] whileFalse: [ 5 benchFib ].
			child = 0 ifTrue: [
				| lock |
				lock := self call: 'TestLockableFileRegion' with: { file. 0. 0. false }.
				self write: { lock first. lock second = parent. lock last. (self call: 'GetPPid') = parent.
					(self call: 'SetSid') = (self call: 'GetPid'). (self call: 'Nice' with: #( 0 )) isInteger } printString to: pipe.
				Smalltalk exit: 7 ].
			child ] status: 7 << 8)
		equals: 'parent ' , #( false true 2 true true true ) printString.
	self assert: (self call: 'UnlockFileRegion' with: { file. 0. 0 }) equals: 0.
	self assert: 'locked' asFileReference contents equals: 'once'
]

{ #category : 'tests' }
ProcessPluginTest >> testADescriptorCanBeRedirected [
	| files |
	files := #( 'meant' 'instead' ) collect: [ :each | self file: 'Open' with: { each. true } ].
	self call: 'DupTo' with: (files reversed collect: [ :each | self call: 'UnixFileNumber' with: { each } ]).
	self write: 'text' to: files first; call: 'SQFileFlush' with: { files first }.
	self assert: 'instead' asFileReference contents equals: 'text'.
	self assert: (self call: 'GetSession') equals: (files first first: 4).
	self assert: (#( 'In' 'Out' 'Err' ) collect: [ :each | self call: 'UnixFileNumber' with: { self call: 'GetStd' , each , 'Handle' } ]) equals: #( 0 1 2 )
]

{ #category : 'tests' }
ProcessPluginTest >> testTheEnvironmentCanBeReadAndChanged [
	| variables |
	self call: 'PutEnv' with: { 'FRESNEL_A=b=c' , (String new: 1) }.
	self assert: (self call: 'EnvironmentAtSymbol' with: #( #FRESNEL_A )) equals: 'b=c'.
	self assert: (self call: 'EnvironmentAtSymbolAsBytes' with: #( 'FRESNEL_A' )) equals: 'b=c' asByteArray.
	variables := (1 to: 1000) collect: [ :each | self call: 'EnvironmentAt' with: { each } ].
	self assert: (variables includes: 'FRESNEL_A=b=c'); assert: variables last isNil.
	self call: 'UnsetEnv' with: #( 'FRESNEL_A' ).
	self assertFails: (self call: 'EnvironmentAtSymbol' with: #( 'FRESNEL_A' )); assertFails: (self call: 'PutEnv' with: #( 'FRESNEL_A' )).
	self assert: (self call: 'ArgumentAt' with: #( 2 )) equals: 'test'; assert: (self call: 'ArgumentAt' with: #( 0 )) isNil
]

{ #category : 'tests' }
ProcessPluginTest >> testPathsAndRights [
	| folder |
	folder := self call: 'GetCurrentWorkingDirectory'.
	self assert: (self call: 'Realpath' with: #( 'listed/link' )) equals: folder , '/listed/file'.
	self assert: (self call: 'Chdir' with: #( 'listed' )) isNil.
	self assert: (self call: 'GetCurrentWorkingDirectoryAsBytes') equals: (folder , '/listed') asByteArray.
	self call: 'Chdir' with: { folder }.
	self assert: ((self call: 'ErrorMessageAt' with: { self call: 'Chdir' with: #( 'missing' ) }) beginsWith: 'No such file').
	self assert: (self statusOf: (self shell: 'touch mine; chmod 4751 mine' streams: #( nil nil nil ))) equals: 0.
	self assert: (self call: 'FileProtectionMask' with: #( 'mine' )) equals: #( 4 7 5 1 ).
	self assert: (self call: 'FileStat' with: #( 'mine' )) first equals: (self call: 'GetEUid').
	self assert: (self call: 'FileStat' with: #( 'missing' )) equals: 2
]
