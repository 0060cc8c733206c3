#!/bin/bash
# Where executable memory is refused, the VM says so once and interprets.
source tests/system/lib.sh

library=$ROOT/tests/system/cli/refuse_execution.so
if [ -n "$RUN" ]; then preload=QEMU_SET_ENV=LD_PRELOAD=$library; else preload=LD_PRELOAD=$library; fi
notices=$(fresnel --version | grep -c baseline || true)

expect_output 242785 env "$preload" fresnel eval '25 benchFib'
expect_equal "$notices" "$(grep -c executable <<<"$stderr")"
expect_output 242785 env "$preload" fresnel --tier=interpreter eval '25 benchFib'
expect_equal "" "$stderr"
