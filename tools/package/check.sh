#!/bin/bash
# check.sh BINARY CONFIG [EMULATOR...]: makes the packages, and tries them outside the checkout.
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../tests/system/lib.sh"
binary=$1 config=$2
shift 2

try_tree() {
  expect_output 7 "${@:2}" "$1/bin/fresnel" eval '3 + 4'
  # The launchers start the VM themselves, which an emulator would not follow.
  if [ $# = 1 ]; then expect_output 7 "$1/bin/pharo" --headless eval '3 + 4'; fi
  [ -n "$(find "$1/share/man/man1" -name 'fresnel.1*')" ] || fail "no manual page in $1"
}

# The carried libgit2 is the version that its name says, and needs nothing of the system but glibc.
try_libgit2() {
  command -v apt-get >/dev/null && [ "$config" != riscv64 ] || return 0
  local library lacking carried=("$PWD/$1"/lib/fresnel/libgit2.so.*)
  expect_output "'${carried[0]##*.so.}'" "${@:2}" "$1/bin/fresnel" eval "
    | parts |
    parts := (1 to: 3) collect: [ :each | ByteArray new: 4 ].
    (ForeignFunction named: 'git_libgit2_version' in: '${carried[0]}'
      takes: #( pointer pointer pointer ) answers: #int32) call: parts.
    parts first first printString , '.' , parts second first printString"
  for library in "${carried[0]}" "$1"/lib/fresnel/needed/*; do
    lacking=$(patchelf --print-needed "$library" | grep -vxF "$(ls "$1/lib/fresnel/needed")" |
      grep -vE '^(libc|libresolv)\.so|^ld-linux' || true)
    expect_equal "" "$lacking"
    # shellcheck disable=SC2016 # the loader's variable
    expect_contains ':$ORIGIN:$ORIGIN/needed' "$(patchelf --print-rpath "$library")"
  done
  [ -f "$1/share/doc/fresnel/libgit2/libgit2-${carried[0]##*.so.}/copyright" ] || fail "no licence in $1"
}

"$here/package.sh" package "$binary" "$config" "$PWD"
mkdir "moved élsewhere"
tar -xzf fresnel-*.tar.gz -C "moved élsewhere" --strip-components=1
try_tree "moved élsewhere" "$@"
try_libgit2 "moved élsewhere" "$@"

if command -v dpkg-deb >/dev/null; then
  dpkg-deb --extract fresnel_*.deb unpacked
  try_tree unpacked/usr "$@"
  try_libgit2 unpacked/usr "$@"
  expect_contains "libgit2-1.7 | " "$(dpkg-deb --field fresnel_*.deb Recommends)"
  libraries=$(readelf --dynamic "$binary" | grep NEEDED | grep -vE 'lib(c|m|ffi|gmp)\.so|ld-linux' || true)
  expect_equal "" "$libraries"
fi

mkdir -p prefix/bin
echo "another VM's launcher" >prefix/bin/pharo-ui
"$here/package.sh" install "$binary" "$config" "$PWD/prefix"
try_tree prefix "$@"
expect_output "another VM's launcher" cat prefix/bin/pharo-ui

[ $# = 0 ] || exit 0
if [ -e "$here/../../.git" ]; then
  expect_contains "Commit: $(git -C "$here" rev-parse --short HEAD)" "$("$binary" --version)"
fi
for option in $("$binary" --help | sed -n 's/^  --\([a-zA-Z-]*\).*/\1/p'); do
  expect_contains "$option" "$(tr -d "\\\\" <"$here/fresnel.1")"
done

source "$here/completion.bash"
COMP_WORDS=(fresnel --maxO) COMP_CWORD=1
_fresnel "$binary"
expect_equal --maxOldSpaceSize "${COMPREPLY[*]}"
COMP_WORDS=(fresnel inspect 42 m) COMP_CWORD=3
_fresnel "$binary"
expect_equal metrics "${COMPREPLY[*]}"
