#!/bin/bash
# The VM knows its processes without searching the heap, whatever happens to them.
source tests/system/insight/lib.sh

fresnel shop.image eval --save "Smalltalk at: #Kept put: OrderedCollection new.
  (Smalltalk at: #Kept) add: ([ Semaphore new wait ] forkAt: 50 named: 'p-saved'). nil" >/dev/null

# A search would also find the copy, which has never run and is in no list.
cat >program.st <<'SCRIPT'
| waiter other |
waiter := [ :name | Kept add: ([ Semaphore new wait ] forkAt: 50 named: name) ].
[ Semaphore new wait ] forkAt: 50 named: 'p-garbage'.
waiter value: 'p-old'.
(Kept add: (waiter value: 'p-original') shallowCopy) name: 'p-copy'.
Kept add: (other := [ [ Processor activeProcess suspend ] repeat ] forkAt: 50 named: 'p-resumed').
1000 timesRepeat: [ other resume ].
other := waiter value: 'p-replaced'.
Smalltalk garbageCollect.
other becomeForward: (other shallowCopy name: 'p-replacement'; yourself).
(waiter value: 'p-merged') becomeForward: (waiter value: 'p-target').
(waiter value: 'p-cleared') becomeForward: nil.
(waiter value: 'p-pinned') pinInMemory.
1 to: 300 do: [ :i | [ Shop new allocate: 100 ] forkAt: 50 named: 'p-ended' ].
waiter value: 'p-young'.
Stdio stdout showCr: 'done'; flush.
Semaphore new wait
SCRIPT

for stress in verify verify,cycles,gc:3000; do
  start "[ $(<program.st) ] value" --stress=$stress
  wait_until grep -qs "done" out
  run fresnel inspect "$vm" stacks
  expect_equal "old original pinned replacement resumed saved target young" \
    "$(sed -n "s/^[A-Za-z]* process 'p-\\([a-z]*\\)'.*/\\1/p" <<<"$stdout" | sort | xargs)"
  expect_contains "fresnel_processes{state=\"waiting\"} $(grep -c '^Waiting' <<<"$stdout")"$'\n' "$(fresnel inspect "$vm" metrics)"
  stop
done
