"
This class stands for the element nil in a Set, where nil marks a free slot.
"
Class {
	#name : 'NilElement',
	#superclass : 'Object',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}
