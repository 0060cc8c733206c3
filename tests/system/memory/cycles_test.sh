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
    litter at: 1 put: (Array with: (Array new: 200))].
  table , (boxes collect: [:each | each value]) inject: 0 into: [:sum :each | sum + each first]"

for tier in interpreter baseline optimizing; do
  expect_output 4002000 fresnel --tier=$tier --stress=cycles,verify --edenSize=256k --stats \
    --trace=gc eval "$shuffle"
  [[ $stderr =~ cycles:\ ([3-9]|[0-9]{2,}), ]] || fail "too few cycles: $stderr"
  expect_contains 'full collections: 0,' "$stderr"
  [[ $stderr =~ whole:\ [1-9].*evacuated:\ [1-9] ]] || fail "no promotion or evacuation: $stderr"
done

expect_contains 'pauses: median ' "$stderr"
for pause in 'scavenge (allocation)' 'start (stress)' 'increment (marking)' 'end (marking)' \
  'increment (sweeping)' 'increment (evacuating)' 'evacuation (evacuating)'; do
  expect_contains " s $pause " "$stderr"
done

# Each store marks another card, and they must ask for scavenges long before eden is full.
for tier in interpreter baseline optimizing; do
  expect_output 4800000 fresnel --tier=$tier --stats eval "| table young |
    table := Array new: 4800000.
    1 to: 300000 do: [:i |
      i \\\\ 1000 = 1 ifTrue: [young := Object new].
      table at: i * 16 put: young].
    table size"
  [[ $stderr =~ scavenges:\ ([0-9]+), ]] || fail "no statistics: $stderr"
  ((BASH_REMATCH[1] >= 15)) || fail "too few scavenges in the $tier tier: $stderr"
done

# Together the frames of these processes are more than may stay suspended.
expect_output 200000 fresnel --stats eval "| gate total descend |
  gate := Semaphore new.
  total := 0.
  descend := [:depth | depth = 0 ifTrue: [gate wait. 0] ifFalse: [(descend value: depth - 1) + 1]].
  100 timesRepeat: [
    [| depth | depth := descend value: 2000. total := total + depth]
      forkAt: Processor activePriority + 1].
  100 timesRepeat: [gate signal].
  total"
[[ $stderr =~ stack\ flushes:\ ([0-9]+) ]] || fail "no statistics: $stderr"
((BASH_REMATCH[1] >= 50)) || fail "too few stacks were flushed: $stderr"
