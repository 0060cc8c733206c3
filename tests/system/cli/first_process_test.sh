#!/bin/bash
# As process 1 of a container: signals, exit statuses, and orphans.
source tests/system/lib.sh
ulimit -c 0

contained=(unshare --user --map-root-user --pid --fork --mount-proc --kill-child)
if ! "${contained[@]}" true 2>/dev/null; then
  echo "skipped: this system allows no PID namespace"
  exit 0
fi

expect_failure 42 "" "${contained[@]}" fresnel eval "Smalltalk exit: 42"
expect_output 7 "${contained[@]}" env --ignore-signal=CHLD fresnel eval "3 + 4"

# Process 1 would ignore a signal without a handler, such as the one that ends a crash report.
for pair in TERM:143 HUP:129 ABRT:134; do
  rm -f out
  env --default-signal=HUP "${contained[@]}" fresnel eval \
    "Stdio stdout showCr: 'ready'. (Delay forSeconds: 1000) wait" >out 2>err &
  wait_until grep -qs ready out
  kill -"${pair%:*}" "$(pgrep -P $!)"
  status=0
  wait $! || status=$?
  expect_equal "${pair#*:}" "$status"
done

# The shell is the image's own child, whose status it gets; what the shell leaves behind is reaped.
cat >orphans.sh <<'SCRIPT'
orphan=$(sh -c 'sleep 1000 >/dev/null & echo $!')
kill "$orphan"
for _ in $(seq 1200); do
  if [ ! -e "/proc/$orphan" ]; then fresnel inspect 1 stats >stats && exit 7; fi
  sleep 0.1
done
SCRIPT
expect_output 7 "${contained[@]}" fresnel eval "
  ((ForeignFunction named: 'system' in: 'LibC' takes: #( string ) answers: #int32)
    call: #( 'sh orphans.sh' ) on: ForeignWorker new) // 256"
expect_contains "compilations" "$(<stats)"

expect_output true "${contained[@]}" env LISTEN_PID=1 fresnel eval "
  (Smalltalk environmentAt: 'LISTEN_PID') =
    ((ForeignFunction named: 'getpid' in: 'LibC' takes: #( ) answers: #int32) call: #( )) printString"
