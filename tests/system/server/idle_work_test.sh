#!/bin/bash
# A server compiles what it has run while it is idle. Another VM waits until code is hot.
source tests/system/lib.sh

# compiled STATEMENTS: the methods that get baseline code in a run that then rests.
compiled() {
  rm -f map
  fresnel --warm-up=off --perf-map eval "Object compile: 'lukewarm ^ self printString'. Object compile: 'cold ^ self printString'.
    Object compile: 'regular ^ self printString'. nil lukewarm; lukewarm; lukewarm; cold. $1.
    100 timesRepeat: [ nil regular. (Delay forMilliseconds: 20) wait ]" >/dev/null &
  wait $!
  mv "/tmp/perf-$!.map" map
}

compiled "server := HttpServer startOn: 0 interface: NetNameResolver loopBackAddress"
expect_equal 1 "$(grep -c '>>lukewarm .baseline' map)"
expect_equal 0 "$(grep -c '>>cold .baseline' map)"
# Only what runs between its sleeps is optimised.
grep -q '>>regular .optimized' map || fail "the regular method was not optimised"
expect_equal 0 "$(grep -c '>>lukewarm .optimized' map)"
compiled nil
expect_equal 0 "$(grep -c -E '>>(lukewarm|regular) .(baseline|optimized)' map)"
