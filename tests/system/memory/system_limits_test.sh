#!/bin/bash
# The heap fits itself to ulimit -v and to a control group, and gives memory back.
source tests/system/lib.sh
source "$ROOT/tests/system/memory/fill.sh"

(
  ulimit -v 400000
  expect_output 5 fresnel eval "$(fill_memory 1)"
)

# kilobytes FIELD: of the VM's /proc/PID/status.
kilobytes() { awk -v field="$1:" '$1 == field { print $2 }' "/proc/$vm/status"; }

limit=$((128 * 1024))
PRETENDED_MEMORY_LIMIT=$((limit * 1024)) LD_PRELOAD=$ROOT/tests/system/memory/pretend_control_group.so \
  fresnel eval --no-quit "$(fill_memory 1)" >answer &
vm=$!
wait_until test -s answer
expect_equal 5 "$(cat answer)"
peak=$(kilobytes VmHWM)
((peak < limit && peak > limit / 2)) || fail "the peak was $peak KB under a limit of $limit KB"
(($(kilobytes VmRSS) < peak / 3)) || fail "$(kilobytes VmRSS) KB of $peak KB are still in use"
