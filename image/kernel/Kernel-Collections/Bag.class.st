"
Elements in no order, each with the number of times it occurs.
"
Class {
	#name : 'Bag',
	#superclass : 'Collection',
	#instVars : [
		'counts'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'initialization' }
Bag >> initialize [
	counts := Dictionary new
]

{ #category : 'accessing' }
Bag >> occurrencesOf: anObject [
	^ counts at: anObject ifAbsent: [ 0 ]
]

{ #category : 'accessing' }
Bag >> size [
	^ counts sum
]

{ #category : 'adding' }
Bag >> add: anObject [
	counts at: anObject put: (self occurrencesOf: anObject) + 1.
	^ anObject
]

{ #category : 'removing' }
Bag >> remove: anObject ifAbsent: aBlock [
	| count |
	count := counts at: anObject ifAbsent: [ ^ aBlock value ].
	count = 1
		ifTrue: [ counts removeKey: anObject ]
		ifFalse: [ counts at: anObject put: count - 1 ].
	^ anObject
]

{ #category : 'enumerating' }
Bag >> do: aBlock [
	counts keysAndValuesDo: [ :each :count | count timesRepeat: [ aBlock value: each ] ]
]

{ #category : 'copying' }
Bag >> postCopy [
	counts := counts copy
]
