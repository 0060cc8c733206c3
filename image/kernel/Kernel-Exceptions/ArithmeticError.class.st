Class {
	#name : 'ArithmeticError',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
