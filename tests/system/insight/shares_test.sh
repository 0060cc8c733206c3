#!/bin/bash
# Each method gets its true share of the samples in every tier, and the VM's own work is shown as such.
source tests/system/insight/lib.sh

# With 3,000 samples, five points are over five standard deviations.
for tier in $(tiers); do
  sample 3000 loops "Shop new run: #total for: 700" --tier="$tier" --profile-tiers
  frame="\\[${tier/optimizing/optimized}]"
  expect_share loops 'Shop>>total' "$frame\$" 80 100
  callers='Shop>>total;Collection>>inject:into:;.*;\[] in Shop>>total'
  expect_share loops "Shop>>total.*$frame" "$callers;$frame" 5 14
  expect_share loops "Shop>>total.*$frame" "$callers;Shop>>line:;$frame" 25 34
  expect_share loops "Shop>>total.*$frame" "$callers;Shop>>line:;Shop>>tax:;$frame" 55 64

  sample 200 copies "Shop new run: #copyMuch for: 200" --tier="$tier"
  expect_share copies 'Shop>>copyMuch' 'Shop>>copyMuch;[A-Za-z]*>>replaceFrom:to:with:startingAt:;\[primitive]$' 30 100

  # 32 and 96 bytes a turn, and 128 MB in all.
  fresnel --tier="$tier" --profile=bytes.folded --profile-allocations shop.image eval 'Shop new allocate: 1000000'
  expect_share bytes.folded 'Shop>>allocate:' ';Receipt$' 18 32
  expect_share bytes.folded 'Shop>>allocate:' 'Shop>>allocate:;Shop>>list;.*;Array$' 68 82
  expect_equal 1 $(($(weight bytes.folded 'Shop>>allocate:') / 12000000 == 10))
done

if [[ $(tiers) == *optimizing* ]]; then
  sample 3000 inlined "Shop new run: #quickTotal for: 700" --profile-tiers
  expect_share inlined 'Shop>>quickTotal.*optimized' 'Shop>>quickTotal;Shop>>quickLine:;Shop>>quickTax:;' 70 79
  expect_share inlined 'Shop>>quickTotal.*optimized' 'Shop>>quickTotal;Shop>>quickLine:;\[' 20 29

  compile='(1 to: 200) do: [ :i | (Shop new class compiler evaluate: ('"'[ :n | (1 to: n) inject: 0 into: [ :a :b | a + b + ' , i printString , ' ] ]'"')) value: 2000 ]'
  fresnel --profile=compiling.folded --profile-rate=10000 --stress=optimize shop.image eval "$compile"
  grep -q ';\[baseline compiler] ' compiling.folded || fail "no time in the baseline compiler"
  grep -q ';\[optimizing compiler] ' compiling.folded || fail "no time in the optimiser"
fi

sample 200 collections "Shop new run: #collect for: 100"
expect_share collections 'Shop>>collect' 'garbageCollect;\[collector: full collection]$' 80 100

# No sample wakes a foreign call.
sample 200 naps "Shop new run: #nap for: 300"
expect_share naps 'Shop>>nap' 'Shop>>nap;.*;\[foreign call: _*usleep]$' 60 100

sample 100 deep "Shop new run: #descend for: 200"
expect_share deep 'Shop>>tax:' '^\[process: command];\[more frames];Shop>>descend:;' 100 100

# Frames that have become contexts are still callers.
sample 500 flushed "Shop new run: #total for: 200" --stress=tiny-stacks
expect_share flushed 'Shop>>tax:' 'DoIt;Shop>>run:for:;Shop>>total;.*Shop>>line:;Shop>>tax:' 95 100
