#!/bin/bash
# The VM forks in mid-compilation. Both copies compile that routine after all, and go on.
source tests/system/lib.sh

# Each fork comes after ever more calls of a new method. The pipe closes when the last child ends.
forks() {
  fresnel "$@" eval "
    Object compile: 'forkVm <primitive: ''primitiveForkSqueakWithoutSigHandler'' module: ''UnixOSProcessPlugin''> self primitiveFailed'.
    1650 to: 1690 by: 2 do: [ :calls | | class holder isChild sum |
      class := Object subclass: ('Forked' , calls printString) asSymbol instanceVariableNames: '' classVariableNames: '' package: 'T'.
      holder := class compile: 'term ^ 1'; compile: 'sum ^ 100 + self term'; compile: 'childSum ^ self sum'; new.
      calls timesRepeat: [ holder perform: #sum ].
      isChild := holder forkVm = 0.
      sum := 0.
      10000 timesRepeat: [ sum := sum + (holder perform: (isChild ifTrue: [ #childSum ] ifFalse: [ #sum ])) ].
      Smalltalk garbageCollect.
      Transcript show: (isChild ifTrue: [ 'child ' ] ifFalse: [ 'parent ' ]) , sum printString , (String with: Character lf).
      isChild ifTrue: [ Smalltalk exit: 0 ] ].
    0" 2>>trace | cat >answers
  expect_equal "21 21" "$(grep -c 'child 1010000' answers) $(grep -c 'parent 1010000' answers)"
}

forks --stress=interleave:1 --trace=optimizer
grep -q "abandoned: the VM forks" trace || fail "no fork met a compilation"
expect_equal 21 "$(grep -E '(optimizing|inlined) Forked[0-9]*>>childSum' trace | grep -o 'Forked[0-9]*' | sort -u | wc -l)"
forks
