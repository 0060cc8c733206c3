"
More named slots than the short bytecodes reach.
"
Class {
	#name : 'ProbeMany',
	#superclass : 'Probe',
	#instVars : [
		'v0',
		'v1',
		'v2',
		'v3',
		'v4',
		'v5',
		'v6',
		'v7',
		'v8',
		'v9',
		'v10',
		'v11',
		'v12',
		'v13',
		'v14',
		'v15',
		'v16',
		'v17'
	],
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'instance creation' }
ProbeMany class >> numbered [
	"Slot n, counted from 0, holds 100 + n."

	| probe |
	probe := self new.
	1 to: 18 do: [ :index | probe instVarAt: index put: 99 + index ].
	^ probe
]
