"
Something went wrong with a socket or with looking up a name.
"
Class {
	#name : 'NetworkError',
	#superclass : 'Error',
	#category : 'Network',
	#package : 'Network'
}
