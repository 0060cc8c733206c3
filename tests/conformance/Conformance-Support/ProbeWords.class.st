"
32-bit elements.
"
Class {
	#name : 'ProbeWords',
	#superclass : 'Probe',
	#type : 'words',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
