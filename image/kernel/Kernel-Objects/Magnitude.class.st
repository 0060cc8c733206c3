"
Things in a total order. A subclass implements #<.
"
Class {
	#name : 'Magnitude',
	#superclass : 'Object',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'comparing' }
Magnitude >> < other [
	^ self subclassResponsibility
]

{ #category : 'comparing' }
Magnitude >> > other [
	^ other < self
]

{ #category : 'comparing' }
Magnitude >> <= other [
	^ (self > other) not
]

{ #category : 'comparing' }
Magnitude >> >= other [
	^ (self < other) not
]

{ #category : 'comparing' }
Magnitude >> between: low and: high [
	^ self >= low and: [ self <= high ]
]

{ #category : 'comparing' }
Magnitude >> max: other [
	^ self > other ifTrue: [ self ] ifFalse: [ other ]
]

{ #category : 'comparing' }
Magnitude >> min: other [
	^ self < other ifTrue: [ self ] ifFalse: [ other ]
]

{ #category : 'comparing' }
Magnitude >> min: high max: low [
	^ (self min: high) max: low
]
