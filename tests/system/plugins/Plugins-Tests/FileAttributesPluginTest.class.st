"
The script that runs me makes the folders.
"
Class {
	#name : 'FileAttributesPluginTest',
	#superclass : 'PluginTest',
	#category : 'Plugins-Tests',
	#package : 'Plugins-Tests'
}

{ #category : 'calling' }
FileAttributesPluginTest >> module [
	^ 'FileAttributesPlugin'
]

{ #category : 'tests' }
FileAttributesPluginTest >> testStatusIsInLocalTimeSince1901 [
	| both |
	self call: 'ChangeMode' with: #( 'listed/file' 8r640 ).
	both := self call: 'FileAttributes' with: #( 'listed/link' 3 ).
	self assert: both first second equals: (self call: 'FileMasks') fourth + 8r640.
	self assert: (both first at: 10) equals: 2177452800 + 86400 + 7200.
	self assert: both last equals: #( true true false ).
	1 to: 12 do: [ :i | self assert: (self call: 'FileAttribute' with: { 'listed/link'. i }) equals: (both first at: i) ].
	self assert: (self call: 'ChangeOwner' with: #( 'listed/file' -1 -1 )) isNil
]

{ #category : 'tests' }
FileAttributesPluginTest >> testALinkCanBeAskedAboutItself [
	self deny: (self call: 'FileExists' with: #( 'listed/broken' )).
	self assert: (self call: 'FileAttribute' with: #( 'listed/broken' 16 )).
	self assert: (self call: 'FileAttributes' with: #( 'listed/broken' 5 )) first equals: 'nowhere' asByteArray
]

{ #category : 'tests' }
FileAttributesPluginTest >> testErrorsHaveThePluginsCodes [
	self assert: (self call: 'FileAttribute' with: #( 'missing' 2 )) failsWith: -3.
	self assert: (self call: 'FileExists' with: { String new: (self call: 'PathMax') withAll: $a }) failsWith: -1.
	self assert: (self call: 'Opendir' with: #( 'missing' )) failsWith: -9.
	self assert: (self call: 'Closedir' with: #( 'no handle' )) failsWith: #'bad argument'
]

{ #category : 'tests' }
FileAttributesPluginTest >> testListingGivesEachEntryOnce [
	| entry handle found |
	self assert: (self call: 'Opendir' with: #( 'empty' )) isNil.
	entry := self call: 'Opendir' with: #( 'listed' ).
	handle := entry third.
	found := OrderedCollection new.
	[ entry isNil ] whileFalse: [
		found add: entry first asString , ' ' , entry second notNil printString.
		entry := self call: 'Readdir' with: { handle } ].
	self assert: (found asArray sort: [ :a :b | a <= b ]) equals: #( 'broken false' 'file true' 'link true' ).
	self assert: (self call: 'Rewinddir' with: { handle }) size equals: 3.
	self call: 'Closedir' with: { handle }.
	self assert: (self call: 'Readdir' with: { handle }) failsWith: -17
]
