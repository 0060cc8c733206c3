#!/bin/bash
# check.sh CONFIG [EMULATOR...]: makes the packages, and tries them outside the checkout.
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../tests/system/lib.sh"
checkout=$(cd "$here/../.." && pwd) config=$1
shift

try_tree() {
  expect_output 7 "${@:2}" "$1/bin/fresnel" eval '3 + 4'
  # The launchers start the VM themselves, which an emulator would not follow.
  if [ $# = 1 ]; then expect_output 7 "$1/bin/pharo" --headless eval '3 + 4'; fi
  [ -n "$(find "$1/share/man/man1" -name 'fresnel.1*')" ] || fail "no manual page in $1"
}

# The carried libgit2 is the version that its name says, and needs nothing of the system but glibc.
try_libgit2() {
  command -v apt-get >/dev/null && [ "$config" != riscv64 ] || return 0
  local library lacking carried=("$PWD/$1"/lib/fresnel/glibc-2.*/libgit2.so.*)
  expect_output "'${carried[0]##*.so.}'" "${@:2}" "$1/bin/fresnel" eval "
    | parts |
    parts := (1 to: 3) collect: [ :each | ByteArray new: 4 ].
    (ForeignFunction named: 'git_libgit2_version' in: '${carried[0]}'
      takes: #( pointer pointer pointer ) answers: #int32) call: parts.
    parts first first printString , '.' , parts second first printString"
  for library in "${carried[0]}" "${carried[0]%/*}"/needed/*; do
    lacking=$(patchelf --print-needed "$library" | grep -vxF "$(ls "${carried[0]%/*}/needed")" |
      grep -vE '^(libc|libresolv)\.so|^ld-linux' || true)
    expect_equal "" "$lacking"
    # shellcheck disable=SC2016 # the loader's variable
    expect_contains ':$ORIGIN:$ORIGIN/needed' "$(patchelf --print-rpath "$library")"
  done
  [ -f "$1/share/doc/fresnel/libgit2/libgit2-${carried[0]##*.so.}/copyright" ] || fail "no licence in $1"
}

# With glibc 2.28's loader, which sees none of this system's libraries. Where it runs unemulated, it
# also gets OpenSSL 1.1.1 and libjpeg.so.8.
try_oldest_system() {
  local FRESNEL=$PWD/$1/bin/fresnel cpu=${tarball##*-} test
  local glibc=("$FRESNEL_CACHE/portable/${cpu%.tar.gz}"/*-linux-gnu/sysroot/lib64)
  local RUN="${2:-} ${glibc[0]}/ld-2.28.so --inhibit-cache --library-path ${glibc[0]}:$FRESNEL_CACHE/conda/older/lib"
  # shellcheck disable=SC2086 # a command and its options
  expect_output "#('2.28' 1000)" $RUN "$FRESNEL" eval "{
    (ForeignFunction named: 'gnu_get_libc_version' in: '' takes: #( ) answers: #string) call: #( ).
    1000 factorial // 999 factorial }"
  [ $# = 1 ] || return 0
  for test in plugins/tls drawing/plugins; do
    (cd "$checkout" && FRESNEL=$FRESNEL RUN=$RUN IS_STRAY_OPENSSL=1 "tests/system/${test}_test.sh")
  done
}

tarball=$("$checkout/dev" package --config="$config" | grep '\.tar\.gz$')
mkdir "moved élsewhere"
tar -xzf "$tarball" -C "moved élsewhere" --strip-components=1
binary="$PWD/moved élsewhere/bin/fresnel"
if [ -e "moved élsewhere/lib/fresnel/libgmp.so.10" ]; then
  try_oldest_system "moved élsewhere" "${@:1:1}"
elif [ "$(uname)" = Linux ] && [ "$config" != riscv64 ] && command -v micromamba >/dev/null; then
  fail "the tarball is not the portable one"
fi
try_tree "moved élsewhere" "$@"
try_libgit2 "moved élsewhere" "$@"

if command -v dpkg-deb >/dev/null; then
  cp "$(find "${tarball%/*}" -name 'fresnel_*.deb' -newer "$SCRATCH/bin/fresnel")" .
  dpkg-deb --extract fresnel_*.deb unpacked
  try_tree unpacked/usr "$@"
  try_libgit2 unpacked/usr "$@"
  expect_contains "libgit2-1.7 | " "$(dpkg-deb --field fresnel_*.deb Recommends)"
  libraries=$(readelf --dynamic "$binary" | grep NEEDED | grep -vE 'lib(c|m|dl|pthread|ffi|gmp)\.so|ld-linux' || true)
  expect_equal "" "$libraries"
fi

mkdir -p prefix/bin
echo "another VM's launcher" >prefix/bin/pharo-ui
"$checkout/dev" install --config="$config" "$PWD/prefix"
try_tree prefix "$@"
expect_output "another VM's launcher" cat prefix/bin/pharo-ui

[ $# = 0 ] || exit 0
if [ "$(uname)" = Linux ]; then
  mkdir pharo-vm && cp /bin/true pharo-vm/pharo
  "moved élsewhere/bin/fresnel-replace" pharo-vm
  expect_output 7 pharo-vm/pharo eval '3 + 4'
  [ ! -e "moved élsewhere/lib/fresnel/libgmp.so.10" ] || expect_contains fresnel.d/libgmp "$(ldd pharo-vm/pharo)"
fi
if [ -e "$checkout/.git" ]; then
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
