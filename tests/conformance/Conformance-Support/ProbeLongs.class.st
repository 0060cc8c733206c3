"
64-bit elements.
"
Class {
	#name : 'ProbeLongs',
	#superclass : 'Probe',
	#type : 'DoubleWordLayout',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
