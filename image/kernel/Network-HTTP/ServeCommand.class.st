Class {
	#name : 'ServeCommand',
	#superclass : 'CommandLineHandler',
	#category : 'Network-HTTP',
	#package : 'Network-HTTP'
}

{ #category : 'accessing' }
ServeCommand class >> commandName [
	^ 'serve'
]

{ #category : 'accessing' }
ServeCommand class >> synopsis [
	^ 'PORT'
]

{ #category : 'accessing' }
ServeCommand class >> description [
	^ 'Answer HTTP requests for /small, /bytes and /bytes/N; port 0 takes any free one' , String lf
	, '  --address=ADDRESS   listen there, and not on 127.0.0.1'
]

{ #category : 'accessing' }
ServeCommand class >> optionNames [
	^ #( 'address=' )
]

{ #category : 'running' }
ServeCommand >> activate [
	| address server host |
	(arguments size = 1 and: [ arguments first notEmpty and: [ arguments first isAllDigits and: [ arguments first asInteger <= 65535 ] ] ])
		ifFalse: [ self usageError: 'give one port, from 0 to 65535' ].
	[ address := (self optionAt: 'address' ifAbsent: [ nil ]) ifNil: [ NetNameResolver loopBackAddress ] ifNotNil: [ :name | NetNameResolver addressForName: name ].
	server := HttpServer startOn: arguments first asInteger interface: address ]
		on: NetworkError
		do: [ :error | UsageError signal: 'serve: ' , error messageText ].
	host := NetNameResolver stringFromAddress: address.
	Stdio stdout
		showCr: 'Serving on http://' , (address size = 4 ifTrue: [ host ] ifFalse: [ '[' , host , ']' ]) , ':' , server port printString;
		flush
]

{ #category : 'accessing' }
ServeCommand >> hasOption: name [
	^ name = 'no-quit' or: [ super hasOption: name ]
]
