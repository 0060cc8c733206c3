"As zinc.st, but each request first replaces 40 entries, chosen at random, of a 500 MB cache."
| cache seed server handler |
cache := (1 to: 500000) collect: [ :i | i -> (ByteArray new: 980) ].
seed := 1.
handler := ZnDefaultServerDelegate new.
server := ZnServer on: 0.
server
	bindingAddress: #[ 127 0 0 1 ];
	maximumNumberOfConcurrentConnections: 4096;
	onRequestRespond: [ :request |
		40 timesRepeat: [
			seed := seed * 48271 \\ 2147483647.
			cache at: seed \\ cache size + 1 put: seed -> (ByteArray new: 980) ].
		handler handleRequest: request ];
	start.
Stdio stdout
	nextPutAll: 'Serving on http://127.0.0.1:' , server port printString;
	lf;
	flush.
nil
