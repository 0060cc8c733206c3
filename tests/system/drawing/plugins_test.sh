#!/bin/bash
# BitBlt against the Pharo VM's digests; Balloon and JPEG against known pictures.
source tests/system/lib.sh

run fresnel test "$ROOT/tests/system/drawing/Drawing-Tests"
[ "$status" = 0 ] || fail "$stdout$stderr"
expect_contains " 0 failures, 0 errors" "$stdout"
