"
Selectors in my indexed slots, placed as the VM searches for them; their methods in the array.
"
Class {
	#name : 'MethodDictionary',
	#superclass : 'Object',
	#type : 'variable',
	#instVars : [
		'tally',
		'array'
	],
	#category : 'Kernel-Classes',
	#package : 'Kernel-Classes'
}

{ #category : 'instance creation' }
MethodDictionary class >> new [
	^ self withCapacity: 8
]

{ #category : 'instance creation' }
MethodDictionary class >> withCapacity: aPowerOfTwo [
	^ (self basicNew: aPowerOfTwo) initialize
]

{ #category : 'initialization' }
MethodDictionary >> initialize [
	tally := 0.
	array := Array new: self basicSize
]

{ #category : 'accessing' }
MethodDictionary >> size [
	^ tally
]

{ #category : 'accessing' }
MethodDictionary >> at: selector [
	^ self at: selector ifAbsent: [ KeyNotFound signalFor: selector ]
]

{ #category : 'accessing' }
MethodDictionary >> at: selector ifAbsent: aBlock [
	^ (array at: (self scanFor: selector)) ifNil: [ aBlock value ]
]

{ #category : 'accessing' }
MethodDictionary >> at: selector put: aMethod [
	self store: aMethod at: selector.
	tally * 4 >= (self basicSize * 3) ifTrue: [
		self rebuildWithCapacity: self basicSize * 2 without: nil ].
	selector flushCache.
	^ aMethod
]

{ #category : 'accessing' }
MethodDictionary >> includesKey: selector [
	^ (self basicAt: (self scanFor: selector)) notNil
]

{ #category : 'accessing' }
MethodDictionary >> keys [
	^ Array streamContents: [ :stream |
		self keysAndValuesDo: [ :key :value | stream nextPut: key ] ]
]

{ #category : 'accessing' }
MethodDictionary >> values [
	^ array reject: [ :each | each isNil ]
]

{ #category : 'accessing' }
MethodDictionary >> keysAndValuesDo: aBlock [
	1 to: self basicSize do: [ :index |
		(self basicAt: index) ifNotNil: [ :key | aBlock value: key value: (array at: index) ] ]
]

{ #category : 'removing' }
MethodDictionary >> removeKey: selector [
	^ self removeKey: selector ifAbsent: [ KeyNotFound signalFor: selector ]
]

{ #category : 'removing' }
MethodDictionary >> removeKey: selector ifAbsent: aBlock [
	| method |
	method := self at: selector ifAbsent: [ ^ aBlock value ].
	self rebuildWithCapacity: self basicSize without: selector.
	selector flushCache.
	^ method
]

{ #category : 'copying' }
MethodDictionary >> postCopy [
	array := array copy
]

{ #category : 'private' }
MethodDictionary >> scanFor: selector [
	| mask index key |
	mask := self basicSize - 1.
	index := (selector basicIdentityHash bitAnd: mask) + 1.
	[ (key := self basicAt: index) isNil or: [ key == selector ] ] whileFalse: [
		index := (index bitAnd: mask) + 1 ].
	^ index
]

{ #category : 'private' }
MethodDictionary >> store: aMethod at: selector [
	| index |
	index := self scanFor: selector.
	array at: index put: aMethod.
	(self basicAt: index) ifNil: [ tally := tally + 1 ].
	self basicAt: index put: selector
]

{ #category : 'private' }
MethodDictionary >> rebuildWithCapacity: capacity without: selector [
	"The VM may look at me at any send, so the change is made in one step."
	| other |
	other := self class withCapacity: capacity.
	self keysAndValuesDo: [ :key :method |
		key == selector ifFalse: [ other store: method at: key ] ].
	self becomeForward: other
]
