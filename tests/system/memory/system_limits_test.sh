#!/bin/bash
# The heap fits itself to ulimit, a shared control group and a crowded machine, and gives memory back.
source tests/system/lib.sh
source "$ROOT/tests/system/memory/fill.sh"

(
  ulimit -v 400000
  expect_output 5 fresnel eval "$(fill_memory 1)"
)

(
  ulimit -v 1048576
  expect_output 550000000 fresnel eval "(ByteArray new: 550000000) size"
)

(
  ulimit -d 200000
  expect_output 5 fresnel eval "$(fill_memory 1)"
  expect_equal "" "$stderr"
)

# kilobytes FIELD: of the VM's /proc/PID/status.
kilobytes() { awk -v field="$1:" '$1 == field { print $2 }' "/proc/$vm/status"; }

# fill_within KILOBYTES SETTING...: the VM recovers, and comes near that much memory but not past it.
fill_within() {
  rm -f answer
  env "${@:2}" LD_PRELOAD="$ROOT/tests/system/memory/pretend_limits.so" \
    fresnel eval --no-quit "[ ${first:-} ] value. [ $(fill_memory 1) ] value" >answer &
  vm=$!
  wait_until test -s answer
  expect_equal 5 "$(cat answer)"
  peak=$(kilobytes VmHWM)
  ((peak < $1 && peak > $1 / 2)) || fail "the peak was $peak KB under a limit of $1 KB"
  (($(kilobytes VmRSS) < peak / 3)) || fail "$(kilobytes VmRSS) KB of $peak KB are still in use"
  kill "$vm"
}

fill_within $((128 << 10)) PRETENDED_MEMORY_LIMIT=$((128 << 20))
fill_within $((192 << 10)) PRETENDED_MEMORY_LIMIT=$((512 << 20)) PRETENDED_FREE_MEMORY=$((192 << 20))

# Neighbours that arrive after the start count, even against an explicit size, and so does their going.
neighbours() { echo "'neighbours' asFileReference writeStreamDo: [ :file | file nextPutAll: '$(($1 << 20))' ]."; }
first=$(neighbours 384) fill_within $((128 << 10)) PRETENDED_MEMORY_LIMIT=$((512 << 20))
expect_output "#(#refused 200000000)" env PRETENDED_MEMORY_LIMIT=$((512 << 20)) \
  LD_PRELOAD="$ROOT/tests/system/memory/pretend_limits.so" fresnel --maxOldSpaceSize=300M eval "
  try := [ [ (ByteArray new: 200000000) size ] on: OutOfMemory do: [ :error | #refused ] ].
  crowded := try value. $(neighbours 100) { crowded. try value }"
