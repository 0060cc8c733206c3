#!/bin/bash
# Optimised code compares 16 bits of a class index only while no index needs more.
source tests/system/lib.sh

expect_output "#(true false 70000)" fresnel eval '
  | isPoint classes wrong |
  isPoint := [ :object | object isPoint ].
  1 to: 100000 do: [ :each | isPoint valueWithArguments: { 1 @ 2 } ].
  wrong := false.
  classes := (1 to: 70000) collect: [ :each |
    | class |
    class := Behavior basicNew superclass: Object methodDictionary: MethodDictionary new format: Object format.
    (class basicIdentityHash bitAnd: 16rFFFF) = Point basicIdentityHash
      ifTrue: [ wrong := wrong | (isPoint valueWithArguments: { class basicNew }) ].
    class ].
  { classes anySatisfy: [ :class | class basicIdentityHash = (Point basicIdentityHash + 16r10000) ]. wrong. classes size }'
