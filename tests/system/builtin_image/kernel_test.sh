#!/bin/bash
# The kernel's own tests: compiled at run time to Sista, and by the image builder to V3.
source tests/system/lib.sh

here=$ROOT/tests/system/builtin_image
count=$(cat "$here"/Builtin-Tests/*.st | grep -c ' >> test')
passed="$count run, $count passes, 0 failures, 0 errors."

expect_output "$passed" fresnel test "$here/Builtin-Tests"
expect_output "$passed" fresnel "$here/tests_v3.image" test 'Builtin-.*'
