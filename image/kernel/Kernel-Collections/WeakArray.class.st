"
An element that nothing else refers to becomes nil.
"
Class {
	#name : 'WeakArray',
	#superclass : 'Array',
	#type : 'weak',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}
