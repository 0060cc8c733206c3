"
Two strong slots, then weak ones.
"
Class {
	#name : 'ProbeWeak',
	#superclass : 'ProbeFixed',
	#type : 'weak',
	#category : 'Conformance-Support',
	#package : 'Conformance-Support'
}
