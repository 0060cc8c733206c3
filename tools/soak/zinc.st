"Starts Zinc on a free port of the loopback interface, and announces it as `fresnel serve` does."
| server |
server := ZnServer on: 0.
server
	bindingAddress: #[ 127 0 0 1 ];
	maximumNumberOfConcurrentConnections: 4096;
	start.
Stdio stdout
	nextPutAll: 'Serving on http://127.0.0.1:' , server port printString;
	lf;
	flush.
nil
