#!/bin/bash
# One object, the heap and the image file all pass 2^32 bytes. It needs 5 GB of memory and of disk.
source tests/system/lib.sh

big=--maxOldSpaceSize=6G
fresnel $big eval "| garbage huge |
  garbage := ByteArray new: 100000000.
  huge := ByteArray new: 4400000000.
  huge at: 1 put: 1; at: 4294967297 put: 2; at: huge size put: 3.
  Smalltalk at: #Huge put: huge; at: #Above put: ((1 to: 100000) collect: [ :i | i printString ]).
  Smalltalk garbageCollect.
  garbage := nil.
  (Smalltalk saveAs: 'huge') ifTrue: [ ^ self ]" >/dev/null
(($(wc -c <huge.image) > 4400000000)) || fail "the image is too short"

expect_output "#(4400000000 1 2 3 '100000')" fresnel $big huge.image eval "| huge |
  Smalltalk garbageCollect.
  huge := Smalltalk at: #Huge.
  { huge size. huge at: 1. huge at: 4294967297. huge at: huge size. (Smalltalk at: #Above) last }"
run fresnel check-image huge.image
expect_contains "Every object is sound." "$stdout$stderr"
expect_failure 1 "raise --maxOldSpaceSize" fresnel --maxOldSpaceSize=1G huge.image eval 3
