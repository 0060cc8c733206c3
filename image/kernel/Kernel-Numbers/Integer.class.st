"
The methods here work on integers of any size, through the LargeIntegers plugin.
"
Class {
	#name : 'Integer',
	#superclass : 'Number',
	#category : 'Kernel-Numbers',
	#package : 'Kernel-Numbers'
}

{ #category : 'arithmetic' }
Integer >> + aNumber [
	aNumber isInteger ifFalse: [ ^ aNumber adaptToInteger: self andSend: #+ ].
	^ (self negative == aNumber negative ifTrue: [ self digitAdd: aNumber ]
		ifFalse: [ self digitSubtract: aNumber ]) normalize
]

{ #category : 'arithmetic' }
Integer >> - aNumber [
	aNumber isInteger ifFalse: [ ^ aNumber adaptToInteger: self andSend: #- ].
	^ (self negative == aNumber negative ifTrue: [ self digitSubtract: aNumber ]
		ifFalse: [ self digitAdd: aNumber ]) normalize
]

{ #category : 'arithmetic' }
Integer >> * aNumber [
	aNumber isInteger ifFalse: [ ^ aNumber adaptToInteger: self andSend: #* ].
	^ (self digitMultiply: aNumber neg: self negative ~~ aNumber negative) normalize
]

{ #category : 'arithmetic' }
Integer >> / aNumber [
	aNumber isInteger ifFalse: [ ^ aNumber adaptToInteger: self andSend: #/ ].
	^ Fraction reducing: self over: aNumber
]

{ #category : 'arithmetic' }
Integer >> quo: aNumber [
	aNumber isInteger ifFalse: [ ^ super quo: aNumber ].
	aNumber = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: self ].
	^ (self digitDiv: aNumber neg: self negative ~~ aNumber negative) first normalize
]

{ #category : 'arithmetic' }
Integer >> // aNumber [
	| quotient |
	aNumber isInteger ifFalse: [ ^ super // aNumber ].
	aNumber = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: self ].
	quotient := self quo: aNumber.
	^ (self negative ~~ aNumber negative and: [ quotient * aNumber ~= self ])
		ifTrue: [ quotient - 1 ]
		ifFalse: [ quotient ]
]

{ #category : 'arithmetic' }
Integer >> \\ aNumber [
	^ aNumber = 0 ifTrue: [ ZeroDivide signalWithDividend: self ] ifFalse: [ super \\ aNumber ]
]

{ #category : 'arithmetic' }
Integer >> gcd: anInteger [
	| a b rest |
	a := self abs.
	b := anInteger abs.
	[ b = 0 ] whileFalse: [
		rest := a \\ b.
		a := b.
		b := rest ].
	^ a
]

{ #category : 'arithmetic' }
Integer >> lcm: anInteger [
	^ (self // (self gcd: anInteger) * anInteger) abs
]

{ #category : 'arithmetic' }
Integer >> factorial [
	self < 0 ifTrue: [ ^ DomainError signal: 'A negative number has no factorial' ].
	^ 1 productUpTo: (self max: 1)
]

{ #category : 'arithmetic' }
Integer >> sqrt [
	| root |
	root := super sqrt.
	^ (root isFinite and: [ root truncated squared = self ])
		ifTrue: [ root truncated ]
		ifFalse: [ root ]
]

{ #category : 'comparing' }
Integer >> < aNumber [
	^ aNumber isInteger
		ifTrue: [ (self compareWith: aNumber) < 0 ]
		ifFalse: [ aNumber adaptToInteger: self andCompare: #< ]
]

{ #category : 'comparing' }
Integer >> > aNumber [
	^ aNumber isInteger
		ifTrue: [ (self compareWith: aNumber) > 0 ]
		ifFalse: [ aNumber adaptToInteger: self andCompare: #> ]
]

{ #category : 'comparing' }
Integer >> <= aNumber [
	^ aNumber isInteger
		ifTrue: [ (self compareWith: aNumber) <= 0 ]
		ifFalse: [ aNumber adaptToInteger: self andCompare: #<= ]
]

{ #category : 'comparing' }
Integer >> >= aNumber [
	^ aNumber isInteger
		ifTrue: [ (self compareWith: aNumber) >= 0 ]
		ifFalse: [ aNumber adaptToInteger: self andCompare: #>= ]
]

{ #category : 'comparing' }
Integer >> = aNumber [
	aNumber isNumber ifFalse: [ ^ false ].
	^ aNumber isInteger
		ifTrue: [ (self compareWith: aNumber) = 0 ]
		ifFalse: [ aNumber adaptToInteger: self andCompare: #= ]
]

{ #category : 'comparing' }
Integer >> hashMultiply [
	<primitive: 159>
	^ (self bitAnd: 16rFFFFFFF) * 1664525 bitAnd: 16rFFFFFFF
]

{ #category : 'bits' }
Integer >> bitAnd: anInteger [
	"The plugin takes only integers that are not negative; the others are complements of those."
	anInteger negative ifTrue: [
		^ self negative
			ifTrue: [ (self bitInvert bitOr: anInteger bitInvert) bitInvert ]
			ifFalse: [ self - (self bitAnd: anInteger bitInvert) ] ].
	^ self negative
		ifTrue: [ anInteger bitAnd: self ]
		ifFalse: [ (self digitBitAnd: anInteger) normalize ]
]

{ #category : 'bits' }
Integer >> bitOr: anInteger [
	^ self + anInteger - (self bitAnd: anInteger)
]

{ #category : 'bits' }
Integer >> bitXor: anInteger [
	^ self + anInteger - (2 * (self bitAnd: anInteger))
]

{ #category : 'bits' }
Integer >> bitInvert [
	^ -1 - self
]

{ #category : 'bits' }
Integer >> bitShift: count [
	self = 0 ifTrue: [ ^ 0 ].
	(count < 0 and: [ self negative ]) ifTrue: [ ^ (self bitInvert bitShift: count) bitInvert ].
	(count < 0 and: [ count negated >= self highBit ]) ifTrue: [ ^ 0 ].
	^ (self bitShiftMagnitude: count) normalize
]

{ #category : 'bits' }
Integer >> << count [
	^ self bitShift: count
]

{ #category : 'bits' }
Integer >> >> count [
	^ self bitShift: 0 - count
]

{ #category : 'bits' }
Integer >> & anInteger [
	^ self bitAnd: anInteger
]

{ #category : 'bits' }
Integer >> | anInteger [
	^ self bitOr: anInteger
]

{ #category : 'bits' }
Integer >> bitAt: index [
	^ (self bitShift: 1 - index) bitAnd: 1
]

{ #category : 'bits' }
Integer >> anyMask: mask [
	^ (self bitAnd: mask) ~= 0
]

{ #category : 'bits' }
Integer >> allMask: mask [
	^ (self bitAnd: mask) = mask
]

{ #category : 'bits' }
Integer >> noMask: mask [
	^ (self bitAnd: mask) = 0
]

{ #category : 'bits' }
Integer >> highBit [
	^ self negative
		ifTrue: [ DomainError signal: 'A negative integer has no highest bit' ]
		ifFalse: [ self highBitOfMagnitude ]
]

{ #category : 'bits' }
Integer >> lowBit [
	^ (self bitAnd: self negated) highBit
]

{ #category : 'testing' }
Integer >> isInteger [
	^ true
]

{ #category : 'testing' }
Integer >> isFraction [
	^ true
]

{ #category : 'testing' }
Integer >> isLiteral [
	^ true
]

{ #category : 'testing' }
Integer >> isPowerOfTwo [
	^ self > 0 and: [ self noMask: self - 1 ]
]

{ #category : 'testing' }
Integer >> isPrime [
	| divisor |
	self < 4 ifTrue: [ ^ self > 1 ].
	self even ifTrue: [ ^ false ].
	divisor := 3.
	[ divisor * divisor <= self ] whileTrue: [
		self \\ divisor = 0 ifTrue: [ ^ false ].
		divisor := divisor + 2 ].
	^ true
]

{ #category : 'converting' }
Integer >> truncated [
	^ self
]

{ #category : 'converting' }
Integer >> floor [
	^ self
]

{ #category : 'converting' }
Integer >> ceiling [
	^ self
]

{ #category : 'converting' }
Integer >> rounded [
	^ self
]

{ #category : 'converting' }
Integer >> normalize [
	^ self
]

{ #category : 'converting' }
Integer >> numerator [
	^ self
]

{ #category : 'converting' }
Integer >> denominator [
	^ 1
]

{ #category : 'converting' }
Integer >> asFraction [
	^ self
]

{ #category : 'converting' }
Integer >> asCharacter [
	^ Character value: self
]

{ #category : 'converting' }
Integer >> asFloat [
	^ self negative
		ifTrue: [ self negated asFloat negated ]
		ifFalse: [ self asFloatTimesTwoPower: 0 ]
]

{ #category : 'converting' }
Integer >> asFloatTimesTwoPower: exponent [
	"For a receiver that is not negative. Rounds once, to the nearest float and on a tie to even."
	| excess kept rest half |
	excess := self highBit - 53 max: -1074 - exponent.
	excess <= 0 ifTrue: [ ^ self asFloat timesTwoPower: exponent ].
	kept := self >> excess.
	rest := self - (kept << excess).
	half := 1 << (excess - 1).
	(rest > half or: [ rest = half and: [ kept odd ] ]) ifTrue: [ kept := kept + 1 ].
	^ kept asFloat timesTwoPower: exponent + excess
]

{ #category : 'enumerating' }
Integer >> timesRepeat: aBlock [
	1 to: self do: [ :each | aBlock value ]
]

{ #category : 'printing' }
Integer >> printOn: aStream [
	self printOn: aStream base: 10
]

{ #category : 'printing' }
Integer >> printOn: aStream base: base [
	aStream nextPutAll: (self printString: base)
]

{ #category : 'printing' }
Integer >> printString [
	^ self printString: 10
]

{ #category : 'printing' }
Integer >> printString: base [
	"Splits a long number in two, so that the divisions are few and balanced."
	| lowDigits divisor high |
	self negative ifTrue: [ ^ '-' , (self negated printString: base) ].
	lowDigits := self highBit // base highBit // 2.
	divisor := base raisedTo: lowDigits.
	high := self quo: divisor.
	^ (high printString: base)
		, (self - (high * divisor) printPaddedWith: $0 to: lowDigits base: base)
]

{ #category : 'printing' }
Integer >> printStringHex [
	^ self printString: 16
]

{ #category : 'printing' }
Integer >> radix: base [
	^ self printString: base
]

{ #category : 'printing' }
Integer >> hex [
	^ self printStringRadix: 16
]

{ #category : 'printing' }
Integer >> printPaddedWith: aCharacter to: width [
	^ self printPaddedWith: aCharacter to: width base: 10
]

{ #category : 'printing' }
Integer >> printPaddedWith: aCharacter to: width base: base [
	^ (self printString: base) padLeftTo: width with: aCharacter
]

{ #category : 'printing' }
Integer >> printStringRadix: base [
	^ (self negative ifTrue: [ '-' ] ifFalse: [ '' ]) , base printString , 'r'
		, (self abs printString: base)
]

{ #category : 'benchmarks' }
Integer >> benchFib [
	"Answers the number of sends that it made."
	^ self < 2 ifTrue: [ 1 ] ifFalse: [ (self - 1) benchFib + (self - 2) benchFib + 1 ]
]

{ #category : 'benchmarks' }
Integer >> benchmark [
	"The sieve of Eratosthenes over 8190 flags, repeated. One round counts as 500,000 bytecodes."
	| limit isPrime stride multiple found |
	limit := 8190.
	1 to: self do: [ :round |
		found := 0.
		isPrime := (Array new: limit) atAllPut: true.
		1 to: limit do: [ :index |
			(isPrime at: index) ifTrue: [
				stride := index + 1.
				multiple := index + stride.
				[ multiple <= limit ] whileTrue: [
					isPrime at: multiple put: false.
					multiple := multiple + stride ].
				found := found + 1 ] ] ].
	^ found
]

{ #category : 'benchmarks' }
Integer >> tinyBenchmarks [
	"Each workload grows until it takes a second."
	| rounds depth sends sieveTime sendTime |
	rounds := 1.
	[ (sieveTime := [ rounds benchmark ] millisecondsToRun) < 1000 ] whileTrue: [
		rounds := rounds * 2 ].
	depth := 28.
	[ (sendTime := [ sends := depth benchFib ] millisecondsToRun) < 1000 ] whileTrue: [
		depth := depth + 1 ].
	^ (rounds * 500000 * 1000 // sieveTime) printString , ' bytecodes/sec; '
		, (sends * 1000 // sendTime) printString , ' sends/sec'
]

{ #category : 'private' }
Integer >> productUpTo: last [
	| middle |
	self = last ifTrue: [ ^ self ].
	middle := self + last // 2.
	^ (self productUpTo: middle) * (middle + 1 productUpTo: last)
]

{ #category : 'private' }
Integer >> compareWith: anInteger [
	self negative == anInteger negative ifFalse: [ ^ self negative ifTrue: [ -1 ] ifFalse: [ 1 ] ].
	^ self negative
		ifTrue: [ anInteger digitCompare: self ]
		ifFalse: [ self digitCompare: anInteger ]
]

{ #category : 'private' }
Integer >> digitCompare: anInteger [
	<primitive: 'primDigitCompare' module: 'LargeIntegers'>
	^ self primitiveFailed
]

{ #category : 'private' }
Integer >> digitAdd: anInteger [
	<primitive: 'primDigitAdd' module: 'LargeIntegers' error: code>
	^ self failed: code retry: [ self digitAdd: anInteger ]
]

{ #category : 'private' }
Integer >> digitSubtract: anInteger [
	<primitive: 'primDigitSubtract' module: 'LargeIntegers' error: code>
	^ self failed: code retry: [ self digitSubtract: anInteger ]
]

{ #category : 'private' }
Integer >> digitMultiply: anInteger neg: isNegative [
	<primitive: 'primDigitMultiplyNegative' module: 'LargeIntegers' error: code>
	^ self failed: code retry: [ self digitMultiply: anInteger neg: isNegative ]
]

{ #category : 'private' }
Integer >> digitDiv: anInteger neg: isNegative [
	<primitive: 'primDigitDivNegative' module: 'LargeIntegers' error: code>
	^ self failed: code retry: [ self digitDiv: anInteger neg: isNegative ]
]

{ #category : 'private' }
Integer >> digitBitAnd: anInteger [
	<primitive: 'primDigitBitAnd' module: 'LargeIntegers' error: code>
	^ self failed: code retry: [ self digitBitAnd: anInteger ]
]

{ #category : 'private' }
Integer >> bitShiftMagnitude: count [
	<primitive: 'primDigitBitShiftMagnitude' module: 'LargeIntegers' error: code>
	^ self
		failed: (count isInteger ifTrue: [ #'insufficient object memory' ] ifFalse: [ code ])
		retry: [ self bitShiftMagnitude: count ]
]

{ #category : 'private' }
Integer >> failed: code retry: aBlock [
	"Try once more after a collection. The second failure comes from a send inside aBlock."
	| isRetry |
	isRetry := thisContext sender sender selector == thisContext sender selector.
	(#( #'insufficient object memory' #'insufficient C memory' ) includes: code) ifFalse: [
		^ PrimitiveFailed signalFor: thisContext sender selector in: self class ].
	isRetry ifTrue: [ ^ OutOfMemory signal: 'There is no room for so large an integer' ].
	Smalltalk garbageCollect.
	^ aBlock value
]
