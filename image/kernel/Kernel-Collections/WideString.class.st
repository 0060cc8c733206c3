Class {
	#name : 'WideString',
	#superclass : 'String',
	#type : 'words',
	#category : 'Kernel-Collections',
	#package : 'Kernel-Collections'
}
