"
A host's name is unknown.
"
Class {
	#name : 'NameLookupFailure',
	#superclass : 'NetworkError',
	#category : 'Network',
	#package : 'Network'
}
