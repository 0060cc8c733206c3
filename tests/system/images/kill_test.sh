#!/bin/bash
# Kills a VM that does nothing but save, at random moments. The file must stay a sound image that
# is at least as new as the last save that was reported as done.
source tests/system/lib.sh

kills=${KILLS:-${FRESNEL_FULL:+1000}}
kills=${kills:-8}
fresnel eval "Smalltalk at: #Version put: 0; at: #Ballast put: (ByteArray new: 2000000).
  (Smalltalk saveAs: 'work') ifTrue: [ ^ self ]" >/dev/null
mkfifo reports

RANDOM=1
interrupted=0
for ((count = 0; count < kills; count++)); do
  fresnel work.image eval "[ Smalltalk at: #Version put: (Smalltalk at: #Version) + 1.
    Smalltalk snapshot: true andQuit: false ] whileFalse: [
      Stdio stdout print: (Smalltalk at: #Version); lf; flush ]" >reports &
  saver=$!
  {
    read -r reported || fail "the saver reported nothing"
    sleep "0.0$((RANDOM % 3))$((RANDOM % 10))$((RANDOM % 10))"
    kill -KILL "$saver"
    while read -r line; do reported=$line; done
    wait "$saver" || true
  } <reports 2>/dev/null
  [ ! -e .work.image.saving-0 ] || interrupted=$((interrupted + 1))
  fresnel check-image work.image >/dev/null
  found=$(fresnel work.image eval "Smalltalk at: #Version")
  [ "$found" = "$reported" ] || expect_equal $((reported + 1)) "$found"
done
echo "$kills kills, $interrupted of them while the new file was being written"

fresnel work.image eval "Smalltalk snapshot: true andQuit: true"
expect_equal "reports work.image" "$(find . ! -type d | cut -c3- | sort | xargs)"
