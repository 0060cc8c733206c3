#!/bin/bash
# The sizes that docs/limits.md and docs/architecture.md state, tried at their limits.
source tests/system/lib.sh

under='none := MethodDictionary new.
  under := [ :parent | Behavior basicNew superclass: parent methodDictionary: none format: Object format; yourself ].'

# A lookup passes 65,536 classes: here as many as lie below Object, and Object.
expect_output '#(1 #unknown)' fresnel eval "$under
  Object compile: 'far ^ 1'.
  deepest := Object.
  65535 timesRepeat: [ deepest := under value: deepest ].
  tooDeep := under value: deepest.
  tooDeep methodDict: MethodDictionary new.
  tooDeep methodDict at: #doesNotUnderstand: put: Object >> (Object compile: 'unknown: message ^ #unknown').
  { deepest basicNew far. tooDeep basicNew far }"

# The last literal of a full method is pushed: extend by 127, push literal 254, return.
expect_output '#(32767 #last)' fresnel eval "
  method := CompiledMethod basicNew: 10 header: SmallInteger minVal + 32767.
  method literalAt: 32767 put: #last.
  #( 224 127 228 254 92 ) withIndexDo: [ :byte :index | method at: method initialPC + index - 1 put: byte ].
  { method numLiterals. nil withArgs: #( ) executeMethod: method }"

# flushes PROCESSES [STATEMENT]: that many take 20 turns each, and run the statement in each.
flushes() {
  expect_output $(($1 * 20)) fresnel --stats --edenSize=32M eval "
    Integer compile: 'down ^ self = 0 ifTrue: [ 0 ] ifFalse: [ (self - 1) down + 1 ]'.
    turns := 0. done := Semaphore new.
    $1 timesRepeat: [ [ 20 timesRepeat: [ turns := turns + 1. ${2:-nil}. Processor yield ]. done signal ] fork ].
    $1 timesRepeat: [ done wait ].
    turns"
  sed -n 's/.*stack flushes: \([0-9]*\).*/\1/p' <<<"$stderr"
}
[ "$(flushes 120)" -lt 10 ] || fail "120 processes did not keep their frames"
[ "$(flushes 1000)" -lt 4000 ] || fail "1,000 busy processes got no segments of their own"
[ "$(flushes 6000)" -ge 10000 ] || fail "6,000 processes all kept their frames"
# Processes lose their small segments to a scavenge, a become and a deep recursion, and go on.
for statement in "Smalltalk garbageCollectMost; garbageCollectMost" "Object new becomeForward: Object new" \
  "3000 down = 3000 ifFalse: [ turns := 0 ]"; do
  [ "$(flushes 300 "turns \\\\ 401 = 0 ifTrue: [ $statement ]")" -gt 0 ]
done

# Each of these frames takes 56 bytes, so about 8,000 fill a segment.
expect_output 0 fresnel --stats --tier=interpreter eval "
  Integer compile: 'down ^ self = 0 ifTrue: [ 0 ] ifFalse: [ (self - 1) down ]'. 100000 down"
[[ $stderr =~ stack\ overflows:\ 1[0-4], ]] || fail "segments are not of 512 KB: $stderr"

# The sanitisers and qemu need the address space, and the time, for themselves.
[ -z "$RUN${ASAN_OPTIONS:-}" ] || exit 0

limit='(Smalltalk vm parameterAt: 67)'
expect_output true fresnel --maxOldSpaceSize=8192G eval "$limit <= (1 << 42)"
if [ -e /proc/meminfo ]; then
  quarter=$(($(awk '/^MemTotal/ { print $2 }' /proc/meminfo) * 256))
  expect_output true fresnel eval "$limit <= (3 * $quarter)"
fi

# Classes are made until no index is left; each has an instance.
expect_output true fresnel eval "$under
  instances := OrderedCollection new.
  [ [ instances add: (under value: Object) basicNew ] repeat ] on: Error do: [ :error | ].
  instances size between: 4190000 and: 1 << 22"
