#!/bin/bash
# fresnel-replace, on a folder laid out like the Pharo VM's, in which `echo` stands for that VM.
source tests/system/lib.sh

mkdir -p installed/bin "my vms/120-x64/"{lib,bin}
cp "$ROOT/tools/package/fresnel-replace" "$FRESNEL" installed/bin
PATH=$PATH:$PWD/installed/bin
vm="$PWD/my vms/120-x64"
cp /bin/echo "$vm/lib/pharo"
cp "$ROOT/tests/system/ffi/libsample.so" "$vm/lib"
printf '#!/bin/sh\nexec "%s/lib/pharo" "$@"\n' "$vm" | tee "$vm/pharo" >"$vm/bin/pharo"
chmod +x "$vm/pharo"
listing() { (cd "$vm" && find . -type d | sort && find . -type f -printf '%p %m %T@\n' -exec cksum {} + | sort); }
before=$(listing)

fresnel save plain >/dev/null
# It prints the two words that follow it, and is still an expression if --interactive is one.
extra=(plain.image eval -- "| interactive |
  Stdio stdout showCr: (#( 5 6 ) collect: [ :each | Smalltalk vm primitiveAttribute: each ]) printString.
  Smalltalk exit: 0. 1")
expect_failure 1 "has not been replaced" fresnel-replace --undo "$vm"
for _ in 1 2; do expect_failure 0 "is now Fresnel" fresnel-replace "$vm/"; done

expect_output "#('--interactive' nil)" "$vm/pharo" "${extra[@]}"
expect_output "#('--interactive' nil)" "$vm/pharo" "${extra[@]}" --interactive
for option in --headless -headless --nodisplay; do
  expect_output "#(nil nil)" "$vm/pharo" $option "${extra[@]}"
done
ln -s installed/bin/fresnel pharo
expect_output "#(nil nil)" ./pharo "${extra[@]}"
expect_output true "$vm/pharo" eval \
  "((ForeignFunction named: 'thread_identity' in: 'sample' takes: #( ) answers: #uint64) call: #( )) > 0"

expect_failure 0 "the Pharo VM again" fresnel-replace "my vms" --undo
expect_equal "$before" "$(listing)"

# The Launcher updates its VM meanwhile: that one stays, or is the one that comes back.
for again in true "fresnel-replace ."; do
  fresnel-replace "$vm"
  rm "$vm/lib/pharo" && cp /bin/true "$vm/lib/pharo"
  (cd "$vm" && $again)
  fresnel-replace --undo "$vm"
  cmp /bin/true "$vm/lib/pharo"
  cp /bin/echo "$vm/lib/pharo"
done

# What is refused leaves the folder as it was.
printf '\1' | dd of="$vm/lib/pharo" bs=1 seek=4 conv=notrunc 2>/dev/null
before=$(listing)
expect_failure 1 "another kind of CPU" fresnel-replace "$vm"
expect_failure 1 "holds no Pharo VM" fresnel-replace "$vm/bin"
expect_failure 1 "is no folder" fresnel-replace absent
cp -R "$vm" "my vms/130-x64"
expect_failure 1 "holds several VMs" fresnel-replace "my vms"
expect_equal "$before" "$(listing)"
