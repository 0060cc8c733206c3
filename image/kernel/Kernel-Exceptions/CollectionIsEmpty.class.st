Class {
	#name : 'CollectionIsEmpty',
	#superclass : 'Error',
	#category : 'Kernel-Exceptions',
	#package : 'Kernel-Exceptions'
}
