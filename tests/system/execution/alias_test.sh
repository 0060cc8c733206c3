#!/bin/bash
# Running code outlasts the last instance of a class that it tests for, even if become has left that
# class's index as an alias, which nothing else keeps.
source tests/system/lib.sh

run fresnel --stress=in-line eval "
  | old new holder |
  old := Object subclass: #Old instanceVariableNames: '' classVariableNames: '' package: 'Test'.
  new := Object subclass: #New instanceVariableNames: '' classVariableNames: '' package: 'Test'.
  new compile: 'one ^ 1'.
  holder := Array with: old new with: false.
  { old } elementsForwardIdentityTo: { new } copyHash: false.
  Object compile: 'pause: holder
    thisContext.
    (holder at: 2) ifTrue: [ holder at: 1 put: nil. Smalltalk garbageCollect. Smalltalk garbageCollect.
      1 to: 20000 do: [ :i | i printString ] ]'.
  Object compile: 'probe: holder | n | thisContext. n := (holder at: 1) one. self pause: holder. ^ n + 1'.
  1 to: 20000 do: [ :i | nil probe: holder ].
  holder at: 2 put: true.
  nil probe: holder"
expect_equal 2 "$stdout"
