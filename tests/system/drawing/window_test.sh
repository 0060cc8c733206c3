#!/bin/bash
# The sketch example under Xvfb: it draws, reacts to the mouse and the keyboard, and sleeps between.
source tests/system/lib.sh

unset WAYLAND_DISPLAY
export SDL_FRAMEBUFFER_ACCELERATION=0 ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
# SDL drops a click that it reads together with the gain of focus, as it may on a slow machine.
export SDL_MOUSE_FOCUS_CLICKTHROUGH=1
expect_failure 1 "no display" env -u DISPLAY SDL_VIDEODRIVER=dummy fresnel sketch

# The window is as large as the screen, which Xvfb keeps in a file.
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 480x320x24 -fbdir . 3>display 2>/dev/null &
server=$!
wait_until test -s display
DISPLAY=:$(<display)
export DISPLAY

pixel_is() {
  local offset=$(($(stat -c %s Xvfb_screen0) - 480 * 320 * 4 + ($2 * 480 + $1) * 4))
  [[ $(od -An -tx4 -j "$offset" -N4 Xvfb_screen0) == *"$3" ]]
}

fresnel sketch &
sketch=$!
wait_until pixel_is 479 319 102040

xdotool mousemove 100 80 click 1
wait_until pixel_is 100 80 ff9900
# Ten pixels out, the brush has an alpha of 80.
wait_until pixel_is 110 80 5b462c
pixel_is 113 80 102040 || fail "the brush painted beyond its edge"

xdotool mousemove 300 200 mousedown 1 mousemove 400 250 mouseup 1
wait_until pixel_is 400 250 ff9900

# Polling every 10 ms would wake it a hundred times a second.
wake_ups() { awk '/^voluntary_ctxt_switches/ { print $2 }' "/proc/$sketch/status"; }
sleeps() {
  local before
  before=$(wake_ups)
  sleep 0.5
  [ "$(wake_ups)" = "$before" ]
}
wait_until sleeps

xdotool key c
wait_until pixel_is 100 80 102040

xdotool key q
wait "$sketch" || fail "the example ended with status $?"
kill "$server"
wait "$server" || true
