"
Answers what the VM sends it, so that a test can look at the message.
"
Class {
	#name : 'ProbeEcho',
	#superclass : 'Object',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}

{ #category : 'messages from the VM' }
ProbeEcho >> doesNotUnderstand: aMessage [

	^ aMessage
]

{ #category : 'messages from the VM' }
ProbeEcho >> cannotInterpret: aMessage [

	^ { #cannotInterpret. aMessage }
]

{ #category : 'messages from the VM' }
ProbeEcho >> run: selector with: arguments in: receiver [

	^ { selector. arguments. receiver }
]

{ #category : 'messages from the VM' }
ProbeEcho >> mustBeBoolean [
	"Have the jump, which must be one byte long, test again."

	thisContext sender pc: thisContext sender pc - 1.
	^ true
]

{ #category : 'special selectors' }
ProbeEcho >> + other [

	^ { #+. other }
]

{ #category : 'special selectors' }
ProbeEcho >> - other [

	^ { #-. other }
]

{ #category : 'special selectors' }
ProbeEcho >> < other [

	^ { #<. other }
]

{ #category : 'special selectors' }
ProbeEcho >> > other [

	^ { #>. other }
]

{ #category : 'special selectors' }
ProbeEcho >> <= other [

	^ { #<=. other }
]

{ #category : 'special selectors' }
ProbeEcho >> >= other [

	^ { #>=. other }
]

{ #category : 'special selectors' }
ProbeEcho >> = other [

	^ { #=. other }
]

{ #category : 'special selectors' }
ProbeEcho >> ~= other [

	^ { #~=. other }
]

{ #category : 'special selectors' }
ProbeEcho >> * other [

	^ { #*. other }
]

{ #category : 'special selectors' }
ProbeEcho >> / other [

	^ { #/. other }
]

{ #category : 'special selectors' }
ProbeEcho >> \\ other [

	^ { #\\. other }
]

{ #category : 'special selectors' }
ProbeEcho >> @ other [

	^ { #@. other }
]

{ #category : 'special selectors' }
ProbeEcho >> // other [

	^ { #//. other }
]

{ #category : 'special selectors' }
ProbeEcho >> bitShift: other [

	^ { #bitShift:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> bitAnd: other [

	^ { #bitAnd:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> bitOr: other [

	^ { #bitOr:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> at: other [

	^ { #at:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> nextPut: other [

	^ { #nextPut:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> value: other [

	^ { #value:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> do: other [

	^ { #do:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> new: other [

	^ { #new:. other }
]

{ #category : 'special selectors' }
ProbeEcho >> size [

	^ #size
]

{ #category : 'special selectors' }
ProbeEcho >> next [

	^ #next
]

{ #category : 'special selectors' }
ProbeEcho >> atEnd [

	^ #atEnd
]

{ #category : 'special selectors' }
ProbeEcho >> value [

	^ #value
]

{ #category : 'special selectors' }
ProbeEcho >> new [

	^ #new
]

{ #category : 'special selectors' }
ProbeEcho >> x [

	^ #x
]

{ #category : 'special selectors' }
ProbeEcho >> y [

	^ #y
]

{ #category : 'special selectors' }
ProbeEcho >> at: index put: value [

	^ { #at:put:. index. value }
]
