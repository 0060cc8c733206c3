"
8-bit elements.
"
Class {
	#name : 'ProbeBytes',
	#superclass : 'Probe',
	#type : 'bytes',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
