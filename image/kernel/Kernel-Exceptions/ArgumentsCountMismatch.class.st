Class {
	#name : 'ArgumentsCountMismatch',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
