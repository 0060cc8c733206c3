Class {
	#name : 'Halt',
	#superclass : 'Exception',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
