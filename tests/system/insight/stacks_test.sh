#!/bin/bash
# A stack dump names each process, with its priority and what it waits on.
source tests/system/insight/lib.sh

start "([ :lock |
  [ lock critical: [ Semaphore new wait ] ] forkAt: 51 named: 'holder'.
  [ lock critical: [ ] ] forkAt: 52 named: 'contender' , (String with: (Character value: 27)).
  [ (Socket newTCP listenOn: 0 backlogSize: 1 interface: NetNameResolver loopBackAddress; yourself) waitForAcceptFor: 1000 ] forkAt: 53 named: 'listener'.
  Smalltalk at: #Kept put: {
    [ Processor activeProcess suspend ] forkAt: 54 named: 'paused'.
    [ 3 ] forkAt: 55 named: 'ended' }.
  [ Shop new queue ] forkAt: 56 named: 'customer'.
  [ ] forkAt: 11 ] value: Mutex new).
  Processor activeProcess name: 'main'.
  Shop new run: #total for: 1000000"
wait_until eval "fresnel inspect $vm stacks | has Shop..total"
kill -USR1 "$vm"
run fresnel inspect "$vm" stacks
stop

for dump in "$stdout" "$(<err)"; do
  expect_contains "Active process 'main' at priority 40"$'\n  ' "$dump"
  expect_contains "Waiting process 'holder' at priority 51, on a Semaphore"$'\n  ' "$dump"
  expect_contains "Waiting process 'contender\\x1b' at priority 52, on the semaphore of a Mutex, held by process 'holder'" "$dump"
  expect_contains "Waiting process 'listener' at priority 53, on the semaphore of a Socket" "$dump"
  expect_contains "Waiting process 'customer' at priority 56, on the class variable Door of Shop" "$dump"
  expect_contains "Suspended process 'paused' at priority 54" "$dump"
  expect_contains "Ready process (unnamed) at priority 11" "$dump"
  expect_contains ", for the timer" "$dump"
  [[ $dump != *"'ended'"* ]] || fail "an ended process is listed: $dump"
done
