#!/bin/bash
# What is optimised before its budget runs out: what runs steadily, and what the same command made
# hot last time. With --stress=interleave each new routine is a millisecond, so `tick` is a clock.
source tests/system/lib.sh

expect_lacks() { [[ $2 != *"$1"* ]] || fail "did not expect '$1' in '$2'"; }
fresnel eval "
  k := Object subclass: #K instanceVariableNames: '' classVariableNames: '' package: 'T'.
  #( 'tock' 'steady' 'rare' 'brief' 'work' ) do: [ :name | k compile: name , ' ^ self hash' ].
  k compile: 'tick self withArgs: #( ) executeMethod: (K >> #tock) copy'.
  k compile: 'call: selector self withArgs: #( ) executeMethod: K >> selector'.
  k compile: 'inner ^ [ :x | x hash ] valueWithArguments: #( 1 )'.
  k new. Smalltalk saveAs: 'k.image'" >/dev/null

# ticking STATEMENTS [OPTION...]: runs them at each of 3,000 ticks.
ticking() {
  expect_output 0 fresnel --stress=interleave --trace=optimizer "${@:2}" k.image eval \
    "k := K new. 1 to: 3000 do: [ :i | k tick. $1 ]. 0"
}
ticking "i \\\\ 10 = 0 ifTrue: [ k call: #steady ]. i \\\\ 200 = 0 ifTrue: [ k call: #rare ].
  i = 1500 ifTrue: [ 300 timesRepeat: [ k call: #brief ] ]"
expect_contains "optimizing K>>steady" "$stderr"
expect_lacks "optimizing K>>rare" "$stderr"
expect_lacks "optimizing K>>brief" "$stderr"

# Methods and blocks are found by name, though they never run, unless they have changed.
work="k := K new. 5000 timesRepeat: [ k call: #work; call: #inner; call: #brief; call: #rare ]"
expect_output 5000 fresnel --stress=in-line --warm-up=named k.image eval "$work. 5000"
fresnel k.image eval "K compile: 'brief ^ self size'; removeSelector: #rare. Smalltalk saveAs: 'k.image'" >/dev/null
ticking "" --warm-up=named
expect_contains "optimizing K>>work" "$stderr"
expect_contains "optimizing [] in K>>inner" "$stderr"
expect_lacks "optimizing K>>brief" "$stderr"

# The default file serves all programs, so only the same command expects them. This is by the clock.
server="k := K new. 'busy' asFileReference exists ifTrue: [ 200000 timesRepeat: [ k call: #work; call: #inner; call: #steady ] ].
  [ k call: #tock. (Delay forMilliseconds: 20) wait ] repeat"
has_optimized() { grep -qs "K>>$1 .optimized" "/tmp/perf-$!.map"; }
stop() {
  kill $!
  wait $! || expect_equal 143 $?
  mv "/tmp/perf-$!.map" map
}
touch busy
fresnel --perf-map k.image eval "$server" &
wait_until has_optimized work
wait_until has_optimized tock
stop
rm busy
fresnel --perf-map k.image eval "$server" &
wait_until has_optimized work
stop
fresnel --perf-map k.image eval "$server. 0" &
wait_until has_optimized tock
stop
expect_lacks "K>>work [optimized" "$(<map)"
