#!/bin/bash
# Code that leaves the image no way to go on ends with a message and status 1, never a signal.
source tests/system/lib.sh

ends_with() { expect_failure 1 "$1" fresnel --maxOldSpaceSize=32M eval "$2"; }

orphan='c := Behavior basicNew superclass: nil methodDictionary: MethodDictionary new
  format: Object format; yourself. o := c basicNew.'
ends_with "understands neither 'foo' nor doesNotUnderstand:" "$orphan o foo"
ends_with "understands neither 'foo' nor doesNotUnderstand:" "$orphan c basicSuperclass: c. o foo"
ends_with "understands neither 'foo' nor doesNotUnderstand:" "$orphan c basicSuperclass: 3. o foo"
ends_with OutOfMemory "Object compile: 'doesNotUnderstand: m ^ self bar'. nil foo"

ends_with ZeroDivide 'thisContext privSender: thisContext. 1 / 0'
ends_with ZeroDivide 'a := thisContext. [ a privSender: thisContext. 1 / 0 ] value'
ends_with BlockCannotReturn 'a := thisContext. [ a privSender: thisContext. ^ 3 ] ensure: [ 4 ]'
ends_with BlockCannotReturn 'thisContext privSender: nil. 3'

ends_with "the image cannot go on" 'Smalltalk specialObjectsArray atAllPut: nil. nil foo'
ends_with "the image cannot go on" 'Processor instVarAt: 1 put: nil. Semaphore new wait'
ends_with "become failed" 'nil becomeForward: 3'
ends_with "become failed" 'true become: false'

# A class that holds an instance of itself, with a class's shape, is still named as a class.
ends_with "a Lonely understands neither" "c := Object subclass: #Lonely instanceVariableNames: 'a b c'
  classVariableNames: '' package: 'Test'. o := c new. 1 to: 3 do: [ :i | o instVarAt: i put: 1 ].
  c instVarAt: c class instSize put: o. c basicSuperclass: nil. o foo"
