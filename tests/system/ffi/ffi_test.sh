#!/bin/bash
# Foreign calls and callbacks, from the built-in image.
source tests/system/lib.sh

tests=$ROOT/tests/system/ffi/FFI-Tests
cp "$ROOT/tests/system/ffi/libsample.so" .

fresnel test "$tests"
fresnel --worker --stress=compile,optimize,gc:100 test "$tests"

function_named() { echo "(ForeignFunction named: '$1' in: '$2' takes: #( $3 ) answers: #$4)"; }
identity=$(function_named thread_identity sample '' uint64)

# With --worker the main thread is free for calls, and is not the VM's.
expect_output false fresnel --worker eval \
  "($identity call: #( ) on: ForeignWorker mainThread) = ($identity call: #( ))"
expect_failure 1 "only with --worker" fresnel eval "ForeignWorker mainThread"

# A missing library is an error in the image, and the log says where it was looked for.
expect_failure 1 "Cannot find f in absent" fresnel eval "$(function_named f absent '' void) call: #( )"
expect_contains "$PWD/libabsent." "$stderr"
expect_failure 1 "no symbol absent in sample" fresnel --logLevel=2 eval \
  "$(function_named absent sample '' void) call: #( )"

# What is already loaded is found under any library's name, in silence.
expect_output 3 fresnel eval "$(function_named abs LibC int32 int32) call: #( -3 )"
expect_equal "" "$stderr"

# Functions, callbacks and workers of a saved image work again in the next run.
fresnel save saved
use="(Smalltalk at: #Kept) in: [ :kept | kept first call: { kept second. 20 } on: kept last ]"
expect_output 21 fresnel saved.image eval --save "
  Smalltalk at: #Kept put: { $(function_named relay_int32 sample 'pointer int32' int32).
    ForeignCallback takes: #( int32 ) answers: #int32 do: [ :n | n + 1 ]. ForeignWorker new }.
  $use"
expect_output 21 fresnel saved.image eval "$use"
