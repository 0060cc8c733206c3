#!/bin/bash
# Old objects are passed from holder to holder while a cycle marks, so that often the only reference
# to one lies behind the marker. The verifier finds any that the barrier has let die.
source tests/system/lib.sh

shuffle="
  | boxes table litter seed |
  boxes := (1 to: 2000) collect: [:i | i -> (Array with: i)].
  table := (1 to: 2000) collect: [:i | Array with: i].
  litter := Array new: 1.
  seed := 1.
  1 to: 60000 do: [:i | | box index held |
    seed := seed * 75 \\\\ 65537.
    box := boxes at: seed \\\\ 2000 + 1.
    index := seed // 7 \\\\ 2000 + 1.
    held := box value.
    box value: (table at: index).
    table at: index put: held.
    litter at: 1 put: (Array new: 200)].
  table , (boxes collect: [:each | each value]) inject: 0 into: [:sum :each | sum + each first]"

for tier in interpreter baseline optimizing; do
  expect_output 4002000 fresnel --tier=$tier --stress=cycles,verify --edenSize=256k --stats \
    --trace=gc eval "$shuffle"
  [[ $stderr =~ cycles:\ ([3-9]|[0-9]{2,}), ]] || fail "too few cycles: $stderr"
  expect_contains 'full collections: 0,' "$stderr"
done

expect_contains 'pauses: median ' "$stderr"
for pause in 'scavenge (allocation)' 'start (stress)' 'increment (marking)' 'end (marking)' \
  'increment (sweeping)'; do
  expect_contains " s $pause " "$stderr"
done
