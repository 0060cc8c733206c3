"
A Unicode code point. Case and letters are known for Latin-1; the rest count as caseless letters.
"
Class {
	#name : 'Character',
	#superclass : 'Magnitude',
	#type : 'immediate',
	#category : 'Kernel-Objects',
	#package : 'Kernel-Objects'
}

{ #category : 'instance creation' }
Character class >> value: anInteger [
	<primitive: 170>
	^ self error: anInteger printString , ' is not a character code'
]

{ #category : 'instance creation' }
Character class >> codePoint: anInteger [
	^ self value: anInteger
]

{ #category : 'instance creation' }
Character class >> digitValue: anInteger [
	^ '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ' at: anInteger + 1
]

{ #category : 'instance creation' }
Character class >> cr [
	^ self value: 13
]

{ #category : 'instance creation' }
Character class >> lf [
	^ self value: 10
]

{ #category : 'instance creation' }
Character class >> tab [
	^ self value: 9
]

{ #category : 'instance creation' }
Character class >> space [
	^ self value: 32
]

{ #category : 'converting' }
Character >> asInteger [
	<primitive: 171>
	^ self primitiveFailed
]

{ #category : 'converting' }
Character >> value [
	<primitive: 171>
	^ self primitiveFailed
]

{ #category : 'converting' }
Character >> codePoint [
	^ self asInteger
]

{ #category : 'converting' }
Character >> asciiValue [
	^ self asInteger
]

{ #category : 'converting' }
Character >> asCharacter [
	^ self
]

{ #category : 'converting' }
Character >> asString [
	^ String with: self
]

{ #category : 'converting' }
Character >> asSymbol [
	^ self asString asSymbol
]

{ #category : 'converting' }
Character >> asLowercase [
	^ self isUppercase ifTrue: [ Character value: self asInteger + 32 ] ifFalse: [ self ]
]

{ #category : 'converting' }
Character >> asUppercase [
	^ self isLowercase ifTrue: [ Character value: self asInteger - 32 ] ifFalse: [ self ]
]

{ #category : 'converting' }
Character >> digitValue [
	self isDigit ifTrue: [ ^ self asInteger - 48 ].
	^ (self asUppercase between: $A and: $Z)
		ifTrue: [ self asUppercase asInteger - 55 ]
		ifFalse: [ -1 ]
]

{ #category : 'converting' }
Character >> to: aCharacter [
	^ (self asInteger to: aCharacter asInteger) collect: [ :code | Character value: code ]
]

{ #category : 'comparing' }
Character >> < other [
	^ self asInteger < other asInteger
]

{ #category : 'comparing' }
Character >> basicIdentityHash [
	^ self asInteger
]

{ #category : 'comparing' }
Character >> hash [
	^ self asInteger
]

{ #category : 'testing' }
Character >> isCharacter [
	^ true
]

{ #category : 'testing' }
Character >> isLiteral [
	^ true
]

{ #category : 'testing' }
Character >> isDigit [
	^ self asInteger between: 48 and: 57
]

{ #category : 'testing' }
Character >> isLetter [
	^ self isLowercase or: [
		self isUppercase or: [ self asInteger > 254 or: [ self asInteger = 223 ] ] ]
]

{ #category : 'testing' }
Character >> isAlphaNumeric [
	^ self isLetter or: [ self isDigit ]
]

{ #category : 'testing' }
Character >> isLowercase [
	| code |
	code := self asInteger.
	^ (code between: 97 and: 122) or: [ (code between: 224 and: 254) and: [ code ~= 247 ] ]
]

{ #category : 'testing' }
Character >> isUppercase [
	| code |
	code := self asInteger.
	^ (code between: 65 and: 90) or: [ (code between: 192 and: 222) and: [ code ~= 215 ] ]
]

{ #category : 'testing' }
Character >> isSeparator [
	^ #( 32 10 13 9 12 ) includes: self asInteger
]

{ #category : 'testing' }
Character >> isVowel [
	^ 'AEIOU' includes: self asUppercase
]

{ #category : 'copying' }
Character >> shallowCopy [
]

{ #category : 'printing' }
Character >> printOn: aStream [
	(self asInteger > 32 and: [ self asInteger ~= 127 ]) ifTrue: [
		^ aStream nextPut: $$; nextPut: self ].
	aStream nextPutAll: 'Character '.
	(#( space lf cr tab ) detect: [ :name | (Character perform: name) == self ] ifNone: [ nil ])
		ifNil: [ aStream nextPutAll: 'value: '; print: self asInteger ]
		ifNotNil: [ :name | aStream nextPutAll: name ]
]

{ #category : 'printing' }
Character >> putOn: aStream [
	aStream nextPut: self
]
