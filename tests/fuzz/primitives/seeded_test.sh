#!/bin/bash
# A short run of the fuzzer of primitive operands, with the compilers' inline primitives in play.
source tests/system/lib.sh

rounds=6
[ -z "$RUN${ASAN_OPTIONS:-}" ] || rounds=1
run "$ROOT/tests/fuzz/primitives/fuzz.sh" fresnel "$FRESNEL" 1 "$rounds" --stress=compile
[ "$status" = 0 ] || fail "$stdout$stderr"
[[ $stdout =~ [4-9][0-9]{2}\ primitives,.*\ [0-9]{3,}\ succeeded ]] || fail "too little ran: $stdout"
