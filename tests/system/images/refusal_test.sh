#!/bin/bash
# A file that is no sound image gets one line with the cause, and status 1.
source tests/system/lib.sh

fresnel save good >/dev/null

# refused FILE CAUSE
refused() {
  expect_failure 1 "$2" fresnel "$1" eval '3 + 4'
  expect_equal "" "$stdout"
  expect_contains "$1" "$stderr"
  expect_equal 1 "$(wc -l <<<"$stderr" | tr -d ' ')"
}

# patched FILE OFFSET BYTES: a copy of the good image with some bytes replaced.
patched() {
  cp good.image "$1"
  printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

: >empty.image
refused empty.image "empty"
head -c 70000 good.image >short.image
refused short.image "truncated"
gzip -c good.image >zipped.image
refused zipped.image "gunzip"
patched narrow.image 0 '\x79\x19\x00\x00'
refused narrow.image "32-bit"
patched ancient.image 0 '\x69\x19\x00\x00'
refused ancient.image "before Spur"
patched future.image 0 '\xb9\x09\x01\x00'
refused future.image "newer"
patched broken.image 176 '\xff\xff\xff\xff\xff\xff\xff\xff'
refused broken.image "damaged"

run fresnel check-image good.image
expect_equal 0 "$status"
for part in "Spur, 64-bit (68021)" "Sista V1 in" " CompiledMethod" "Every object is sound."; do
  expect_contains "$part" "$stdout"
done
expect_failure 1 "damaged" fresnel check-image broken.image
