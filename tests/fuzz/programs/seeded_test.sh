#!/bin/bash
# A short run of generated programs in every tier; and a VM with a planted fault is caught.
source tests/system/lib.sh

compare() { python3 -B "$ROOT/tests/fuzz/programs/compare.py" "$@"; }

count=200
[ -z "$RUN${ASAN_OPTIONS:-}" ] || count=25
expect_output "$count programs from seed 1, 0 differed" compare --count "$count"

cat >faulty <<'SCRIPT'
#!/bin/bash
[ "$1" = --faulty ] || exec fresnel "$@"
fresnel "${@:2}" | sed 's/^answer P1 /&9/'
SCRIPT
chmod +x faulty
expect_failure 1 "Seed 2 (batch from 1) differs" compare --count 2 --vm ./faulty --mode=--faulty
