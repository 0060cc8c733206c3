"
A library, symbol or type is unknown, or the arguments of a call do not suit its function.
"
Class {
	#name : 'ForeignError',
	#superclass : 'Error',
	#category : 'FFI',
	#package : 'FFI'
}
