#!/bin/bash
# Signals reach a VM that is busy, idle or on a worker thread, and a storm of them does no harm.
source tests/system/lib.sh

BUSY='[ 10 benchFib ] repeat'
# ThreadSanitizer holds a signal back until the next call of the C library.
[ -z "${TSAN_OPTIONS:-}" ] || BUSY='[ 10 benchFib. Time millisecondClockValue ] repeat'
IDLE='(Delay forSeconds: 1000) wait'

# start EXPRESSION OPTION...: sets $vm once it is evaluating.
start() {
  rm -f out
  set -m # or the shell would have it ignore SIGINT
  fresnel "${@:2}" eval "Stdio stdout nextPutAll: 'ready'; lf; flush. $1" >out 2>err &
  vm=$!
  set +m
  wait_until grep -qs ready out
}

expect_exit() {
  status=0
  wait "$vm" || status=$?
  [ "$status" = "$1" ] || fail "status $status, not $1: $(cat out err)"
}

for state in "$BUSY" "$IDLE"; do
  for option in --headless --worker; do
    start "$state" "$option"
    kill -USR1 "$vm"
    wait_until grep -qi doit err
    kill -TERM "$vm"
    expect_exit 143
  done
  start "$state"
  kill -INT "$vm"
  expect_exit 130
done

# It computes, collects and sleeps until it is told to stop, checking its answers.
start "[ 18 benchFib = 8361 ifFalse: [ self error: 'wrong' ].
         ((1 to: 2000) collect: [ :each | each printString ]) last = '2000' ifFalse: [ self error: 'wrong' ].
         (Delay forMilliseconds: 1) wait.
         'stop' asFileReference exists ] whileFalse. #survived" --maxFramesToLog=3
for _ in $(seq 1000); do
  for signal in USR1 PIPE CHLD WINCH; do kill -$signal "$vm"; done
done
touch stop
expect_exit 0
expect_contains survived "$(cat out)"
