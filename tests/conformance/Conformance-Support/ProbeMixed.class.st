"
Two named slots, then indexed pointers.
"
Class {
	#name : 'ProbeMixed',
	#superclass : 'ProbeFixed',
	#type : 'variable',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
