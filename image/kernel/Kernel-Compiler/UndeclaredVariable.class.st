"
The binding of a global that code mentions but nothing has defined. Defining it makes me an
ordinary Association.
"
Class {
	#name : 'UndeclaredVariable',
	#superclass : 'Association',
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}

{ #category : 'accessing' }
UndeclaredVariable >> read [
	^ value ifNil: [ UndeclaredVariableRead signal: key , ' is not defined' ]
]
