#!/bin/bash
# --profile's three formats, its refusals, and the image's own profiler.
source tests/system/insight/lib.sh

# Names stay text, whatever is in them.
odd="name := '</script><!--\"\\;' , (String with: Character lf with: (Character value: 233)) , (WideString with: (Character value: 16r3BB)).
  Shop compile: '<--< other ^ self total'; compile: 'odd ^ self <--< 3'.
  Processor activeProcess name: name.
  Shop new run: #odd for: 300"
for format in html cpuprofile folded; do fresnel --profile="odd.$format" shop.image eval "| name | $odd"; done
for format in html cpuprofile; do
  "$HERE/check_profile.py" odd.$format >folded
  grep -F '[process: </script><!--"\;\x0aéλ];' folded | has -F ';Shop>><--<;' || fail "$format: $(<folded)"
done
grep -F '[process: </script><!--"\\x3b\x0aéλ];' odd.folded | has -F ';Shop>><--<;' || fail "$(<odd.folded)"
! grep -Ev '^\[[^;]*](;[^;]+)* [0-9]+$' odd.folded || fail "a malformed line"

fresnel --profile=bytes.cpuprofile --profile-allocations shop.image eval 'Shop new allocate: 100000'
"$HERE/check_profile.py" bytes.cpuprofile | has ';Array [0-9]*$' || fail "no allocation"

# Processes are told apart, on a worker thread too, and an idle VM has no samples.
two="done := Semaphore new.
  [ Shop new run: #total for: 200. done signal ] forkAt: 30 named: 'first'.
  [ Shop new run: #total for: 200. done signal ] forkAt: 31.
  done wait; wait. (Delay forMilliseconds: 500) wait"
fresnel --worker --profile=two.folded shop.image eval "| done | $two"
expect_share two.folded 'process: first' 'Shop>>total' 50 100
expect_share two.folded 'process at priority 31' 'Shop>>total' 50 100
[ "$(weight two.folded 'relinquish|idle')" -lt 100 ] || fail "samples while idle: $(<two.folded)"

# The file is written however the run ends, and a short one is valid too.
start 'Shop new run: #total for: 1000000' --profile=ended.html
wait_until eval "fresnel inspect $vm stacks | has tax:"
stop
"$HERE/check_profile.py" ended.html >/dev/null
expect_failure 1 ZeroDivide fresnel --profile=short.cpuprofile --profile-rate=10 eval 1/0
"$HERE/check_profile.py" short.cpuprofile >/dev/null

# Samples fall on frames that are being built, flushed, rebuilt and collected.
for stress in optimize,deoptimize,tiny-stacks,gc:3000 compile,tiny-code,events; do
  for subject in --profile-tiers --profile-allocations; do
    expect_output 1973 fresnel --stress=$stress --profile=stressed.folded --profile-rate=10000 $subject shop.image eval \
      '(1 to: 30) do: [ :i | [ [ Shop new descend: 100; allocate: 300. 1/0 ] on: ZeroDivide do: [ :e | e return ] ] fork. Processor yield ]. 15 benchFib'
  done
done

# For perf's sake, code that is dropped keeps its address, though not its tables.
if [[ $(tiers) == *optimizing* ]]; then
  MALLOC_PERTURB_=165 fresnel --perf-map --stress=optimize --profile=dropped.folded --profile-rate=10000 shop.image eval \
    "| bytes | bytes := ByteArray new: 2000000.
    1 to: 40 do: [ :i | Shop compile: 'small ^ 3'; compile: 'churn: bytes with: method
      self small. bytes replaceFrom: 1 to: 1000000 with: bytes startingAt: 1000001. method flushCache'.
      1 to: 20 do: [ :turn | Shop new churn: bytes
        with: Shop >> (turn = 20 ifTrue: [ #small ] ifFalse: [ #nap ]) ] ]" >/dev/null &
  status=0
  wait $! || status=$?
  rm -f "/tmp/perf-$!.map"
  expect_equal 0 $status
fi

# Samples wait to be named, but not for longer than their code lasts.
fresnel --profile=replaced.folded shop.image eval \
  "Shop new run: #total for: 200. (Shop >> #tax:) flushCache" >/dev/null
expect_share replaced.folded 'Shop>>total' 'Shop>>tax:' 10 100 # An emulator gives few samples.
[ "$(weight replaced.folded 'discarded code')" -lt 3 ] || fail "$(<replaced.folded)"

# A process's new name shows, however many collections fall between.
fresnel --profile=renamed.folded --profile-rate=5000 shop.image eval "#( 'one' 'two' ) do: [ :each |
  Processor activeProcess name: each copy. Shop new allocate: 500000; run: #total for: 200 ]" >/dev/null
for name in one two; do grep -q "^\[process: $name].*Shop>>" renamed.folded || fail "$(<renamed.folded)"; done

expect_failure 1 "ends in .html, .folded or .cpuprofile, not 'shop.image'" fresnel --profile shop.image eval 3
expect_failure 1 "cannot write absent/p.html: No such file" fresnel --profile=absent/p.html eval 3
expect_failure 1 "from 10 to 10000, not '0'" fresnel --profile=p.html --profile-rate=0 eval 3
expect_failure 1 "--profile=FILE is missing" fresnel --profile-allocations eval 3
if [ -e /dev/full ]; then
  ln -s /dev/full full.html
  expect_failure 1 "cannot write full.html: No space" fresnel --profile=full.html eval 3
fi

# As AndreasSystemProfiler does, after the code has been optimised.
cat >spy.st <<'SCRIPT'
Shop compile: 'signal: semaphore <primitive: ''primitiveProfileSemaphore''> self primitiveFailed'.
Shop compile: 'after: ticks <primitive: ''primitiveProfileStart''> self primitiveFailed'.
Shop compile: 'sample <primitive: ''primitiveProfileSample''> self primitiveFailed'.
Shop compile: 'primitive <primitive: ''primitiveProfilePrimitive''> self primitiveFailed'!
| shop spy |
shop := Shop new.
spy := [ :selector | | seen semaphore spying |
	shop run: selector for: 200.
	seen := Bag new.
	shop signal: (semaphore := Semaphore new).
	spying := [ [ shop after: 200000. semaphore wait.
		seen add: (shop primitive ifNil: [ shop sample suspendedContext method ]) selector ] repeat ] forkAt: 70.
	[ seen size < 200 ] whileTrue: [ shop perform: selector ].
	shop signal: nil.
	spying terminate.
	seen ].
Stdio stdout
	showCr: (((spy value: #quickTotal) asArray select: [ :each | #( quickLine: quickTax: ) includes: each ]) size > 10) printString;
	showCr: (((spy value: #collect) occurrencesOf: #garbageCollect) > 10) printString
SCRIPT
expect_output $'true\ntrue' fresnel shop.image st spy.st
