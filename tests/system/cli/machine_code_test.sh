#!/bin/bash
# --disassemble and --perf-map describe the code of both compilers.
source tests/system/lib.sh

fresnel --disassemble='Integer>>benchFib' --perf-map eval '24 benchFib' >listing &
vm=$!
wait "$vm"
mv "/tmp/perf-$vm.map" map
expect_equal 150049 "$(tail -n 1 listing)"

for tier in baseline optimized; do
  sed -n "/^==== Integer>>benchFib \[$tier\]/,\$p" listing | sed '1!{/^====/,$d;}' >section
  grep -q '^; .*sendSpecial' section || fail "no bytecode in the $tier listing"
  # An abstract instruction, and beside it what the disassembler reads at an address.
  grep -Eq '^ +add_overflow .* [0-9a-f]{8,} +(add|adds|mov|mv|sltz|addi) ' section || fail "no addition in the $tier code"
  grep -Eq ' [0-9a-f]{8,} +ret$' section || fail "no return in the $tier code"

  size=$(sed -n '1s/.*: \([0-9]*\) bytes.*/\1/p' section)
  start=$(grep -Eo -m 1 ' [0-9a-f]{8,}  ' section)
  grep -Fqx "$(printf '%x %x' "0x${start// /}" "$size") Integer>>benchFib [$tier]" map ||
    fail "the map does not agree with the $tier listing: $(<map)"
done
