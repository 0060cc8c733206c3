"
Each method whose name begins with test is run on a fresh instance, between #setUp and #tearDown.
"
Class {
	#name : 'TestCase',
	#superclass : 'Object',
	#instVars : [
		'testSelector'
	],
	#category : 'SUnit',
	#package : 'SUnit'
}

{ #category : 'instance creation' }
TestCase class >> selector: aSymbol [
	^ self new setTestSelector: aSymbol
]

{ #category : 'instance creation' }
TestCase class >> suite [
	^ TestSuite withAll: (self allTestSelectors collect: [ :each | self selector: each ])
]

{ #category : 'accessing' }
TestCase class >> isAbstract [
	^ self == TestCase
]

{ #category : 'accessing' }
TestCase class >> testSelectors [
	^ self selectors select: [ :each | (each beginsWith: 'test') and: [ each numArgs = 0 ] ]
]

{ #category : 'accessing' }
TestCase class >> shouldInheritSelectors [
	^ superclass isAbstract or: [ self testSelectors isEmpty ]
]

{ #category : 'accessing' }
TestCase class >> allTestSelectors [
	self == TestCase ifTrue: [ ^ #( ) ].
	^ (self testSelectors , (self shouldInheritSelectors ifTrue: [ superclass allTestSelectors ]
		ifFalse: [ #( ) ])) asSet sorted
]

{ #category : 'accessing' }
TestCase >> selector [
	^ testSelector
]

{ #category : 'accessing' }
TestCase >> setTestSelector: aSymbol [
	testSelector := aSymbol
]

{ #category : 'running' }
TestCase >> setUp [
]

{ #category : 'running' }
TestCase >> tearDown [
]

{ #category : 'running' }
TestCase >> performTest [
	self perform: testSelector
]

{ #category : 'running' }
TestCase >> runCase [
	[ self setUp. self performTest ] ensure: [ self tearDown ]
]

{ #category : 'running' }
TestCase >> run [
	^ TestResult new runCase: self; yourself
]

{ #category : 'running' }
TestCase >> skip [
	self skip: ''
]

{ #category : 'running' }
TestCase >> skip: reason [
	TestSkipped signal: reason
]

{ #category : 'asserting' }
TestCase >> assert: aCondition description: aStringOrBlock [
	aCondition value == true ifFalse: [ self fail: aStringOrBlock value ]
]

{ #category : 'asserting' }
TestCase >> deny: aCondition [
	self deny: aCondition description: 'Denial failed'
]

{ #category : 'asserting' }
TestCase >> deny: aCondition description: aStringOrBlock [
	self assert: aCondition value == false description: aStringOrBlock
]

{ #category : 'asserting' }
TestCase >> assert: actual equals: expected [
	expected = actual ifFalse: [
		self fail: 'Got ' , actual printString , ' instead of ' , expected printString , '.' ]
]

{ #category : 'asserting' }
TestCase >> deny: actual equals: other [
	other = actual ifTrue: [ self fail: 'Got the unexpected ' , actual printString , '.' ]
]

{ #category : 'asserting' }
TestCase >> assert: actual identicalTo: expected [
	expected == actual ifFalse: [
		self fail: actual printString , ' is not identical to ' , expected printString , '.' ]
]

{ #category : 'asserting' }
TestCase >> deny: actual identicalTo: other [
	other == actual ifTrue: [ self fail: 'Got the very object ' , actual printString , '.' ]
]

{ #category : 'asserting' }
TestCase >> assert: actual closeTo: expected [
	(actual closeTo: expected) ifFalse: [
		self fail: actual printString , ' is not close to ' , expected printString , '.' ]
]

{ #category : 'asserting' }
TestCase >> assertEmpty: aCollection [
	aCollection isEmpty ifFalse: [ self fail: aCollection printString , ' is not empty.' ]
]

{ #category : 'asserting' }
TestCase >> should: aBlock raise: exceptionSelector [
	self should: aBlock raise: exceptionSelector withExceptionDo: [ :exception | nil ]
]

{ #category : 'asserting' }
TestCase >> should: aBlock raise: exceptionSelector withExceptionDo: checkBlock [
	[ aBlock value ] on: exceptionSelector do: [ :exception | ^ checkBlock value: exception ].
	self fail: 'Expected ' , exceptionSelector printString , ' to be signalled.'
]

{ #category : 'asserting' }
TestCase >> shouldnt: aBlock raise: exceptionSelector [
	[ aBlock value ]
		on: exceptionSelector
		do: [ :exception | self fail: 'Unexpected ' , exception description ]
]

{ #category : 'asserting' }
TestCase >> fail [
	self fail: 'Test failed'
]

{ #category : 'asserting' }
TestCase >> fail: aString [
	TestFailure signal: aString
]

{ #category : 'printing' }
TestCase >> printOn: aStream [
	aStream print: self class; nextPutAll: '>>'; print: testSelector
]
