"
16-bit elements.
"
Class {
	#name : 'ProbeShorts',
	#superclass : 'Probe',
	#type : 'DoubleByteLayout',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
