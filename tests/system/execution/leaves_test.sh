#!/bin/bash
# Optimised methods that call nothing do not check the stack. Here each is deoptimised and calls the
# next, until their frames are more than a segment holds.
source tests/system/lib.sh

expect_output 1500 fresnel --stress=optimize --stats eval "
  | temps |
  temps := (1 to: 45) inject: '' into: [ :all :each | all , ' t' , each printString ].
  1 to: 1500 do: [ :n |
    UndefinedObject compile: 'link' , n printString , ': goesOn |' , temps , '|
      goesOn ifTrue: [ ^ (self link' , (n + 1) printString , ': true) + 1 ]. ^ 0' ].
  UndefinedObject compile: 'link1501: goesOn ^ 0'.
  1 to: 1500 do: [ :n |
    8 timesRepeat: [ nil perform: ('link' , n printString , ':') asSymbol with: false ] ].
  nil link1: true"
left=$(sed -n 's/^  code not run before: //p' <<<"$stderr")
[ "$left" -ge 1500 ] || fail "only $left methods were deoptimised"
