"
Writes the outcomes of each package's tests to PACKAGE-Test.xml in the working directory.
"
Class {
	#name : 'JUnitReport',
	#superclass : 'Object',
	#instVars : [
		'stream'
	],
	#category : 'SUnit',
	#package : 'SUnit'
}

{ #category : 'writing' }
JUnitReport class >> write: aTestResult [
	(aTestResult outcomes groupedBy: [ :each | each test class packageName asString
		ifEmpty: [ 'Unpackaged' ] ]) keysAndValuesDo: [ :package :outcomes |
		| text |
		text := String streamContents: [ :output |
			self new write: outcomes named: package on: output ].
		((package copyReplaceAll: '/' with: '-') , '-Test.xml') asFileReference
			writeStreamDo: [ :file | file truncate; nextPutAll: text ] ]
]

{ #category : 'writing' }
JUnitReport >> write: outcomes named: package on: aStream [
	stream := aStream.
	stream nextPutAll: '<?xml version="1.0" encoding="UTF-8"?>'; lf; nextPutAll: '<testsuite'.
	self attribute: 'name' is: package; attribute: 'tests' is: outcomes size.
	#( 'failures' 'errors' 'skipped' )
		with: #( failure error skipped )
		do: [ :name :kind |
			self attribute: name is: (outcomes count: [ :each | each kind == kind ]) ].
	self time: (outcomes sum: [ :each | each microseconds ]).
	stream nextPut: $>; lf.
	outcomes do: [ :each | self writeCase: each in: package ].
	stream nextPutAll: '</testsuite>'; lf
]

{ #category : 'private' }
JUnitReport >> writeCase: outcome in: package [
	stream tab; nextPutAll: '<testcase'.
	self
		attribute: 'classname' is: package , '.' , outcome test class name;
		attribute: 'name' is: outcome test selector;
		time: outcome microseconds.
	stream nextPut: $>.
	outcome kind == #skipped ifTrue: [ stream nextPutAll: '<skipped/>' ].
	outcome isDefect ifTrue: [
		stream nextPut: $<; nextPutAll: outcome kind.
		self attribute: 'type' is: outcome exceptionName; attribute: 'message' is: outcome message.
		stream nextPut: $>.
		self escape: outcome details.
		stream nextPutAll: '</'; nextPutAll: outcome kind; nextPut: $> ].
	stream nextPutAll: '</testcase>'; lf
]

{ #category : 'private' }
JUnitReport >> time: microseconds [
	self attribute: 'time' is: (microseconds / 1000000 printShowingDecimalPlaces: 3)
]

{ #category : 'private' }
JUnitReport >> attribute: name is: value [
	stream space; nextPutAll: name; nextPutAll: '="'.
	self escape: value asString.
	stream nextPut: $"
]

{ #category : 'private' }
JUnitReport >> escape: aString [
	"XML has no way to write most control characters."
	aString do: [ :each |
		('<>&"' includes: each)
			ifTrue: [ stream nextPutAll: '&#'; print: each asInteger; nextPut: $; ]
			ifFalse: [
				stream nextPut: ((each asInteger < 32
					and: [ (#( 9 10 13 ) includes: each asInteger) not ]) ifTrue: [ $? ]
						ifFalse: [ each ]) ] ]
]
