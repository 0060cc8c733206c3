Extension { #name : 'BoxedFloat64' }

{ #category : '*Conformance-Support' }
BoxedFloat64 >> storeWordAt: index put: value [

	<primitive: 61>
	^ self primitiveFailed
]
