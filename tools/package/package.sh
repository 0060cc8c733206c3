#!/bin/bash
# package.sh package BINARY CONFIG [FOLDER]: makes a tarball and a .deb, by default beside BINARY.
# package.sh install BINARY CONFIG PREFIX: installs the same files, but for libgit2, which ./dev
# has installed on this system.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
source "$ROOT/tools/dev/setup.sh"
action=$1 binary=$2 config=$3 destination=${4:-$(dirname "$2")}
version=$(sed -n 's/^#define FRESNEL_VERSION "\(.*\)"/\1/p' "$ROOT/vm/version/version.h")
case $config in
arm64) cpu=aarch64 strip=aarch64-linux-gnu-strip ;;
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
  put 644 "$here/fresnel.1" "$prefix/share/man/man1/fresnel.1"
  put 644 "$here/completion.bash" "$prefix/share/bash-completion/completions/fresnel"
  put 644 "$ROOT/tools/gdb/fresnel.gdb" "$prefix/share/fresnel/fresnel.gdb"
  put 644 "$ROOT/LICENSE" "$prefix/share/doc/fresnel/copyright"
  put 644 "$here/xxhash.copyright" "$prefix/share/doc/fresnel/xxhash.copyright"
  for page in "$ROOT"/README.md "$ROOT"/CHANGELOG.md "$ROOT"/docs/*.*; do
    [ ! -f "$page" ] || put 644 "$page" "$prefix/share/doc/fresnel/${page#"$ROOT"/}"
  done
}

make_tarball() {
  local name
  name=fresnel-$version-$(uname | tr '[:upper:]' '[:lower:]')-$cpu
  lay_out "$work/$name"
  cp -R "$work/carried/." "$work/$name"
  tar -C "$work" -czf "$destination/$name.tar.gz" "$name"
  echo "$destination/$name.tar.gz"
}

make_deb() {
  local libgit2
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
Depends: libc6 (>= 2.34), libffi8, libgmp10
Recommends: libssl3, zlib1g, libcjson1, ca-certificates, ${libgit2# | }
Suggests: libsdl2-2.0-0, libfreetype6, libcairo2, libjpeg62-turbo, libcapstone4, libzydis4.0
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
[ "$(uname)" = Darwin ] || "$strip" --strip-debug "$work/fresnel"

if [ "$action" = package ]; then
  mkdir "$work/carried"
  "$ROOT/tools/package/carry_libgit2.sh" "$arch" "$work/carried"
  make_tarball
  if command -v dpkg-deb >/dev/null; then make_deb; fi
elif mkdir -p "$destination/bin" 2>/dev/null && [ -w "$destination/bin" ]; then
  lay_out "$destination"
  echo "$destination/bin/fresnel"
else
  echo "dev: cannot write to $destination; name another prefix, such as ~/.local" >&2
  exit 1
fi
