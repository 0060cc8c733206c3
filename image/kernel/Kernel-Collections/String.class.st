"
Characters. A ByteString turns into a WideString when it is given a character above 255.
"
Class {
	#name : 'String',
	#superclass : 'ArrayedCollection',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}

{ #category : 'instance creation' }
String class >> new: size [
	^ (self == String ifTrue: [ ByteString ] ifFalse: [ self ]) basicNew: size
]

{ #category : 'instance creation' }
String class >> cr [
	^ self with: Character cr
]

{ #category : 'instance creation' }
String class >> lf [
	^ self with: Character lf
]

{ #category : 'instance creation' }
String class >> crlf [
	^ self with: Character cr with: Character lf
]

{ #category : 'instance creation' }
String class >> tab [
	^ self with: Character tab
]

{ #category : 'instance creation' }
String class >> empty [
	^ ''
]

{ #category : 'accessing' }
String >> at: index [
	<primitive: 63>
	^ self errorBadIndex: index
]

{ #category : 'accessing' }
String >> at: index put: aCharacter [
	<primitive: 64>
	^ self failedToStore: aCharacter at: index
]

{ #category : 'accessing' }
String >> numArgs [
	^ (self first isLetter or: [ self first == $_ ])
		ifTrue: [ self occurrencesOf: $: ]
		ifFalse: [ 1 ]
]

{ #category : 'comparing' }
String >> = other [
	^ other isString and: [ self size = other size and: [ (self compareWith: other) = 0 ] ]
]

{ #category : 'comparing' }
String >> < other [
	^ (self compareWith: other) < 0
]

{ #category : 'comparing' }
String >> <= other [
	^ (self compareWith: other) <= 0
]

{ #category : 'comparing' }
String >> > other [
	^ (self compareWith: other) > 0
]

{ #category : 'comparing' }
String >> >= other [
	^ (self compareWith: other) >= 0
]

{ #category : 'comparing' }
String >> compareWith: other [
	"Negative, zero or positive, by code point."
	1 to: (self size min: other size) do: [ :index |
		(self at: index) == (other at: index) ifFalse: [
			^ (self at: index) asInteger - (other at: index) asInteger ] ].
	^ self size - other size
]

{ #category : 'comparing' }
String >> hash [
	^ self inject: 0 into: [ :hash :each | (hash + each asInteger) hashMultiply ]
]

{ #category : 'comparing' }
String >> sameAs: other [
	^ self asLowercase = other asLowercase
]

{ #category : 'testing' }
String >> isString [
	^ true
]

{ #category : 'testing' }
String >> isLiteral [
	^ true
]

{ #category : 'testing' }
String >> isByteString [
	^ self class isBytes
]

{ #category : 'testing' }
String >> isWideString [
	^ self isByteString not
]

{ #category : 'testing' }
String >> isAllDigits [
	^ self notEmpty and: [ self allSatisfy: [ :each | each isDigit ] ]
]

{ #category : 'testing' }
String >> includesSubstring: aString [
	^ aString isEmpty or: [ (self findString: aString) > 0 ]
]

{ #category : 'testing' }
String >> findString: aString [
	^ self indexOfSubCollection: aString
]

{ #category : 'testing' }
String >> findString: aString startingAt: start [
	^ self indexOfSubCollection: aString startingAt: start
]

{ #category : 'testing' }
String >> match: aString [
	"I am a pattern in which * stands for any run of characters and # for any one. Case is ignored."
	self isEmpty ifTrue: [ ^ aString isEmpty ].
	self first == $* ifTrue: [
		^ (0 to: aString size) anySatisfy: [ :count |
			self allButFirst match: (aString allButFirst: count) ] ].
	^ aString notEmpty and: [
		(self first == $# or: [ self first asLowercase == aString first asLowercase ]) and: [
			self allButFirst match: aString allButFirst ] ]
]

{ #category : 'converting' }
String >> asString [
	^ self
]

{ #category : 'converting' }
String >> asSymbol [
	^ Symbol intern: self
]

{ #category : 'converting' }
String >> asLowercase [
	^ self collect: [ :each | each asLowercase ]
]

{ #category : 'converting' }
String >> asUppercase [
	^ self collect: [ :each | each asUppercase ]
]

{ #category : 'converting' }
String >> capitalized [
	^ self ifNotEmpty: [ (self first: 1) asUppercase , self allButFirst ]
]

{ #category : 'converting' }
String >> asNumber [
	^ Number readFrom: self trimBoth
]

{ #category : 'converting' }
String >> asInteger [
	"The first integer in me, or nil."
	| start value |
	start := self findFirst: [ :each | each isDigit ].
	start = 0 ifTrue: [ ^ nil ].
	value := (NumberParser on: (self readStream position: start - 1)) nextDigitsBase: 10.
	^ (start > 1 and: [ (self at: start - 1) == $- ]) ifTrue: [ value negated ] ifFalse: [ value ]
]

{ #category : 'converting' }
String >> asByteArray [
	^ self collect: [ :each | each asInteger ] as: ByteArray
]

{ #category : 'converting' }
String >> asFileReference [
	^ FileReference path: self
]

{ #category : 'converting' }
String >> utf8Encoded [
	^ ByteArray streamContents: [ :stream |
		self do: [ :each |
			| code extra |
			code := each asInteger.
			extra := (code > 16r7F) asBit + (code > 16r7FF) asBit + (code > 16rFFFF) asBit.
			stream nextPut: (#[ 0 16rC0 16rE0 16rF0 ] at: extra + 1) + (code >> (6 * extra)).
			extra - 1 to: 0 by: -1 do: [ :rest |
				stream nextPut: 16r80 + (code >> (6 * rest) bitAnd: 63) ] ] ]
]

{ #category : 'splitting' }
String >> substrings [
	^ self substringsSeparatedBy: [ :each | each isSeparator ]
]

{ #category : 'splitting' }
String >> substrings: separators [
	^ self substringsSeparatedBy: [ :each | separators includes: each ]
]

{ #category : 'splitting' }
String >> findTokens: separators [
	^ (self substrings: separators asString) asOrderedCollection
]

{ #category : 'splitting' }
String >> substringsSeparatedBy: aBlock [
	| start |
	start := 1.
	^ Array streamContents: [ :parts |
		1 to: self size + 1 do: [ :index |
			(index > self size or: [ aBlock value: (self at: index) ]) ifTrue: [
				index > start ifTrue: [ parts nextPut: (self copyFrom: start to: index - 1) ].
				start := index + 1 ] ] ]
]

{ #category : 'splitting' }
String >> lines [
	| input |
	input := self readStream.
	^ Array streamContents: [ :lines |
		[ input atEnd ] whileFalse: [ lines nextPut: input nextLine ] ]
]

{ #category : 'splitting' }
String >> join: parts [
	^ super join: (parts asArray collect: [ :each | each asString ])
]

{ #category : 'copying' }
String >> trimBoth [
	^ self trimLeft trimRight
]

{ #category : 'copying' }
String >> trimmed [
	^ self trimBoth
]

{ #category : 'copying' }
String >> trimLeft [
	^ self readStream skipSeparators; upToEnd
]

{ #category : 'copying' }
String >> trimRight [
	^ self trimRight: [ :each | each isSeparator ]
]

{ #category : 'copying' }
String >> trimRight: aBlock [
	| stop |
	stop := self size.
	[ stop > 0 and: [ aBlock value: (self at: stop) ] ] whileTrue: [ stop := stop - 1 ].
	^ self first: stop
]

{ #category : 'copying' }
String >> padLeftTo: width [
	^ self padLeftTo: width with: Character space
]

{ #category : 'copying' }
String >> padLeftTo: width with: aCharacter [
	^ (String new: (width - self size max: 0) withAll: aCharacter) , self
]

{ #category : 'copying' }
String >> padRightTo: width [
	^ self padRightTo: width with: Character space
]

{ #category : 'copying' }
String >> padRightTo: width with: aCharacter [
	^ self , (String new: (width - self size max: 0) withAll: aCharacter)
]

{ #category : 'copying' }
String >> format: arguments [
	"Replaces {1}, or {key} when given a dictionary."
	| input |
	input := self readStream.
	^ String streamContents: [ :output |
		[ output nextPutAll: (input upTo: ${).
		input atEnd ] whileFalse: [
			| key |
			key := input upTo: $}.
			output nextPutAll: (arguments
				at: (key isAllDigits ifTrue: [ key asInteger ] ifFalse: [ key ])) asString ] ]
]

{ #category : 'printing' }
String >> printOn: aStream [
	aStream nextPut: $'.
	self do: [ :each |
		aStream nextPut: each.
		each == $' ifTrue: [ aStream nextPut: each ] ].
	aStream nextPut: $'
]
