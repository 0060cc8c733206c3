#!/bin/bash
# A short run of generated programs in every mode; and a VM that answers wrongly is caught.
source tests/system/lib.sh

compare() { python3 -B "$ROOT/tests/fuzz/programs/compare.py" "$@"; }

count=80
[ -z "$RUN${ASAN_OPTIONS:-}" ] || count=4
[ -z "${FRESNEL_FULL:-}" ] || count=$((count * 10))
run compare --count "$count" --mode baseline optimize deoptimize in-line --count-events --no-shrink
expect_contains "$count programs from seed 0, 0 failed" "$stdout"
for mode in optimize deoptimize in-line; do
  optimised=$(sed -n "s/^$mode: .* \([0-9]*\) optimised.*/\1/p" <<<"$stdout")
  [ "$optimised" -ge $((count * 9 / 10 - 1)) ] || fail "too few were optimised: $stdout"
done
# Counting events would take the optimiser off its thread.
run compare --count "$count" --mode shipping --no-shrink
expect_contains "$count programs from seed 0, 0 failed" "$stdout"

cat >faulty <<'SCRIPT'
#!/bin/bash
[[ $* == *--stress* ]] || exec fresnel "$@"
fresnel "$@" | sed '2s/^answer /&9/'
SCRIPT
chmod +x faulty
expect_failure 1 "Seed 1 (batch from 0) fails in mode optimize" compare --count 2 --vm ./faulty
