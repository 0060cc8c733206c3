#!/bin/bash
# The commands of tools/gdb, on a VM that is stopped as it exits.
source tests/system/lib.sh

run gdb -nx -batch -x "$ROOT/tools/gdb/fresnel.gdb" -ex 'break vm_exit' -ex run \
  -ex 'st-print 42*8+1' -ex 'st-print debugged_vm->heap.special_objects' -ex st-stack -ex st-processes \
  --args "$FRESNEL" eval '#(1) do: [ :each | Smalltalk exit: each ]'
expect_contains "0x151  42" "$stderr"
expect_contains "format 2" "$stderr"
expect_contains "true" "$stderr"
expect_contains ">>do:" "$stderr"
