Class {
	#name : 'TestCommand',
	#superclass : 'CommandLineHandler',
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'accessing' }
TestCommand class >> commandName [
	^ 'test'
]

{ #category : 'accessing' }
TestCommand class >> synopsis [
	^ 'DIR...'
]

{ #category : 'accessing' }
TestCommand class >> optionNames [
	^ #( 'junit-xml-output' 'filter=' 'verbose' 'fail-on-failure' 'fail-on-error' )
]

{ #category : 'accessing' }
TestCommand class >> description [
	^ String lf join: #(
		'Load Tonel folders and run their tests'
		'A word that is no folder names packages or classes of the image; * matches anything.'
		'  --junit-xml-output  write PACKAGE-Test.xml for each package'
		'  --filter=TEXT       run only the tests whose Class>>#selector contains TEXT'
		'  --verbose           name each test before it runs' )
]

{ #category : 'running' }
TestCommand >> activate [
	| tests result |
	tests := self selectedTests.
	tests ifEmpty: [ self usageError: 'found no tests to run' ].
	result := TestResult new.
	tests do: [ :each | self run: each in: result ].
	self isCurrent ifFalse: [ ^ self ].
	(self hasOption: 'junit-xml-output') ifTrue: [ JUnitReport write: result ].
	Stdio stdout showCr: result printString.
	result hasPassed ifFalse: [ Smalltalk exitFailure ]
]

{ #category : 'private' }
TestCommand >> run: aTest in: result [
	| outcome |
	(self hasOption: 'verbose') ifTrue: [ Stdio stdout showCr: aTest printString ].
	outcome := result runCase: aTest.
	outcome isDefect ifTrue: [
		Stdio stdout
			show: outcome kind asUppercase , ' ' , aTest printString , ': ' , outcome details ]
]

{ #category : 'private' }
TestCommand >> selectedTests [
	| classes tests filters |
	classes := self namedClasses select: [ :each |
		(each inheritsFrom: TestCase) and: [ each isAbstract not ] ].
	classes sort: [ :a :b | a name <= b name ].
	tests := classes flatCollect: [ :each | each suite tests ].
	filters := (self valuesOfOption: 'filter') ifEmpty: [ ^ tests ].
	^ tests select: [ :test |
		filters anySatisfy: [ :each | test printString includesSubstring: each ] ]
]

{ #category : 'private' }
TestCommand >> classesMatching: word [
	| pattern classes |
	pattern := word copyReplaceAll: '.*' with: '*'.
	classes := TestCase allSubclasses select: [ :each |
		(pattern match: each packageName) or: [ pattern match: each name ] ].
	classes ifEmpty: [
		self usageError: word , ' is neither a folder nor a package or class with tests' ].
	^ classes
]

{ #category : 'private' }
TestCommand >> namedClasses [
	| paths classes |
	paths := arguments select: [ :each | each asFileReference exists ].
	classes := loadedClasses asIdentitySet.
	paths ifNotEmpty: [ classes addAll: (TonelFile loadAll: paths) ].
	arguments do: [ :each |
		(paths includes: each) ifFalse: [ classes addAll: (self classesMatching: each) ] ].
	^ classes asArray
]
