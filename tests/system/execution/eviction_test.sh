#!/bin/bash
# A full code zone evicts what is cold, and keeps what is hot.
source tests/system/lib.sh

# run_phases PHASES METHODS ROUNDS: each phase makes new methods and calls only those. The old ones
# stay in the image.
run_phases() {
  expect_output "$(($1 * $2 * $3 * 10 * 5050))" fresnel --stats --stress=in-line --codeSize=256K eval "
    | sum | sum := 0.
    1 to: $1 do: [:phase | | class selectors object |
      class := Object subclass: ('Phase' , phase printString) asSymbol.
      selectors := (1 to: $2) collect: [:m |
        class compile: 'm' , m printString , ' | s | s := 0. 1 to: 100 do: [:i | s := s + i]. ^ s'].
      object := class new.
      1 to: $3 * 10 do: [:round | selectors do: [:each | sum := sum + (object perform: each)]]].
    sum"
}

count_of() { sed -n "s/^$1: \([0-9]*\).*/\1/p" <<<"$stderr"; }
compilations() { echo $(($(count_of "baseline compilations") + $(count_of "optimized compilations"))); }

# Together the phases need five times the zone, and each gets its optimised code.
run_phases 10 80 30
[ "$(count_of "optimized compilations")" -ge 800 ] || fail "new code found no room: $stderr"

# One phase needs five times the zone. Four times as many rounds must not compile four times as much.
run_phases 1 2000 2
short=$(compilations)
run_phases 1 2000 8
[ "$(compilations)" -lt $((short * 3)) ] || fail "$short compilations grew to $(compilations)"
