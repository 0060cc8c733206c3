"
What the VM tells about itself.
"
Class {
	#name : 'VirtualMachine',
	#superclass : 'Object',
	#category : 'Kernel-System',
	#package : 'Kernel-System'
}

{ #category : 'accessing' }
VirtualMachine >> getSystemAttribute: index [
	"Answers nil for an unknown index."
	^ (self primitiveAttribute: index) ifNotNil: [ :text | text fromSystemBytes ]
]

{ #category : 'accessing' }
VirtualMachine >> parameterAt: index [
	<primitive: 254>
	^ self primitiveFailed
]

{ #category : 'accessing' }
VirtualMachine >> parameterAt: index put: value [
	<primitive: 254>
	^ self primitiveFailed
]

{ #category : 'accessing' }
VirtualMachine >> getParameters [
	<primitive: 254>
	^ self primitiveFailed
]

{ #category : 'accessing' }
VirtualMachine >> version [
	^ self getSystemAttribute: 1004
]

{ #category : 'accessing' }
VirtualMachine >> architectureName [
	^ self getSystemAttribute: 1003
]

{ #category : 'accessing' }
VirtualMachine >> isRunningCogit [
	^ (self parameterAt: 46) > 0
]

{ #category : 'accessing' }
VirtualMachine >> voidCogVMState [
	<primitive: 214>
	^ self primitiveFailed
]

{ #category : 'primitives' }
VirtualMachine >> primitiveAttribute: index [
	<primitive: 149>
	^ nil
]
