#!/bin/bash
# package.sh package BINARY CONFIG [FOLDER]: makes a tarball and a .deb, by default beside BINARY.
# package.sh deb BINARY CONFIG [FOLDER]: makes only the .deb.
# package.sh install BINARY CONFIG PREFIX: installs the same files, but for libgit2, which ./dev
# has installed on this system.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
source "$ROOT/tools/dev/setup.sh"
action=$1 binary=$2 config=$3 destination=${4:-$(dirname "$2")}
version=$(sed -n 's/^#define FRESNEL_VERSION "\(.*\)"/\1/p' "$ROOT/vm/version/version.h")
system=$(uname | tr '[:upper:]' '[:lower:]')
case $config in
macos_*) cpu=${config#macos_} system=darwin ;;
arm64 | portable_aarch64 | hardened) cpu=aarch64 strip=aarch64-linux-gnu-strip ;;
ppc64le) cpu=ppc64le strip=powerpc64le-linux-gnu-strip ;;
riscv64) cpu=riscv64 strip=riscv64-linux-gnu-strip ;;
*) cpu=$(uname -m) strip=strip ;;
esac
case $cpu in x86_64) arch=amd64 ;; aarch64) arch=arm64 ;; ppc64le) arch=ppc64el ;; *) arch=$cpu ;; esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

# put MODE SOURCE TARGET, through a new file, since a running VM may have the old one open.
put() {
  mkdir -p "$(dirname "$3")"
  install -m "$1" "$2" "$3.new"
  mv -f "$3.new" "$3"
}

lay_out() {
  local prefix=$1 here=$ROOT/tools/package launcher page
  put 755 "$work/fresnel" "$prefix/bin/fresnel"
  for launcher in "$prefix/bin/pharo" "$prefix/bin/pharo-ui"; do
    if [ -e "$launcher" ] && ! grep -qs '^# Fresnel under' "$launcher"; then
      echo "dev: left $launcher alone, as it is not Fresnel's" >&2
    else
      put 755 "$here/pharo" "$launcher"
    fi
  done
  put 755 "$here/fresnel-replace" "$prefix/bin/fresnel-replace"
  put 644 "$here/fresnel.1" "$prefix/share/man/man1/fresnel.1"
  put 644 "$here/completion.bash" "$prefix/share/bash-completion/completions/fresnel"
  put 644 "$ROOT/tools/gdb/fresnel.gdb" "$prefix/share/fresnel/fresnel.gdb"
  put 644 "$here/Containerfile" "$prefix/share/fresnel/Containerfile"
  put 644 "$ROOT/LICENSE" "$prefix/share/doc/fresnel/copyright"
  put 644 "$here/xxhash.copyright" "$prefix/share/doc/fresnel/xxhash.copyright"
  for page in "$ROOT"/README.md "$ROOT"/CHANGELOG.md "$ROOT"/docs/*.*; do
    [ ! -f "$page" ] || put 644 "$page" "$prefix/share/doc/fresnel/${page#"$ROOT"/}"
  done
}

needs() { readelf --dynamic "$binary" | grep -F "(NEEDED)" | grep -F "[$1" >/dev/null; }

# A portable build has libffi within it. GMP stays a file that can be replaced, as its licence asks.
carry_gmp() {
  local prefix=$CACHE/portable/$cpu
  put 644 "$prefix/lib/libgmp.so.10" "$1/lib/fresnel/libgmp.so.10"
  put 644 "$prefix/gmp-licences/COPYING.LESSERv3" "$1/share/doc/fresnel/gmp/COPYING.LESSERv3"
  put 644 /usr/share/common-licenses/GPL-3 "$1/share/doc/fresnel/gmp/COPYINGv3"
  put 644 "$ROOT/tools/package/gmp.copyright" "$1/share/doc/fresnel/gmp/copyright"
}

# The bundle that get.pharo.org's scripts and the Pharo Launcher look for on macOS.
make_app() {
  local app=$1/Pharo.app
  put 755 "$work/fresnel" "$app/Contents/MacOS/Pharo"
  sed "s/@VERSION@/$version/" "$ROOT/tools/package/Info.plist" >"$app/Contents/Info.plist"
  [ "$(uname)" != Darwin ] ||
    codesign --force --sign - --options runtime --entitlements "$ROOT/platform/macos/entitlements.plist" "$app"
}

make_tarball() {
  local name=fresnel-$version-$system-$cpu
  lay_out "$work/$name"
  cp -R "$work/carried/." "$work/$name"
  [[ $config != portable_* ]] || carry_gmp "$work/$name"
  [ "$system" != darwin ] || make_app "$work/$name"
  tar -C "$work" -czf "$destination/$name.tar.gz" "$name"
  echo "$destination/$name.tar.gz"
}

make_deb() {
  local libgit2 depends
  depends="libc6 (>= $(glibc_needed_by "$binary")), libgmp10"
  if needs libffi.so; then depends+=", libffi8"; fi
  printf -v libgit2 ' | %s' "${LIBGIT2_PACKAGES[@]}"
  lay_out "$work/deb/usr"
  cp -R "$work/carried/." "$work/deb/usr"
  gzip -9n "$work/deb/usr/share/man/man1/fresnel.1"
  mkdir "$work/deb/DEBIAN"
  cat >"$work/deb/DEBIAN/control" <<TEXT
Package: fresnel
Version: $version
Architecture: $arch
Maintainer: The Fresnel project
Installed-Size: $(du -sk "$work/deb/usr" | cut -f1)
Depends: $depends
Recommends: libssl3 | libssl1.1, zlib1g, libcjson1, ca-certificates, ${libgit2# | }, libfreetype6,
 libcairo2, libsdl2-2.0-0, libjpeg62-turbo | libjpeg-turbo8
Suggests: libcapstone4, libzydis4.0
Section: interpreters
Priority: optional
Description: virtual machine for Pharo Smalltalk
 Runs unmodified 64-bit Pharo images with the Pharo VM's command line.
TEXT
  dpkg-deb --root-owner-group -Zgzip --build "$work/deb" "$destination/fresnel_${version}_$arch.deb" >/dev/null
  echo "$destination/fresnel_${version}_$arch.deb"
}

# Function names stay, for crash reports and profilers. On macOS, stripping would void the signature.
install -m 755 "$binary" "$work/fresnel"
[ "$system" = darwin ] || "$strip" --strip-debug "$work/fresnel"

if [ "$action" != install ]; then
  mkdir "$work/carried"
  [ "$system" = darwin ] || "$ROOT/tools/package/carry_libgit2.sh" "$arch" "$work/carried"
  [[ $config != portable_* ]] ||
    put 644 "$CACHE/portable/$cpu/libffi-licences/LICENSE" "$work/carried/share/doc/fresnel/libffi.copyright"
  [ "$action" = deb ] || make_tarball
  if [ "$system" = linux ] && [[ $config != musl_* ]] && have dpkg-deb; then make_deb; fi
elif mkdir -p "$destination/bin" 2>/dev/null && [ -w "$destination/bin" ]; then
  lay_out "$destination"
  echo "$destination/bin/fresnel"
else
  echo "dev: cannot write to $destination; name another prefix, such as ~/.local" >&2
  exit 1
fi
