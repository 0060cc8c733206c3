#!/bin/bash
# A failed save is a Smalltalk error that loses nothing, and a good one disturbs nobody.
source tests/system/lib.sh

save="Smalltalk snapshot: true andQuit: false"
fresnel eval "Smalltalk at: #Version put: 1. (Smalltalk saveAs: 'work') ifTrue: [ ^ self ]" >/dev/null
cp work.image before

# The size limit stops the write half way, as a full disk would.
status=0
stdout=$(ulimit -f 100 && fresnel work.image eval "Smalltalk at: #Version put: 2.
  [ $save ] on: Error do: [ :error | Smalltalk garbageCollect. Smalltalk at: #Version ]" 2>&1) || status=$?
expect_equal 1 "$status"
expect_contains "File too large; the saved image is unchanged" "$stdout"
expect_contains "no rescue copy could be written: File too large" "$stdout"
grep -qx 2 <<<"$stdout" || fail "the image did not go on: $stdout"
cmp before work.image
rm before
expect_equal work.image "$(ls -A)"

# Another VM runs the file while it is saved over, through a link, and then destroyed.
fresnel work.image eval "'ready' asFileReference writeStreamDo: [ :file | ].
  [ 'go' asFileReference exists ] whileFalse: [ (Delay forMilliseconds: 10) wait ].
  Smalltalk garbageCollect. Smalltalk at: #Version" >other &
other=$!
wait_until test -e ready
ln work.image original
chmod 640 work.image
ln -s work.image link.image
fresnel link.image eval "Smalltalk at: #Version put: 4. $save" >/dev/null
: >original
touch go
wait "$other"
expect_equal 1 "$(cat other)"
[ -L link.image ] || fail "the link was replaced"
expect_equal work.image "$(find work.image -perm 640)"
expect_output 4 fresnel work.image eval "Smalltalk at: #Version"
