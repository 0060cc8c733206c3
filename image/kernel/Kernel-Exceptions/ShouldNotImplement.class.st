Class {
	#name : 'ShouldNotImplement',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
