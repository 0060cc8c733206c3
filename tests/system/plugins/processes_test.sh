#!/bin/bash
# What UnixOSProcessPlugin does to the VM's own process, and to the children that outlive it.
source tests/system/lib.sh

plugin="Object
  compile: 'forward: signal to: index <primitive: ''primitiveForwardSignalToSemaphore'' module: ''UnixOSProcessPlugin''> ^ self primitiveFailed';
  compile: 'kill: children onExitWith: signal <primitive: ''primitiveKillOnExit'' module: ''UnixOSProcessPlugin''> ^ self primitiveFailed'"

# An image that has asked for SIGTERM gets it, idle or busy, even from a parent that blocks it. Once
# it gives the signal back, the VM exits as usual.
for option in --headless --worker; do
  rm -f out
  env --block-signal=TERM fresnel "$option" eval "| semaphore | $plugin.
    nil perform: #forward:to: with: 15 with: (Smalltalk registerExternalObject: (semaphore := Semaphore new)).
    Stdio stdout showCr: 'idle'. semaphore wait.
    [ [ 10 benchFib ] repeat ] forkAt: Processor activePriority - 1.
    Stdio stdout showCr: 'busy'. semaphore wait.
    nil perform: #forward:to: with: 15 with: nil.
    Stdio stdout showCr: 'returned'. Semaphore new wait" >out &
  for state in idle busy returned; do
    wait_until grep -qs $state out
    kill -TERM $!
  done
  status=0
  wait $! || status=$?
  expect_equal 143 "$status"
done

sleep 1000 &
expect_output 1 fresnel eval "$plugin. nil perform: #kill:onExitWith: with: #( $! ) with: 9. 1"
status=0
wait $! || status=$?
expect_equal 137 "$status"
