#!/bin/bash
# No image with a flipped bit runs, unless the user insists.
source tests/system/lib.sh

flips=${FRESNEL_FULL:+1000}
flips=${flips:-20}

# flip FILE OFFSET BIT
flip() {
  local byte
  byte=$(($(od -An -tu1 -j"$2" -N1 "$1") ^ (1 << $3)))
  printf '%b' "$(printf '\\x%02x' "$byte")" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

fresnel eval "Smalltalk at: #Text put: 'aelbairav' reversed , 'a'. (Smalltalk saveAs: 'work') ifTrue: [ ^ self ]" >/dev/null
expect_contains "Checksum:      matches" "$(fresnel check-image work.image)"

size=$(stat -c %s work.image)
RANDOM=1
for ((count = 0; count < flips; count++)); do
  offset=$((128 + (RANDOM << 15 | RANDOM) % (size - 128)))
  flip work.image $offset $((count % 8))
  expect_failure 1 "the image is damaged" fresnel work.image eval '3 + 4'
  expect_equal "1 " "$(wc -l <<<"$stderr" | xargs) $stdout"
  flip work.image $offset $((count % 8))
done

flip work.image "$(LC_ALL=C grep -abo variableaa work.image | cut -d: -f1)" 0
expect_failure 1 "--ignore-checksum" fresnel work.image eval Text
expect_failure 1 "--ignore-checksum" fresnel check-image work.image
expect_output "'wariableaa'" fresnel --ignore-checksum work.image eval Text
expect_contains "Checksum:      ignored" "$(fresnel --ignore-checksum check-image work.image)"

# The Pharo VM writes zeros over the end of the header.
dd if=/dev/zero of=work.image bs=1 seek=88 count=40 conv=notrunc 2>/dev/null
expect_contains "Checksum:      none" "$(fresnel check-image work.image)"
expect_output "'wariableaa'" fresnel work.image eval --save Text
expect_contains "Checksum:      matches" "$(fresnel check-image work.image)"
