#!/bin/bash
# Each method gets its true share of the samples in every tier, and the VM's own work is shown as such.
source tests/system/insight/lib.sh

# On a busy machine the compiler's thread may leave one method far longer than another in a lower tier.
in_step=--stress=interleave:1

# Shares are rounded down. With 3,000 samples, five points are over five standard deviations.
for tier in $(tiers); do
  frame="\\[${tier/optimizing/optimized}]"
  sample 3000 "Shop>>total.*;$frame" total --tier="$tier" --profile-tiers $in_step
  callers='Shop>>total;Collection>>inject:into:;.*;\[] in Shop>>total'
  expect_share samples . "$callers;$frame" 5 14
  expect_share samples . "$callers;Shop>>line:;$frame" 25 34
  expect_share samples . "$callers;Shop>>line:;Shop>>tax:;$frame" 55 64

  sample 500 'Shop>>copyMuch.*\[primitive]' copyMuch --tier="$tier"
  expect_share samples . 'Shop>>copyMuch;[A-Za-z]*>>replaceFrom:to:with:startingAt:;\[primitive]$' 50 100

  # 32 and 96 bytes a turn, and 128 MB in all.
  fresnel --tier="$tier" --profile=bytes.folded --profile-allocations shop.image eval 'Shop new allocate: 1000000'
  expect_share bytes.folded 'Shop>>allocate:' ';Receipt$' 18 32
  expect_share bytes.folded 'Shop>>allocate:' 'Shop>>allocate:;Shop>>list;.*;Array$' 68 82
  expect_equal 1 $(($(weight bytes.folded 'Shop>>allocate:') / 12000000 == 10))
done

if [[ $(tiers) == *optimizing* ]]; then
  # qemu takes signals only between its blocks of code, which are not as short as these methods.
  slack=${RUN:+5}
  sample 3000 'Shop>>quickTotal;Shop>>quickLine:.*optimized' quickTotal --profile-tiers $in_step
  expect_share samples . 'Shop>>quickLine:;Shop>>quickTax:;' $((70 - slack)) $((79 + slack))

  compile='(1 to: 200) do: [ :i | (Shop new class compiler evaluate: ('"'[ :n | (1 to: n) inject: 0 into: [ :a :b | a + b + ' , i printString , ' ] ]'"')) value: 2000 ]'
  has_sampled_both_compilers() {
    fresnel --profile=part.folded --profile-rate=10000 --stress=optimize shop.image eval "$compile"
    cat part.folded >>compiling.folded
    grep -q ';\[baseline compiler] ' compiling.folded && grep -q ';\[optimizing compiler] ' compiling.folded
  }
  wait_until has_sampled_both_compilers
fi

sample 500 'Shop>>collect' collect
expect_share samples . 'garbageCollect;\[collector: full collection]$' 80 100

# No sample wakes a foreign call.
sample 500 'Shop>>nap' nap
expect_share samples . 'Shop>>nap;.*;\[foreign call: _*usleep]$' 60 100

# A sample that is taken while its code is being dropped has lost its callers' names.
sample 500 'Shop>>tax:' descend
expect_share samples . '^\[process: command];\[more frames];Shop>>descend:;' 95 100

# Frames that have become contexts are still callers.
sample 500 'Shop>>tax:' total --stress=tiny-stacks
expect_share samples . 'DoIt;Shop>>run:for:;Shop>>total;.*Shop>>line:;Shop>>tax:' 95 100
