#!/bin/bash
# The conformance suite passes whatever a warm-up file says.
source tests/system/lib.sh

export FRESNEL_HOT_RUNS=4
suite() {
  run fresnel --stats "$@" "$ROOT/tests/matrix/sista.image" test 'Conformance-*'
  [ "$status" = 0 ] || fail "$*: $stdout$stderr"
}

seeds=1
[ -z "${FRESNEL_FULL:-}" ] || seeds=20
unset FRESNEL_FULL
suite --stress=optimize --warm-up=true
for seed in $(seq "$seeds"); do
  "$ROOT/tests/fuzz/warm_up/falsify" "$seed" <true >"false-$seed"
  suite --stress=in-line --warm-up="false-$seed"
  [[ $stderr =~ warm-up\ file:\ [0-9]{4} ]] || fail "too little was recalled: $stderr"
done
