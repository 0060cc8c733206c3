#!/bin/bash
# A failed save leaves one private rescue copy, and a status other than 0 until a save succeeds.
source tests/system/lib.sh

fresnel save work >/dev/null
# try NAME VERSION
try() { echo "Smalltalk at: #Version put: $2. ([ Smalltalk saveAs: '$1' ] on: Error do: [ :e | false ]) ifTrue: [ ^ self ]."; }
named_copy() { sed -n 's/.*rescue copy: //p' <<<"$stderr" | sort -u; }
copies() { find "$XDG_STATE_HOME" -mindepth 1 | wc -l | tr -d ' '; }

expect_failure 1 "the last save failed" fresnel work.image eval "$(try absent/a 1) $(try absent/b 2) 0"
first=$(named_copy)
expect_equal 2 "$(copies)"
expect_equal "700 600" "$(stat -c %a "${first%/*}" "$first" | xargs)"
expect_output 2 fresnel "$first" eval Version

# Another run has a copy of its own, and a status that the image chose stays.
expect_failure 7 "rescue copy" fresnel work.image eval "$(try absent/a 3) Smalltalk exit: 7"
expect_output 3 fresnel "$(named_copy)" eval Version
expect_output 2 fresnel "$first" eval Version

# A later save elsewhere clears the status. Only one to the same place makes the copy needless.
expect_output 0 fresnel work.image eval "$(try absent/a 4) $(try other 5) 0"
expect_output 4 fresnel "$(named_copy)" eval Version
before=$(copies)
expect_output 0 fresnel work.image eval "$(try later/a 6) 'later' asFileReference ensureCreateDirectory. $(try later/a 7) 0"
expect_contains "its rescue copy removed" "$stderr"
expect_equal "$before" "$(copies)"

# The first place that works is taken.
mkdir home temporary
XDG_STATE_HOME=$PWD/absent HOME=$PWD/home run fresnel work.image eval "$(try absent/a 8) 0"
expect_contains "$PWD/home/.local/state/fresnel-rescue-" "$(named_copy)"
XDG_STATE_HOME='' HOME=$PWD/absent TMPDIR=$PWD/temporary run fresnel work.image eval "$(try absent/a 9) 0"
expect_contains "$PWD/temporary/fresnel-rescue-" "$(named_copy)"
expect_output 9 fresnel "$(named_copy)" eval Version
