"
Unsigned integers of 64 bits.
"
Class {
	#name : 'DoubleWordArray',
	#superclass : 'ArrayedCollection',
	#type : 'DoubleWordLayout',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}
