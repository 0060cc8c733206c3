"
Overrides its parent and sends to super.
"
Class {
	#name : 'ProbeChild',
	#superclass : 'ProbeParent',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'lookup' }
ProbeChild >> lineage [

	^ super lineage copyWith: #child
]

{ #category : 'lookup' }
ProbeChild >> role [

	^ #child
]

{ #category : 'lookup' }
ProbeChild >> superRole [

	^ super role
]

{ #category : 'lookup' }
ProbeChild >> superRoleBlock [

	^ [ [ super role ] value ]
]

{ #category : 'lookup' }
ProbeChild >> superMissing [

	^ super superRole
]
