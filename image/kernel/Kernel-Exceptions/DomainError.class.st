Class {
	#name : 'DomainError',
	#superclass : 'ArithmeticError',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
