Class {
	#name : 'UndeclaredVariableRead',
	#superclass : 'Error',
	#category : 'Kernel-Compiler',
	#package : 'Kernel-Compiler'
}
