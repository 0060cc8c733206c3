"
Indexed pointers.
"
Class {
	#name : 'ProbePointers',
	#superclass : 'Probe',
	#type : 'variable',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
