"
The other end did not answer in time.
"
Class {
	#name : 'ConnectionTimedOut',
	#superclass : 'NetworkError',
	#category : 'Network',
	#package : 'Network'
}
