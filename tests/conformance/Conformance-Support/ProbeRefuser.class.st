"
Notes the stores that the VM refuses, and lets the storing method go on.
"
Class {
	#name : 'ProbeRefuser',
	#superclass : 'ProbeFixed',
	#classVars : [
		'Refusals'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'accessing' }
ProbeRefuser class >> refusals: aCollection [

	Refusals := aCollection
]

{ #category : 'messages from the VM' }
ProbeRefuser >> attemptToAssign: value withIndex: index [

	Refusals add: value; add: index.
	thisContext sender jump
]

{ #category : 'accessing' }
ProbeRefuser >> storeBoth: anObject [

	| local |
	local := 7.
	first := anObject.
	^ local + (second := 3)
]
