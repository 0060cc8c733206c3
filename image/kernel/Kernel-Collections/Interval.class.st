"
An arithmetic progression.
"
Class {
	#name : 'Interval',
	#superclass : 'SequenceableCollection',
	#instVars : [
		'start',
		'stop',
		'step'
	],
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
Interval class >> from: first to: last by: increment [
	^ self basicNew setFrom: first to: last by: increment
]

{ #category : 'initialization' }
Interval >> setFrom: first to: last by: increment [
	increment = 0 ifTrue: [ ^ self error: 'The step must not be zero' ].
	start := first.
	stop := last.
	step := increment
]

{ #category : 'accessing' }
Interval >> size [
	^ stop - start // step + 1 max: 0
]

{ #category : 'accessing' }
Interval >> at: index [
	^ (index between: 1 and: self size)
		ifTrue: [ index - 1 * step + start ]
		ifFalse: [ self errorSubscriptBounds: index ]
]

{ #category : 'accessing' }
Interval >> species [
	^ Array
]

{ #category : 'enumerating' }
Interval >> do: aBlock [
	0 to: self size - 1 do: [ :index | aBlock value: index * step + start ]
]

{ #category : 'printing' }
Interval >> printOn: aStream [
	aStream nextPut: $(; print: start; nextPutAll: ' to: '; print: stop.
	step = 1 ifFalse: [ aStream nextPutAll: ' by: '; print: step ].
	aStream nextPut: $)
]
