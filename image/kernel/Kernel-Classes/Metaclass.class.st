"
The class of a class.
"
Class {
	#name : 'Metaclass',
	#superclass : 'Behavior',
	#instVars : [
		'thisClass'
	],
	#category : 'Kernel-Classes',
	#package : 'Kernel-Classes'
}

{ #category : 'accessing' }
Metaclass >> instanceSide [
	^ thisClass
]

{ #category : 'accessing' }
Metaclass >> classSide [
	^ self
]

{ #category : 'accessing' }
Metaclass >> name [
	^ thisClass name , ' class'
]

{ #category : 'accessing' }
Metaclass >> subclasses [
	^ thisClass subclasses collect: [ :each | each class ]
]

{ #category : 'accessing' }
Metaclass >> bindingOf: aSymbol [
	^ thisClass bindingOf: aSymbol
]

{ #category : 'accessing' }
Metaclass >> isMeta [
	^ true
]

{ #category : 'instance creation' }
Metaclass >> new [
	^ thisClass
		ifNil: [ thisClass := self basicNew ]
		ifNotNil: [ self error: 'A metaclass has only one instance' ]
]
