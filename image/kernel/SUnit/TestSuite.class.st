Class {
	#name : 'TestSuite',
	#superclass : 'Object',
	#instVars : [
		'tests'
	],
	#category : 'SUnit',
	#package : 'SUnit'
}

{ #category : 'instance creation' }
TestSuite class >> withAll: aCollection [
	^ self new setTests: aCollection
]

{ #category : 'accessing' }
TestSuite >> tests [
	^ tests
]

{ #category : 'accessing' }
TestSuite >> setTests: aCollection [
	tests := aCollection
]

{ #category : 'running' }
TestSuite >> run [
	^ tests inject: TestResult new into: [ :result :each | result runCase: each; yourself ]
]
