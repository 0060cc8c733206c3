#!/bin/bash
# conformance.sh BYTECODES ROUNDS SLOW_ROUNDS EVIDENCE [NAME=VALUE] OPTION...: one run of the suite.
source tests/system/lib.sh

image=$ROOT/tests/matrix/$1.image
export FRESNEL_HOT_RUNS=$2
if [ -n "$RUN${ASAN_OPTIONS:-}${TSAN_OPTIONS:-}" ] && [ -z "${FRESNEL_FULL:-}" ]; then FRESNEL_HOT_RUNS=$3; fi
evidence=$4
shift 4
if [[ ${1:-} == [A-Z]*=* ]]; then export "${1?}" && shift; fi
# The multi-gigabyte cases are for the plain tiers, on a real CPU.
if [ -n "$RUN" ] || [[ $* == *--stress* ]]; then unset FRESNEL_FULL; fi

status=0
fresnel --stats "$@" "$image" test 'Conformance-*' >log 2>&1 || status=$?
cat log
expect_equal 0 "$status"
grep -Eq '^[1-9][0-9]{2,} run' log || fail "the suite did not run"

count_of() { sed -n "s/^$1: \([0-9]*\).*/\1/p" log; }
# The counts move with the timer, so each floor is far below what a run gives.
expect_many() { [ "$(count_of "$1")" -ge "${2:-100}" ] || fail "too few $1 for a run of this kind"; }

case $evidence in
interpreter) expect_equal 0 "$(count_of "machine code entries")" ;;
baseline) expect_many "baseline compilations" && expect_many "machine code entries" ;;
optimizing) expect_many "optimized compilations" ;;
threaded) [ "$(count_of "optimized compilations")" -ge 1 ] || fail "the compiler's thread made nothing" ;;
interleaving) expect_many "optimized compilations" && expect_many "abandoned compilations" 10 ;;
deoptimizing) expect_many "optimized compilations" && expect_many "frames deoptimized" ;;
effects) expect_many "effect checks" ;;
esac
