"
The clocks.
"
Class {
	#name : 'Time',
	#superclass : 'Object',
	#category : 'Kernel-Processes',
	#package : 'Kernel-Processes'
}

{ #category : 'clocks' }
Time class >> microsecondClockValue [
	"UTC, since 1901."
	<primitive: 240>
	^ self primitiveFailed
]

{ #category : 'clocks' }
Time class >> primUTCMicrosecondsClock [
	^ self microsecondClockValue
]

{ #category : 'clocks' }
Time class >> millisecondClockValue [
	^ self microsecondClockValue // 1000
]

{ #category : 'clocks' }
Time class >> microsecondsToRun: aBlock [
	| start |
	start := self microsecondClockValue.
	aBlock value.
	^ self microsecondClockValue - start
]

{ #category : 'clocks' }
Time class >> millisecondsToRun: aBlock [
	^ (self microsecondsToRun: aBlock) // 1000
]
