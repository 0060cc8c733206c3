"
Counts how often the finalisation process mourns it.
"
Class {
	#name : 'ProbeEphemeron',
	#superclass : 'Object',
	#type : 'ephemeron',
	#instVars : [
		'key',
		'value',
		'timesMourned'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'instance creation' }
ProbeEphemeron class >> key: aKey value: aValue [

	^ self basicNew key: aKey value: aValue
]

{ #category : 'accessing' }
ProbeEphemeron >> key: aKey value: aValue [

	key := aKey.
	value := aValue.
	timesMourned := 0
]

{ #category : 'accessing' }
ProbeEphemeron >> key [

	^ key
]

{ #category : 'accessing' }
ProbeEphemeron >> value [

	^ value
]

{ #category : 'accessing' }
ProbeEphemeron >> timesMourned [

	^ timesMourned
]

{ #category : 'finalization' }
ProbeEphemeron >> mourn [

	timesMourned := timesMourned + 1
]
