#!/bin/bash
# Endless recursion is an error that its process can handle, long before memory is full.
source tests/system/lib.sh

# endless BODY: recurses through BODY twice, and answers how deep it got each time.
endless() {
  echo "| deep levels |
    deep := [ levels := levels + 1. $1 ].
    (1 to: 2) collect: [ :each | levels := 0. deep on: OutOfMemory do: [ :error | levels ] ]"
}

# stops_between LEAST MOST OPTION BODY
stops_between() {
  local levels
  run fresnel --maxOldSpaceSize=200M "$3" eval "$(endless "$4")"
  expect_equal 0 "$status"
  for levels in $(tr -d '#()' <<<"$stdout"); do
    ((levels >= $1 && levels <= $2)) || fail "'$4' was stopped at $stdout levels"
  done
  expect_equal 2 "$(grep -c 'if that recursion is meant' <<<"$stderr")"
}

stops_between 49900 70000 --maxStackDepth=50000 'deep value + 1'
expect_contains "raise --maxStackDepth" "$stderr"
stops_between 24900 35000 --maxStackDepth=50000 'deep ensure: [ ]'
stops_between 24900 35000 --maxStackDepth=50000 'deep on: ZeroDivide do: [ :error | 0 ]'
stops_between 24900 35000 --maxStackDepth=50000 'deep on: Error do: [ :error | error pass ]'
# Frames that are flushed long before their segment is full count too, at the next collection.
stops_between 49900 250000 --maxStackDepth=50000 'thisContext swapSender: thisContext sender. deep value + 1'
# A small heap is full sooner, and the handlers still need their room.
stops_between 10000 100000 --maxOldSpaceSize=24M 'deep on: Error do: [ :error | error pass ]'
expect_contains "raise the memory limit" "$stderr"
expect_output "#told" fresnel --maxOldSpaceSize=24M eval "| deep |
  deep := [ deep ensure: [ ] ]. deep on: OutOfMemory do: [ :error | #told ]"

expect_failure 1 OutOfMemory fresnel --maxStackDepth=50000 eval '| deep | deep := [ deep value + 1 ]. deep value'
expect_failure 1 "--maxStackDepth needs" fresnel --maxStackDepth=0 eval 3

# Each process has the limit to itself.
sum="sum := [ :n | n = 0 ifTrue: [ bottom value. 0 ] ifFalse: [ (sum value: n - 1) + 1 ] ]."
expect_output 135000 fresnel --maxStackDepth=50000 eval "| sum bottom total |
  $sum bottom := [ Processor yield ]. total := 0.
  3 timesRepeat: [ [ | part | part := sum value: 45000. total := total + part ] fork ].
  [ total < 135000 ] whileTrue: [ Processor yield ]. total"
expect_equal "" "$stderr"

# A watcher of lower priority, as Pharo's is, still gets to run.
expect_output "#told" fresnel --maxStackDepth=50000 eval "| deep |
  (Process allInstances detect: [ :each | each name = 'low space' ]) priority: Processor activePriority - 1.
  deep := [ deep value + 1 ]. deep on: OutOfMemory do: [ :error | #told ]"

# The contexts of a deep stack take what any other takes, and are saved at the usual size.
fresnel save work >/dev/null
expect_output "#(#pushed 20000)" fresnel work.image eval "| sum bottom pushed | $sum
  bottom := [ | context size |
    context := thisContext. 15000 timesRepeat: [ context := context sender ].
    size := context size. context stackp: 16. context at: 16 put: #pushed.
    pushed := context at: 16. context stackp: size.
    Smalltalk saveAs: 'deep' ].
  sum := sum value: 20000. { pushed. sum }"
expect_output "#(#pushed 20000)" fresnel deep.image
growth=$(($(stat -c %s deep.image) - $(stat -c %s work.image)))
((growth > 20000 * 184)) || fail "20,000 contexts were saved in $growth bytes"

if [ -n "${FRESNEL_FULL:-}" ]; then
  stops_between 5000000 5500000 --maxOldSpaceSize=2G 'deep value + 1'
fi
