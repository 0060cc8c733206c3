#!/bin/bash
# The routines of dead methods lie outside the heap, and still bring on the collection that frees
# them. The methods themselves take too little room to do that.
source tests/system/lib.sh

expect_output 100000 fresnel --stats eval "
  | method |
  Object compile: 'sample ^ self hash + self hash + self hash + self hash + self hash + self hash'.
  method := Object >> #sample.
  (1 to: 100000) count: [:each | (nil withArgs: #() executeMethod: method copy) isInteger]"
[[ $stderr != *"cycles: 0,"* ]] || fail "nothing was freed: $stderr"
expect_contains "cycles: " "$stderr"
