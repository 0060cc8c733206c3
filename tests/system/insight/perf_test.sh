#!/bin/bash
# `perf record -g` names Smalltalk callers and inlined methods, also when it attaches later.
source tests/system/insight/lib.sh

[ "$(uname -m)" = x86_64 ] || exit 0 # Elsewhere perf does not follow Smalltalk's frames.
start 'Shop new run: #total for: 1000000' --perf-map
trap 'rm -f "/tmp/perf-$vm.map"; clean_up' EXIT
wait_until grep -q 'Shop>>tax: \[inlined]' "/tmp/perf-$vm.map"
perf record --quiet --no-buildid --no-buildid-cache -e cpu-clock:u -g -p "$vm" -- sleep 2
stop
perf script -i perf.data -F ip,sym | sed 's/^[[:space:]]*[0-9a-f]* //' | tr '\n' ';' | sed 's/;;/\n/g' >stacks
grep -q '^;*Shop>>tax: \[[a-z]*];.*Shop>>run:for:;UndefinedObject>>DoIt;Compiler>>evaluate:;' stacks || fail "$(tail stacks)"
