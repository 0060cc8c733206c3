#!/bin/bash
# At --maxOldSpaceSize the image gets OutOfMemory, and goes on.
source tests/system/lib.sh
source "$ROOT/tests/system/memory/fill.sh"

expect_output 10 fresnel --maxOldSpaceSize=8M eval "$(fill_memory 2)"

expect_output "#(1 2 3 4)" fresnel --maxOldSpaceSize=8M eval "(1 to: 4) collect: [ :i |
  [ ({ [ Array new: 1000000000000 ]. [ ByteArray new: SmallInteger maxVal ].
       [ String new: 9000000 ]. [ 1 bitShift: 100000000000 ] } at: i) value ]
    on: OutOfMemory do: [ :error | i ] ]"

# Garbage is no reason to fail.
expect_output 5000000 fresnel --maxOldSpaceSize=8M eval "
  (1 to: 10) inject: 0 into: [ :size :i | (ByteArray new: 5000000) size ]"

# Unhandled, it is an ordinary error. Ignored for long enough, it ends the VM with an explanation.
expect_failure 1 OutOfMemory fresnel --maxOldSpaceSize=8M eval "| list | [ list := list -> 1 ] repeat"
expect_failure 1 "fresnel: out of memory" fresnel --maxOldSpaceSize=8M eval "| list |
  [ [ [ list := { list. list. list. list. list. list } ] repeat ] on: OutOfMemory do: [ :error | ] ] repeat"
