Class {
	#name : 'TestResult',
	#superclass : 'Object',
	#instVars : [
		'outcomes'
	],
	#category : 'SUnit',
	#package : 'SUnit'
}

{ #category : 'initialization' }
TestResult >> initialize [
	outcomes := OrderedCollection new
]

{ #category : 'accessing' }
TestResult >> outcomes [
	^ outcomes
]

{ #category : 'accessing' }
TestResult >> count: kind [
	^ outcomes count: [ :each | each kind == kind ]
]

{ #category : 'accessing' }
TestResult >> runCount [
	^ outcomes size - self skippedCount
]

{ #category : 'accessing' }
TestResult >> passedCount [
	^ self count: #pass
]

{ #category : 'accessing' }
TestResult >> failureCount [
	^ self count: #failure
]

{ #category : 'accessing' }
TestResult >> errorCount [
	^ self count: #error
]

{ #category : 'accessing' }
TestResult >> skippedCount [
	^ self count: #skipped
]

{ #category : 'accessing' }
TestResult >> hasPassed [
	^ outcomes noneSatisfy: [ :each | each isDefect ]
]

{ #category : 'running' }
TestResult >> runCase: aTest [
	^ outcomes add: (TestOutcome of: aTest)
]

{ #category : 'printing' }
TestResult >> printOn: aStream [
	aStream
		print: self runCount;
		nextPutAll: ' run, ';
		print: self passedCount;
		nextPutAll: ' passes, '.
	self skippedCount > 0 ifTrue: [ aStream print: self skippedCount; nextPutAll: ' skipped, ' ].
	aStream
		print: self failureCount;
		nextPutAll: ' failures, ';
		print: self errorCount;
		nextPutAll: ' errors.'
]
