#!/bin/bash
# mksysroot.sh DEBIAN_ARCH[/RELEASE] DIR PACKAGE... [--alone PACKAGE...]
# Unpacks foreign Debian packages into DIR: with their dependencies, or after --alone without.
# They are of this system's release, or of the one named. DIR/versions lists them, and DIR/status
# describes them as dpkg does.
# Apt runs on a private state, so nothing on the host is installed or upgraded.
set -euo pipefail
IFS=/ read -r arch release <<<"$1"
destination=$(realpath -m "$2")
shift 2
packages=()
while [ $# -gt 0 ] && [ "$1" != --alone ]; do
  packages+=("$1")
  shift
done
[ $# = 0 ] || shift

mkdir -p "$(dirname "$destination")"
state=$(mktemp -d "$destination.XXXXXX")
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
root=$state/root
mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$root"
: >"$state/status"
apt=(apt-get -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache"
  -o Dir::State::status="$state/status" -o APT::Architecture="$arch" -o APT::Architectures="$arch"
  -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
if [ -n "$release" ]; then
  # shellcheck disable=SC2016 # apt's own variable
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
    { echo "apt has no mirror of Debian to take $release from" >&2 && exit 1; }
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$state/sources.list"
  apt+=(-o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-)
fi
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends "${packages[@]}"
[ $# = 0 ] || (cd "$state/cache/archives" && "${apt[@]}" download "$@")
for package in "$state"/cache/archives/*.deb; do
  dpkg-deb -x "$package" "$root"
  dpkg-deb --show "$package" >>"$root/versions"
  printf '%s\nStatus: install ok installed\n\n' "$(dpkg-deb --field "$package")" >>"$root/status"
done

# An absolute link would point at the host.
find "$root" -type l -lname '/*' | while read -r link; do
  ln -sfnr "$root$(readlink "$link")" "$link"
done
rm -rf "$destination"
mv "$root" "$destination"
