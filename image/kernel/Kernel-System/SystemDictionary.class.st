"
The globals. Methods refer to its Associations directly.
"
Class {
	#name : 'SystemDictionary',
	#superclass : 'IdentityDictionary',
	#instVars : [
		'undeclared'
	],
	#category : 'Kernel-System',
	#package : 'Kernel-System'
}

{ #category : 'initialization' }
SystemDictionary >> initialize [
	undeclared := IdentityDictionary new
]

{ #category : 'accessing' }
SystemDictionary >> undeclared [
	^ undeclared
]

{ #category : 'accessing' }
SystemDictionary >> at: name put: value [
	(undeclared bindingOf: name) ifNotNil: [ :binding |
		undeclared removeKey: name.
		Association adoptInstance: binding.
		self add: binding ].
	^ super at: name put: value
]

{ #category : 'accessing' }
SystemDictionary >> undeclaredBindingOf: name [
	^ (undeclared bindingOf: name) ifNil: [
		undeclared add: (UndeclaredVariable key: name value: nil) ]
]

{ #category : 'accessing' }
SystemDictionary >> allClasses [
	^ self values select: [ :each | each isClass ]
]

{ #category : 'accessing' }
SystemDictionary >> species [
	^ IdentityDictionary
]

{ #category : 'printing' }
SystemDictionary >> printOn: aStream [
	aStream nextPutAll: 'Smalltalk globals'
]
