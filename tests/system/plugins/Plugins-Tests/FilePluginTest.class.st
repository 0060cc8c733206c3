Class {
	#name : 'FilePluginTest',
	#superclass : 'PluginTest',
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
FilePluginTest >> module [
	^ 'FilePlugin'
]

{ #category : 'tests' }
FilePluginTest >> testReadsAndWritesShareOnePosition [
	| file |
	file := self call: 'FileOpen' with: #( 'mixed' true ).
	self write: 'abcdef' to: file.
	self assert: (self call: 'FileSize' with: { file }) equals: 6.
	self assert: (self call: 'FileAtEnd' with: { file }).
	self call: 'FileSetPosition' with: { file. 1 }.
	self assert: (self read: 2 from: file) equals: 'bc'.
	self write: 'X' to: file.
	self assert: (self call: 'FileGetPosition' with: { file }) equals: 4.
	self call: 'FileTruncate' with: { file. 5 }; call: 'FileSync' with: { file }; call: 'FileClose' with: { file }.
	file := self call: 'FileOpen' with: #( 'mixed' true ).
	self assert: (self read: 9 from: file) equals: 'abcXe'
]

{ #category : 'tests' }
FilePluginTest >> testAReaderSeesWhatIsAppendedAfterItsEnd [
	| writer reader |
	writer := self call: 'FileOpen' with: #( 'growing' true ).
	reader := self call: 'FileOpen' with: #( 'growing' false ).
	self assert: (self call: 'FileAtEnd' with: { reader }).
	self write: 'new' to: writer; call: 'FileFlush' with: { writer }.
	self assert: (self read: 9 from: reader) equals: 'new'.
	self assertFails: (self write: 'no' to: reader)
]

{ #category : 'tests' }
FilePluginTest >> testAReaderSeesWhatWasOverwrittenOnceItFlushesOrAsksForTheSize [
	#( 'Size' 'Flush' ) do: [ :request |
		| writer reader |
		writer := self file: 'Open' with: { 'shared' , request. true }.
		reader := self file: 'Open' with: { 'shared' , request. true }.
		#( 'first.' 'second' 'third.' ) do: [ :text |
			self file: 'SetPosition' with: { writer. 0 }.
			self write: text to: writer; file: 'Flush' with: { writer }.
			self file: request with: { reader }; file: 'SetPosition' with: { reader. 0 }.
			self assert: (self read: 3 from: reader) equals: (text first: 3).
			self file: 'SetPosition' with: { reader. 1 } ] ]
]

{ #category : 'tests' }
FilePluginTest >> testCountsAreInElements [
	| file words |
	file := self call: 'FileOpen' with: #( 'words' true ).
	self write: 'abcdefgh' to: file; call: 'FileSetPosition' with: { file. 0 }.
	words := WordArray new: 3.
	self assert: (self call: 'FileRead' with: { file. words. 2. 3 }) failsWith: #'bad index'.
	self assert: (self call: 'FileRead' with: { file. Array new: 3. 1. 1 }) failsWith: #'bad argument'.
	self assert: (self call: 'FileRead' with: { file. words. 2. 2 }) equals: 2.
	self assert: words asArray equals: #( 0 16r64636261 16r68676665 )
]

{ #category : 'tests' }
FilePluginTest >> testAClosedHandleDoesNotReachTheNextFile [
	| closed copy |
	closed := self call: 'FileOpen' with: #( 'first' true ).
	copy := closed copy.
	self call: 'FileClose' with: { closed }.
	self assert: (self pointerIn: closed) isNull.
	100 timesRepeat: [
		| next |
		next := self call: 'FileOpen' with: #( 'second' true ).
		{ closed. copy. nil } do: [ :each | self assertFails: (self call: 'FileSize' with: { each }) ].
		self call: 'FileClose' with: { next } ]
]

{ #category : 'tests' }
FilePluginTest >> testAHandleShowsItsStreamToForeignCalls [
	| file stream |
	file := self call: 'FileOpen' with: #( 'shown' true ).
	self assert: file size equals: 24; assert: (file at: 17) equals: 1.
	stream := self pointerIn: file.
	self write: 'ab' to: file.
	self libc: 'fputc' with: { $c value. stream }; libc: 'fflush' with: { stream }.
	self assert: (self libc: 'fsync' with: { self libc: 'fileno' with: { stream } }) equals: 0.
	self assert: 'shown' asFileReference contents equals: 'abc'
]

{ #category : 'tests' }
FilePluginTest >> testAHandleThatWasChangedIsRefused [
	| files |
	files := (1 to: 40) collect: [ :each | self call: 'FileOpen' with: #( 'forged' true ) ].
	1 to: 24 do: [ :i |
		| forged |
		forged := files first copy.
		forged at: i put: ((forged at: i) bitXor: 1).
		self assertFails: (self call: 'FileSize' with: { forged }) ].
	files do: [ :each | self assert: (self call: 'FileSize' with: { each copy }) equals: 0; call: 'FileClose' with: { each } ]
]

{ #category : 'tests' }
FilePluginTest >> testFilesAndFoldersByName [
	self call: 'DirectoryCreate' with: #( 'folder' ); call: 'FileOpen' with: #( 'folder/a' true ); call: 'FileRename' with: #( 'folder/a' 'folder/b' ).
	self assert: (self call: 'FileOpen' with: #( 'folder/a' false )) failsWith: 2.
	self assert: (self call: 'DirectoryLookup' with: #( 'folder' 1 )) first equals: 'b'.
	self assert: (self call: 'DirectoryLookup' with: #( 'folder' 2 )) isNil.
	self assert: (self call: 'DirectoryEntry' with: #( '' 'folder' )) fourth.
	self assertFails: (self call: 'DirectoryDelete' with: #( 'folder' )).
	self call: 'FileDelete' with: #( 'folder/b' ); call: 'DirectoryDelete' with: #( 'folder' ).
	self assertFails: (self call: 'DirectoryLookup' with: #( 'folder' 1 ))
]

{ #category : 'tests' }
FilePluginTest >> testEightBytesAreNoStream [

	{ ByteArray new: 8. ByteArray new: 8 withAll: 97. 'abcdefgh' } do: [ :each |
		self assert: (self call: 'ConnectToFile' with: { each. false }) failsWith: #'bad argument' ]
]
