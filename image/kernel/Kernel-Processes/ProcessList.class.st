"
A queue of processes, which the VM links and unlinks.
"
Class {
	#name : 'ProcessList',
	#superclass : 'Object',
	#instVars : [
		'firstLink',
		'lastLink'
	],
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'testing' }
ProcessList >> isEmpty [
	^ firstLink isNil
]

{ #category : 'accessing' }
ProcessList >> size [
	| count link |
	count := 0.
	link := firstLink.
	[ link isNil ] whileFalse: [
		count := count + 1.
		link := link nextLink ].
	^ count
]

{ #category : 'accessing' }
ProcessList >> last [
	^ lastLink
]
