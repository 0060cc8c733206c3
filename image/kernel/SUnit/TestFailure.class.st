"
A failed assertion. It is no Error, so the code under test does not catch it.
"
Class {
	#name : 'TestFailure',
	#superclass : 'Exception',
	#category : 'SUnit',
	#package : 'SUnit'
}

{ #category : 'accessing' }
TestFailure >> isResumable [
	^ false
]
