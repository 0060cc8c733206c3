"
A mistake on the command line.
"
Class {
	#name : 'UsageError',
	#superclass : 'Error',
	#category : 'Kernel-Commands',
	#package : 'Kernel-Commands'
}

{ #category : 'printing' }
UsageError >> printReportOn: aStream [
	aStream nextPutAll: self messageText; lf
]
