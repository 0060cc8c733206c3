Class {
	#name : 'FileException',
	#superclass : 'Error',
	#category : 'Kernel-Streams',
	#package : 'Kernel-Streams'
}
