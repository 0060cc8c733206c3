"
The connection was refused, or ended before an operation could finish.
"
Class {
	#name : 'ConnectionClosed',
	#superclass : 'NetworkError',
	#category : 'Network',
	#package : 'Network'
}
