"
Unsigned integers of 16 bits.
"
Class {
	#name : 'DoubleByteArray',
	#superclass : 'ArrayedCollection',
	#type : 'DoubleByteLayout',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}
