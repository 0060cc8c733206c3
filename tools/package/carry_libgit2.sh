#!/bin/bash
# carry_libgit2.sh DEBIAN_ARCH PREFIX: lays out the distribution's libgit2, with all that it links
# but glibc, and their licences. Many systems offer only versions that Pharo's bindings cannot use.
# Each library keeps its own name, since the name tells the bindings which structures to use.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
source "$ROOT/tools/dev/setup.sh"
arch=$1 folder=$2/lib/fresnel/libgit2 notices=$2/share/doc/fresnel/libgit2
unpacked=$CACHE/libgit2/$arch

# Debian has RISC-V only from release 13 on, whose libgit2 is too new.
package=$(libgit2_package)
if [ -z "$package" ] || [ "$arch" = riscv64 ]; then
  say "the packages will carry no libgit2, as this system offers for $arch none of: ${LIBGIT2_PACKAGES[*]}"
  exit 0
fi
need "to make libgit2 relocatable" patchelf ""

# Fetched again after a day, so that a release has the latest security fixes.
if [ -z "$(find "$unpacked/versions" -mtime -1 2>/dev/null)" ]; then
  say "unpacking Debian's $arch $package into $unpacked, for the packages to carry"
  "$ROOT/tools/cross/mksysroot.sh" "$arch" "$unpacked" "$package" >/dev/null </dev/null
fi

# carry NAME FOLDER. A process holds one library of a name, so a carried libcrypto would stand in for
# the system's under TLS too: the system's folders therefore come first in each run path.
carry() {
  local source multiarch needed
  source=$(find "$unpacked" -name "$1" -print -quit)
  [ -n "$source" ] || die "$package needs $1, which its dependencies lack"
  multiarch=$(basename "$(dirname "$source")")
  install -D -m 644 "$source" "$2/$1"
  patchelf --set-rpath "/usr/lib/$multiarch:/usr/lib64:/usr/lib:\$ORIGIN:\$ORIGIN/needed" "$2/$1"
  for needed in $(patchelf --print-needed "$source"); do
    case $needed in
    ld-linux* | ld64.* | libc.so.* | libm.so.* | libdl.so.* | libpthread.so.* | libresolv.so.* | librt.so.*) ;;
    *) [ -e "$folder/needed/$needed" ] || carry "$needed" "$folder/needed" ;;
    esac
  done
}

carry "libgit2.so.${package#libgit2-}" "$folder"
# The VM offers it to images only on a system where it loads.
mv "$folder" "$2/lib/fresnel/glibc-$(glibc_needed_by "$folder"/*.so.* "$folder"/needed/*)"

install -D -m 644 "$unpacked/versions" "$notices/debian-packages"
for notice in "$unpacked"/usr/share/doc/*/copyright "$unpacked"/usr/share/doc/*/NOTICE*; do
  [ ! -f "$notice" ] || install -D -m 644 "$notice" "$notices/${notice#"$unpacked"/usr/share/doc/}"
done
for licence in Apache-2.0 GPL-2 LGPL-2.1; do
  install -m 644 "/usr/share/common-licenses/$licence" "$notices"
done
