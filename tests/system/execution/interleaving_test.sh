#!/bin/bash
# A compilation is abandoned when what it assumed changes, and survives scavenges.
source tests/system/lib.sh

script=$ROOT/tests/system/execution/interleaving.st
expect_output 0 fresnel --stress=interleave:1,verify --trace=optimizer st "$script"
for cause in "a method changed" "a global or a class changed" "a constant changed its identity" \
  "a full collection" "a method was rewritten" "the image's profiler has started"; do
  grep -q "^  abandoned: $cause" <<<"$stderr" || fail "no compilation met this: $cause"
done

# A seed gives the same turns again, and another seed others.
turns() { fresnel --stress=interleave:"$1" --trace=optimizer st "$script" 2>&1 | sed 's/ in [0-9]* us//'; }
first=$(turns 2)
expect_equal "$first" "$(turns 2)"
[ "$first" != "$(turns 3)" ] || fail "the seed changes nothing"

# The same changes, whenever the two threads really meet them.
expect_output 0 fresnel st "$script"

# A constant that is exchanged more often than a compilation takes is not compiled for ever.
run fresnel --stress=interleave:1 --stats eval "
  | class holder |
  class := Object subclass: #Fickle instanceVariableNames: '' classVariableNames: 'Global' package: 'Test'.
  class compile: 'global ^ Global'; compile: 'global: x Global := x'.
  holder := class new global: (Array with: 0); yourself.
  1 to: 100000 do: [ :i | holder global become: (Array with: i) ]"
abandoned=$(sed -n 's/^abandoned compilations: //p' <<<"$stderr")
[[ $abandoned -gt 0 && $abandoned -lt 100 ]] || fail "$abandoned compilations were abandoned"

# Full collections that come faster than a backlog is compiled do not keep throwing whole ones away.
run fresnel --stress=interleave:1 --stats eval "
  1 to: 200 do: [ :round |
    | table |
    table := Dictionary new.
    1 to: 5 do: [ :i | table at: i printString put: i ].
    table keys asSortedCollection.
    Smalltalk garbageCollect ]"
abandoned=$(sed -n 's/^abandoned compilations: //p' <<<"$stderr")
[[ $abandoned -gt 0 && $abandoned -lt 100 ]] || fail "$abandoned compilations were abandoned"
