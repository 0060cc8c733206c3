"
Resumable, but reported like an error if it is not handled.
"
Class {
	#name : 'Warning',
	#superclass : 'Exception',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
