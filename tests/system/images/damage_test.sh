#!/bin/bash
# check-image neither crashes nor hangs on a damaged image.
source tests/system/lib.sh

count=${FRESNEL_FULL:+10000}
options=()
if [ -n "$RUN${ASAN_OPTIONS:-}" ] || [ "$(uname)" = Darwin ]; then
  options=(--any-memory)
  count=${FRESNEL_FULL:+1000}
  count=${count:-20}
fi
count=${count:-200}

fresnel save sound >/dev/null
run python3 -B "$ROOT/tests/system/images/damage.py" sound.image --count "$count" "${options[@]}"
[ "$status" = 0 ] || fail "$stderr"
# A change to a string or a number leaves the image sound, but most changes must be noticed.
((${stdout%% *} > count / 2)) || fail "$stdout"
