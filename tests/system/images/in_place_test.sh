#!/bin/bash
# A file that no other can replace is saved in place, and attributes survive either kind of save.
source tests/system/lib.sh

save() { echo "Smalltalk at: #Version put: $1. (Smalltalk snapshot: true andQuit: false) ifTrue: [ ^ self ]. 0"; }
# Root's right to ignore permissions would hide the cases.
as_user=()
[ "$(id -u)" != 0 ] || as_user=(setpriv '--bounding-set=-dac_override,-chown,-fowner')

mkdir folder
fresnel save folder/work >/dev/null
image=folder/work.image

# kept COMMAND...: it succeeds, and leaves the owner, mode, access control list and attributes.
attributes() { stat -c '%u %g %a' $image && getfattr -d -m - -e hex $image | sort; }
kept() {
  local before
  before=$(attributes)
  expect_output 0 "$@"
  expect_equal "$before" "$(attributes)"
}

setfacl -d -m "u:$(id -u):r" folder # A list that a new file would inherit.
kept fresnel $image eval "$(save 1)"
setfacl -m "u:$(id -u):rw,g::-" $image
setfattr -n user.origin -v 'a release' $image
setfattr -n user.empty $image
inode=$(stat -c %i $image)
kept fresnel $image eval "$(save 2)"
[ "$(stat -c %i $image)" != "$inode" ] || fail "a file that can be replaced was written in place"

chmod a-w folder
kept "${as_user[@]}" fresnel $image eval "$(save 3)"
expect_output 3 fresnel $image eval Version
# The heap is back where every VM expects it.
expect_equal 128 "$(od -An -tu4 -j4 -N4 $image | xargs)"
expect_equal $(($(od -An -tu8 -j8 -N8 $image) + 128)) "$(stat -c %s $image)"

# Two savers and a reader at once.
for _ in 1 2; do
  "${as_user[@]}" fresnel $image eval "1 to: 10 do: [ :i | $(save i) ]" >/dev/null &
  savers+=($!)
done
for _ in {1..10}; do fresnel check-image $image >/dev/null; done
for saver in "${savers[@]}"; do wait "$saver"; done
expect_output 10 fresnel $image eval Version
chmod u+w folder

if chown 1234:1234 $image 2>/dev/null; then
  kept "${as_user[@]}" fresnel $image eval "$(save 4)"
  chown 0:0 $image
fi

# As in a container: the image is a mount, in a folder that has no room and will vanish.
if unshare -Urm true 2>/dev/null; then
  mkdir container
  kept unshare -Urm sh -c "mount -t tmpfs -o size=4k none container && : >container/work.image &&
    mount --bind $image container/work.image && fresnel container/work.image eval '$(save 5)'"
  expect_output 5 fresnel $image eval Version
fi
expect_equal work.image "$(ls -A folder)"
