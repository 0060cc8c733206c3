"
The shape of ProbeFixed with the names exchanged, for changes of class.
"
Class {
	#name : 'ProbeSwapped',
	#superclass : 'Probe',
	#instVars : [
		'second',
		'first'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'accessing' }
ProbeSwapped >> first [

	^ first
]

{ #category : 'accessing' }
ProbeSwapped >> second [

	^ second
]

{ #category : 'accessing' }
ProbeSwapped >> kind [

	^ #swapped
]
