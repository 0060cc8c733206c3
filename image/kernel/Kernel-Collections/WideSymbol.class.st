Class {
	#name : 'WideSymbol',
	#superclass : 'Symbol',
	#type : 'words',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}
