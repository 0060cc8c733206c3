#!/bin/bash
# No deoptimisation loops: a program that runs ten times as long is compiled hardly more often.
source tests/system/lib.sh

# Prints the compilations and deoptimisations of a run, added up.
setbacks() {
  sed "s/TURNS/$1/" "$ROOT/tests/system/execution/unsettled.st" >script.st
  run fresnel --stats --stress=in-line st script.st
  expect_equal 0 "$status"
  awk -F': ' '/^(optimized compilations|deoptimizations):/ { sum += $2 } END { print sum + 0 }' <<<"$stderr"
}

short=$(setbacks 100000)
long=$(setbacks 1000000)
[ "$short" -ge 24 ] || fail "only $short compilations and deoptimisations: the optimiser did not run"
# A loop in any one step would add 900.
[ "$long" -lt $((short + 300)) ] || fail "$short compilations and deoptimisations grew to $long"
