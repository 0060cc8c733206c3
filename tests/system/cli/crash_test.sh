#!/bin/bash
# A crash leaves a report, and the process still dies of its signal.
source tests/system/lib.sh
ulimit -c 0
umask 022

fresnel --worker eval "Stdio stdout nextPutAll: 'ready'; lf; flush. (Delay forSeconds: 1000) wait" \
  >out 2>err &
wait_until grep -qs ready out
kill -ABRT $!
status=0
wait $! || status=$?
expect_equal 134 "$status"
expect_equal 600 "$(stat -c %a crash.dmp)"
for part in "crashed: abort" "Built from: " "Command: " " --worker eval" "Smalltalk stack:" "C stack:"; do
  expect_contains "$part" "$(cat err)"
  expect_contains "$part" "$(cat crash.dmp)"
done
expect_contains "Delay>>wait" "$(cat crash.dmp)"
expect_contains "on_fault" "$(cat crash.dmp)"
