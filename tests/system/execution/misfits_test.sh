#!/bin/bash
# An image may be saved with objects that no longer fit their class. The next run must notice them.
source tests/system/lib.sh

expect_output true fresnel eval "
  large := Object subclass: #Large instanceVariableNames: 'a b c' classVariableNames: '' package: 'T'.
  large compile: 'fill a := b := c := 7'.
  format := large format.
  objects := { format. Association format. format. ByteArray format. format } collect: [ :each |
    large superclass: Object methodDictionary: large methodDict format: each.
    large isVariable ifTrue: [ large basicNew: 24 ] ifFalse: [ large basicNew ] ].
  Smalltalk at: #Mixed put: objects.
  grown := Object subclass: #Grown instanceVariableNames: 'a' classVariableNames: '' package: 'T'.
  Smalltalk at: #Short put: { grown new }.
  grown superclass: large methodDictionary: grown methodDict format: format.
  Smalltalk saveAs: 'misfits'. true"

for tier in interpreter baseline optimizing; do
  expect_output '#(3000 0 3000 0 3000 0)' fresnel --tier=$tier misfits.image eval "
    Mixed , Short collect: [ :each |
      (1 to: 3000) count: [ :i | [ each fill. true ] on: Error do: [ :error | false ] ] ]"
done
