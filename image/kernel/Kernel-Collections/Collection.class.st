"
Everything here is built on #do:.
"
Class {
	#name : 'Collection',
	#superclass : 'Object',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
Collection class >> with: first [
	^ self withAll: { first }
]

{ #category : 'instance creation' }
Collection class >> with: first with: second [
	^ self withAll: { first. second }
]

{ #category : 'instance creation' }
Collection class >> with: first with: second with: third [
	^ self withAll: { first. second. third }
]

{ #category : 'instance creation' }
Collection class >> with: first with: second with: third with: fourth [
	^ self withAll: { first. second. third. fourth }
]

{ #category : 'instance creation' }
Collection class >> withAll: aCollection [
	^ self new addAll: aCollection; yourself
]

{ #category : 'instance creation' }
Collection class >> newFrom: aCollection [
	^ self withAll: aCollection
]

{ #category : 'accessing' }
Collection >> size [
	^ self inject: 0 into: [ :count :each | count + 1 ]
]

{ #category : 'accessing' }
Collection >> anyOne [
	self do: [ :each | ^ each ].
	^ self errorEmpty
]

{ #category : 'adding' }
Collection >> add: anObject [
	^ self subclassResponsibility
]

{ #category : 'adding' }
Collection >> addAll: aCollection [
	aCollection do: [ :each | self add: each ].
	^ aCollection
]

{ #category : 'removing' }
Collection >> remove: anObject [
	^ self remove: anObject ifAbsent: [ NotFound signalFor: anObject ]
]

{ #category : 'removing' }
Collection >> removeAll: aCollection [
	aCollection do: [ :each | self remove: each ].
	^ aCollection
]

{ #category : 'testing' }
Collection >> isCollection [
	^ true
]

{ #category : 'testing' }
Collection >> isSequenceable [
	^ false
]

{ #category : 'testing' }
Collection >> isEmpty [
	^ self size = 0
]

{ #category : 'testing' }
Collection >> isEmptyOrNil [
	^ self isEmpty
]

{ #category : 'testing' }
Collection >> notEmpty [
	^ self isEmpty not
]

{ #category : 'testing' }
Collection >> isNotEmpty [
	^ self isEmpty not
]

{ #category : 'testing' }
Collection >> ifEmpty: aBlock [
	^ self isEmpty ifTrue: [ aBlock value ] ifFalse: [ self ]
]

{ #category : 'testing' }
Collection >> ifNotEmpty: aBlock [
	^ self isEmpty ifTrue: [ self ] ifFalse: [ aBlock cull: self ]
]

{ #category : 'testing' }
Collection >> ifEmpty: emptyBlock ifNotEmpty: aBlock [
	^ self isEmpty ifTrue: [ emptyBlock value ] ifFalse: [ aBlock cull: self ]
]

{ #category : 'testing' }
Collection >> ifNotEmpty: aBlock ifEmpty: emptyBlock [
	^ self ifEmpty: emptyBlock ifNotEmpty: aBlock
]

{ #category : 'testing' }
Collection >> includes: anObject [
	^ self anySatisfy: [ :each | each = anObject ]
]

{ #category : 'testing' }
Collection >> identityIncludes: anObject [
	^ self anySatisfy: [ :each | each == anObject ]
]

{ #category : 'testing' }
Collection >> includesAll: aCollection [
	^ aCollection allSatisfy: [ :each | self includes: each ]
]

{ #category : 'testing' }
Collection >> anySatisfy: aBlock [
	self do: [ :each | (aBlock value: each) ifTrue: [ ^ true ] ].
	^ false
]

{ #category : 'testing' }
Collection >> allSatisfy: aBlock [
	self do: [ :each | (aBlock value: each) ifFalse: [ ^ false ] ].
	^ true
]

{ #category : 'testing' }
Collection >> noneSatisfy: aBlock [
	^ (self anySatisfy: aBlock) not
]

{ #category : 'testing' }
Collection >> includesAny: aCollection [
	^ aCollection anySatisfy: [ :each | self includes: each ]
]

{ #category : 'enumerating' }
Collection >> do: aBlock [
	^ self subclassResponsibility
]

{ #category : 'enumerating' }
Collection >> do: aBlock separatedBy: separatorBlock [
	| isFirst |
	isFirst := true.
	self do: [ :each |
		isFirst ifFalse: [ separatorBlock value ].
		isFirst := false.
		aBlock value: each ]
]

{ #category : 'enumerating' }
Collection >> collect: aBlock [
	| result |
	result := self copyEmpty.
	self do: [ :each | result add: (aBlock value: each) ].
	^ result
]

{ #category : 'enumerating' }
Collection >> collect: aBlock as: aClass [
	^ aClass withAll: (self asArray collect: aBlock)
]

{ #category : 'enumerating' }
Collection >> select: aBlock [
	| result |
	result := self copyEmpty.
	self do: [ :each | (aBlock value: each) ifTrue: [ result add: each ] ].
	^ result
]

{ #category : 'enumerating' }
Collection >> reject: aBlock [
	^ self select: [ :each | (aBlock value: each) not ]
]

{ #category : 'enumerating' }
Collection >> select: selectBlock thenCollect: collectBlock [
	^ (self select: selectBlock) collect: collectBlock
]

{ #category : 'enumerating' }
Collection >> flatCollect: aBlock [
	^ Array streamContents: [ :stream |
		self do: [ :each | stream nextPutAll: (aBlock value: each) ] ]
]

{ #category : 'enumerating' }
Collection >> detect: aBlock [
	^ self detect: aBlock ifNone: [ NotFound signal: 'No element satisfies the block' ]
]

{ #category : 'enumerating' }
Collection >> detect: aBlock ifNone: noneBlock [
	self do: [ :each | (aBlock value: each) ifTrue: [ ^ each ] ].
	^ noneBlock value
]

{ #category : 'enumerating' }
Collection >> detect: aBlock ifFound: foundBlock ifNone: noneBlock [
	^ foundBlock cull: (self detect: aBlock ifNone: [ ^ noneBlock value ])
]

{ #category : 'enumerating' }
Collection >> inject: initial into: aBlock [
	| result |
	result := initial.
	self do: [ :each | result := aBlock value: result value: each ].
	^ result
]

{ #category : 'enumerating' }
Collection >> reduce: aBlock [
	^ self asArray allButFirst inject: self anyOne into: aBlock
]

{ #category : 'enumerating' }
Collection >> count: aBlock [
	^ self
		inject: 0
		into: [ :count :each | (aBlock value: each) ifTrue: [ count + 1 ] ifFalse: [ count ] ]
]

{ #category : 'enumerating' }
Collection >> occurrencesOf: anObject [
	^ self count: [ :each | each = anObject ]
]

{ #category : 'enumerating' }
Collection >> groupedBy: aBlock [
	| groups |
	groups := Dictionary new.
	self do: [ :each |
		(groups at: (aBlock value: each) ifAbsentPut: [ OrderedCollection new ]) add: each ].
	^ groups
]

{ #category : 'enumerating' }
Collection >> detectMin: aBlock [
	^ self reduce: [ :best :each |
		(aBlock value: each) < (aBlock value: best) ifTrue: [ each ] ifFalse: [ best ] ]
]

{ #category : 'enumerating' }
Collection >> collect: collectBlock thenSelect: selectBlock [
	^ (self collect: collectBlock) select: selectBlock
]

{ #category : 'enumerating' }
Collection >> select: selectBlock thenDo: aBlock [
	(self select: selectBlock) do: aBlock
]

{ #category : 'arithmetic' }
Collection >> sum [
	^ self inject: 0 into: [ :sum :each | sum + each ]
]

{ #category : 'arithmetic' }
Collection >> sum: aBlock [
	^ self inject: 0 into: [ :sum :each | sum + (aBlock value: each) ]
]

{ #category : 'arithmetic' }
Collection >> average [
	^ self sum / self size
]

{ #category : 'arithmetic' }
Collection >> max [
	^ self inject: self anyOne into: [ :best :each | best max: each ]
]

{ #category : 'arithmetic' }
Collection >> min [
	^ self inject: self anyOne into: [ :best :each | best min: each ]
]

{ #category : 'arithmetic' }
Collection >> detectMax: aBlock [
	^ self reduce: [ :best :each |
		(aBlock value: each) > (aBlock value: best) ifTrue: [ each ] ifFalse: [ best ] ]
]

{ #category : 'copying' }
Collection >> copyEmpty [
	^ self species new
]

{ #category : 'copying' }
Collection >> copyWithout: anObject [
	^ self reject: [ :each | each = anObject ]
]

{ #category : 'converting' }
Collection >> asArray [
	^ Array withAll: self
]

{ #category : 'converting' }
Collection >> asByteArray [
	^ ByteArray withAll: self
]

{ #category : 'converting' }
Collection >> asOrderedCollection [
	^ OrderedCollection withAll: self
]

{ #category : 'converting' }
Collection >> asSet [
	^ Set withAll: self
]

{ #category : 'converting' }
Collection >> asIdentitySet [
	^ IdentitySet withAll: self
]

{ #category : 'converting' }
Collection >> asDictionary [
	^ Dictionary withAll: self
]

{ #category : 'converting' }
Collection >> asSortedCollection [
	^ SortedCollection withAll: self
]

{ #category : 'converting' }
Collection >> asSortedCollection: aBlock [
	^ (SortedCollection sortBlock: aBlock) addAll: self; yourself
]

{ #category : 'converting' }
Collection >> sorted [
	^ self sorted: [ :a :b | a <= b ]
]

{ #category : 'converting' }
Collection >> sorted: aBlock [
	^ (Array withAll: self) sort: aBlock
]

{ #category : 'converting' }
Collection >> asBag [
	^ Bag withAll: self
]

{ #category : 'printing' }
Collection >> printOn: aStream [
	super printOn: aStream.
	self printElementsOn: aStream
]

{ #category : 'printing' }
Collection >> printElementsOn: aStream [
	aStream nextPut: $(.
	self do: [ :each | aStream print: each ] separatedBy: [ aStream space ].
	aStream nextPut: $)
]

{ #category : 'errors' }
Collection >> errorEmpty [
	^ CollectionIsEmpty signal: 'This ' , self class name , ' is empty'
]
