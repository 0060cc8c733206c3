#!/bin/bash
# More methods are alive and in use than the table of routines first holds, blocks among them.
source tests/system/lib.sh

expect_output 2000000 fresnel eval "
  | method kept |
  Object compile: 'sample ^ self hash'.
  method := Object >> #sample.
  kept := (1 to: 2200000) collect: [:i | method copy].
  kept do: [:each | nil withArgs: #() executeMethod: each].
  Object compile: 'late ^ (1 to: 1000000) inject: 0 into: [:sum :each | sum + 2]'.
  kept size > 0 ifTrue: [nil late]"
