#!/bin/bash
# The VM takes no name from a library.
source tests/system/lib.sh
cp "$ROOT"/tests/system/ffi/libnamesake?.so .

call() { echo "((ForeignFunction named: '$1' in: $2 takes: #( ) answers: #int32) call: #( ))"; }

expect_output "#(111 222)" fresnel eval \
  "{ $(call call_own_functions "'namesake1'"). $(call call_own_functions "'namesake2'") }"
expect_failure 1 "Cannot find buffer_add" fresnel eval "$(call buffer_add nil)"

# All that the program defines for others is what the linker moves there from the C library.
exported=$(readelf --dyn-syms --wide "$FRESNEL" |
  awk '$5 ~ /GLOBAL|WEAK/ && !/ UND / && $8 !~ /^std(in|out|err)@/ { print $8 }')
expect_equal "" "$exported"

# Pharo lists the environment through the C library's variable.
expect_output true fresnel eval "
  Object compile: 'find: symbol in: library <primitive: ''primitiveLoadSymbolFromModule'' module: ''''>'.
  ((nil find: 'environ' in: 'libc.so.6') readBytes: 8) anySatisfy: [ :byte | byte > 0 ]"
