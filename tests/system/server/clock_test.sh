#!/bin/bash
# A server and its delays live through the millisecond clock's wrap and steps of the wall clock.
source tests/system/lib.sh

ticks=$(fresnel eval "Object compile: 'ticks <primitive: 135> ^ nil'. nil ticks")
[ "$ticks" -le $(((SECONDS + 2) * 1000)) ] || fail "the millisecond clock is older than the VM: $ticks"

cat >clocks.st <<'END'
| hour wrap server client check before isAwake |
hour := 3600 * 1000000.
wrap := 1 << 29.
Object compile: 'shiftWall: wall monotonic: monotonic
  <primitive: ''primitiveShift'' module: ''TimeMachine''> ^ self primitiveFailed'.
Object compile: 'ticks <primitive: 135> ^ self primitiveFailed'.
server := HttpServer startOn: 0 interface: NetNameResolver loopBackAddress.
check := [ :name :holds |
  (Delay forMilliseconds: 5) wait.
  client := Socket newTCP connectTo: NetNameResolver loopBackAddress port: server port; yourself.
  client sendData: 'GET /bytes HTTP/1.1' , String crlf , String crlf.
  Stdio stdout showCr: name , ' ' , holds printString , ' ' , (client receiveData first: 15).
  client destroy ].

"An hour before the wrap, and an hour after it."
nil shiftWall: 0 monotonic: (wrap - 3600000 - nil ticks \\ wrap) * 1000.
before := nil ticks.
nil shiftWall: 2 * hour monotonic: 2 * hour.
check value: 'wrap' value: (nil ticks < before and: [ nil ticks - before \\ wrap // 3600000 = 2 ]).

isAwake := Semaphore new.
[ (Delay forSeconds: 1800) wait. isAwake signal ] forkAt: Processor activePriority + 1.
before := nil ticks.
nil shiftWall: -24 * hour monotonic: 0.
check value: 'back' value: (nil ticks - before \\ wrap < 3600000 and: [ isAwake isSignaled not ]).

"Nothing but the step can end this wait."
nil shiftWall: 25 * hour monotonic: 0.
isAwake wait.
check value: 'forward' value: nil ticks - before \\ wrap < 3600000.
Stdio stdout flush.
Smalltalk exitSuccess
END

# shellcheck disable=SC2086 # RUN is a command with arguments, or nothing.
expect_output "wrap true HTTP/1.1 200 OK
back true HTTP/1.1 200 OK
forward true HTTP/1.1 200 OK" $RUN "$ROOT/tests/system/server/time_machine" eval "$(<clocks.st)"
