#!/bin/bash
# What the VM does for an image that looks for libgit2 by itself, as Pharo's bindings do.
source tests/system/lib.sh

# searching TIMES NAME...: asks for each name in two folders, stopping at the first that is there.
searching() {
  fresnel eval "
    Object compile: 'isThere: path <primitive: ''primitiveFileExists'' module: ''FileAttributesPlugin''>'.
    ((1 to: $1) collect: [ :each |
      #( $(printf "'%s' " "${@:2}")) anySatisfy: [ :name |
        #( './' './' 'libraries/' ) anySatisfy: [ :folder | nil isThere: (folder , name) utf8Encoded ] ] ]) last"
}
if [ "$(uname)" = Darwin ]; then
  known=(libgit2.1.7.dylib libgit2.1.5.dylib) unknown=libgit2.1.9.dylib libc=
else
  known=(libgit2.so.1.7 libgit2.so.1.5) unknown=libgit2.so.1.9 libc=libc.so.6
fi
mkdir libraries
touch "libraries/$unknown"

# The search at start-up fails in silence. Later ones say what to install, once.
expect_output false searching 1 "${known[@]}"
expect_equal "" "$stderr"
expect_output false searching 3 "${known[@]}"
expect_contains "install libgit2 in a version that this image knows, ${known[0]} at the newest" "$stderr"
expect_equal 1 "$(wc -l <<<"$stderr")"
expect_output false searching 3 libgit2.txt libgit2.c
expect_equal "" "$stderr"
touch "libraries/${known[1]}"
expect_output true searching 3 "${known[@]}"
expect_equal "" "$stderr"

# An installed VM shows the image the libraries that it carries, if they load on this glibc and the
# system lacks them.
[ -n "$libc" ] || exit 0
mkdir -p "a prefix/bin" "a prefix/lib/fresnel/glibc-2.17/needed"
cp "$FRESNEL" "a prefix/bin/fresnel"
own=$(realpath "a prefix/lib/fresnel/glibc-2.17")
is_published() {
  # shellcheck disable=SC2086 # a command and its options
  $RUN "a prefix/bin/fresnel" eval \
    "((Smalltalk environmentAt: 'LD_LIBRARY_PATH') ifNil: [ '' ]) endsWith: '$own'"
}
touch "$own/$libc"
expect_output false is_published
touch "$own/${known[0]/1.7/0.0}"
expect_output true is_published
mv "$own" "${own}0"
own+=0
expect_output false is_published
