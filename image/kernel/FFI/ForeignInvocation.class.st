"
One call of a callback, for which a C thread waits. The VM reads its variable.
"
Class {
	#name : 'ForeignInvocation',
	#superclass : 'Object',
	#instVars : [
		'handle'
	],
	#category : 'FFI',
	#package : 'FFI'
}

{ #category : 'instance creation' }
ForeignInvocation class >> at: anAddress [
	^ self new setHandle: anAddress
]

{ #category : 'accessing' }
ForeignInvocation >> identity [
	^ handle pointerAtOffset: 0
]

{ #category : 'accessing' }
ForeignInvocation >> result [
	^ handle pointerAtOffset: 8
]

{ #category : 'accessing' }
ForeignInvocation >> argumentAt: index [
	^ (handle pointerAtOffset: 16) pointerAtOffset: index - 1 * 8
]

{ #category : 'returning' }
ForeignInvocation >> return [
	"Calls on the VM's thread share its C stack, so one may have to wait for a later one."
	[ self primitiveReturn ] whileFalse: [ (Delay forMilliseconds: 1) wait ]
]

{ #category : 'private' }
ForeignInvocation >> setHandle: anAddress [
	handle := anAddress
]

{ #category : 'private' }
ForeignInvocation >> primitiveReturn [
	<primitive: 'primitiveCallbackReturn'>
	^ self primitiveFailed
]
