"
Reading is built on #next, #peek and #atEnd, and writing on #nextPut:.
"
Class {
	#name : 'Stream',
	#superclass : 'Object',
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}

{ #category : 'reading' }
Stream >> next: count [
	^ self collectionSpecies streamContents: [ :result |
		[ result position < count and: [ self atEnd not ] ] whileTrue: [
			result nextPut: self next ] ]
]

{ #category : 'reading' }
Stream >> upTo: anObject [
	| element |
	^ self collectionSpecies streamContents: [ :result |
		[ self atEnd or: [ (element := self next) = anObject ] ] whileFalse: [
			result nextPut: element ] ]
]

{ #category : 'reading' }
Stream >> upToEnd [
	^ self collectionSpecies streamContents: [ :result | self do: [ :each | result nextPut: each ] ]
]

{ #category : 'reading' }
Stream >> nextLine [
	"Ends at LF, CR or CRLF. Answers nil at the end."
	| each |
	self atEnd ifTrue: [ ^ nil ].
	^ String streamContents: [ :line |
		[ (each := self next) isNil or: [ each == Character lf or: [ each == Character cr ] ] ]
			whileFalse: [ line nextPut: each ].
		each == Character cr ifTrue: [ self peekFor: Character lf ] ]
]

{ #category : 'reading' }
Stream >> peekFor: anObject [
	(self atEnd not and: [ self peek = anObject ]) ifFalse: [ ^ false ].
	self next.
	^ true
]

{ #category : 'reading' }
Stream >> skipSeparators [
	[ self atEnd not and: [ self peek isSeparator ] ] whileTrue: [ self next ]
]

{ #category : 'reading' }
Stream >> do: aBlock [
	[ self atEnd ] whileFalse: [ aBlock value: self next ]
]

{ #category : 'reading' }
Stream >> nextByte [
	^ self next
]

{ #category : 'reading' }
Stream >> nextUtf8Character [
	| code extra byte |
	code := self nextByte.
	code < 16r80 ifTrue: [ ^ Character value: code ].
	(code between: 16rC2 and: 16rF4) ifFalse: [ ^ self errorNotUtf8 ].
	extra := 1 + (code >= 16rE0) asBit + (code >= 16rF0) asBit.
	code := code bitAnd: 63 >> extra.
	extra timesRepeat: [
		((byte := self nextByte) notNil and: [ byte >> 6 = 2 ]) ifFalse: [ ^ self errorNotUtf8 ].
		code := code << 6 + (byte bitAnd: 63) ].
	^ Character value: code
]

{ #category : 'reading' }
Stream >> readStream [
	^ self
]

{ #category : 'writing' }
Stream >> nextPutAll: aCollection [
	aCollection do: [ :each | self nextPut: each ].
	^ aCollection
]

{ #category : 'writing' }
Stream >> next: count put: anObject [
	count timesRepeat: [ self nextPut: anObject ]
]

{ #category : 'writing' }
Stream >> << anObject [
	anObject putOn: self
]

{ #category : 'writing' }
Stream >> print: anObject [
	anObject printOn: self
]

{ #category : 'writing' }
Stream >> cr [
	self nextPut: Character cr
]

{ #category : 'writing' }
Stream >> lf [
	self nextPut: Character lf
]

{ #category : 'writing' }
Stream >> crlf [
	self nextPutAll: String crlf
]

{ #category : 'writing' }
Stream >> space [
	self nextPut: Character space
]

{ #category : 'writing' }
Stream >> tab [
	self nextPut: Character tab
]

{ #category : 'writing' }
Stream >> flush [
]

{ #category : 'writing' }
Stream >> close [
]

{ #category : 'errors' }
Stream >> errorNotUtf8 [
	^ self error: 'The text is not valid UTF-8'
]
