#!/bin/bash
# Questions and samples come from other threads, while the VM goes in and out of foreign calls.
source tests/system/insight/lib.sh

start '[ Shop new nap; total; allocate: 1000 ] repeat'
fresnel inspect "$vm" profile --seconds=2 time.folded &
profiling=$!
for _ in $(seq 10); do
  for topic in stacks metrics stats; do fresnel inspect "$vm" $topic >/dev/null; done
done
wait $profiling
fresnel inspect "$vm" profile --seconds=1 --allocations bytes.folded
stop
expect_equal "" "$(<err)"
grep -q 'foreign call' time.folded || fail "$(<time.folded)"
