"
A subclass holds class variables that other classes share by naming it among their pools.
"
Class {
	#name : 'SharedPool',
	#superclass : 'Object',
	#category : 'Kernel-Classes',
	#package : 'Kernel-Classes'
}
