"
Shows that super starts above the class of the method, not of the receiver.
"
Class {
	#name : 'ProbeGrandchild',
	#superclass : 'ProbeChild',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'lookup' }
ProbeGrandchild >> lineage [

	^ super lineage copyWith: #grandchild
]

{ #category : 'lookup' }
ProbeGrandchild >> role [

	^ #grandchild
]
