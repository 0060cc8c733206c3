"
Source that cannot be compiled or loaded. The text is file:line:column: cause.
"
Class {
	#name : 'SyntaxErrorNotification',
	#superclass : 'Error',
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'printing' }
SyntaxErrorNotification >> printReportOn: aStream [
	aStream nextPutAll: self messageText; lf
]
