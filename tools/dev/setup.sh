# shellcheck shell=bash
# Installs what ./dev needs: system packages with apt or Homebrew, the rest in a cache folder.
# Everything is said on standard error, since standard output is the VM's.

CACHE=${FRESNEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fresnel}
HOST_CPU=$(uname -m)

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Bazel looks for compilers and sysroots once in the life of its server.
restart_bazel() {
  if have bazel && [ -e "$ROOT/bazel-out" ]; then (cd "$ROOT" && bazel shutdown >/dev/null 2>&1) || true; fi
}

apt_get() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# need WHY DEBIAN_PACKAGES HOMEBREW_FORMULAE
need() {
  local package installed missing=()
  if have apt-get; then
    # shellcheck disable=SC2086 # a list of words
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} \n' $2 2>/dev/null || true)
    for package in $2; do
      [[ $'\n'$installed == *$'\ninstalled '"$package "* ]] || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    say "installing with apt, $1: ${missing[*]}"
    [ -n "${apt_is_updated:-}" ] || apt_get update >&2 </dev/null
    apt_is_updated=1
    apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null </dev/null
  elif have brew; then
    homebrew=${homebrew:-$(brew --prefix)}
    for package in $3; do [ -e "$homebrew/opt/$package" ] || missing+=("$package"); done
    [ ${#missing[@]} != 0 ] || return 0
    say "installing with Homebrew, $1: ${missing[*]}"
    brew install "${missing[@]}" >&2 </dev/null
  else
    return 0 # the user installs; see docs/development.md
  fi
  restart_bazel
}

# need_from_conda WHY NAME VERSION: for tools that Debian lacks. Without micromamba, the checks that
# use them are reported as skipped.
need_from_conda() {
  if [ -x "$CACHE/conda/$2/bin/$2" ] || have "$2" || ! have micromamba; then return; fi
  say "installing from conda-forge into $CACHE/conda, $1: $2"
  micromamba create -q -y -p "$CACHE/conda/$2" -c conda-forge "$2=$3" >/dev/null </dev/null
  restart_bazel
}

# Pharo 12's bindings know the structures of these versions, and look for each by its file name.
LIBGIT2_PACKAGES=(libgit2-1.7 libgit2-1.6 libgit2-1.5 libgit2-1.4 libgit2-1.3 libgit2-1.1)

# The newest of them that apt offers, if any.
libgit2_package() {
  local package offered
  have apt-get || return 0
  [ -n "$(apt-cache pkgnames libgit2-)" ] || apt_get update >&2 </dev/null
  offered=$'\n'$(apt-cache pkgnames libgit2-)$'\n'
  for package in "${LIBGIT2_PACKAGES[@]}"; do
    if [[ $offered == *$'\n'$package$'\n'* ]]; then echo "$package" && return; fi
  done
}

# Where the system offers none, the VM says what to install once an image needs it.
need_libgit2() {
  local package
  have apt-get || return 0
  # shellcheck disable=SC2016 # dpkg's own variable
  if [[ $(dpkg-query -W -f ' ${db:Status-Status}' "${LIBGIT2_PACKAGES[@]}" 2>/dev/null) == *" installed"* ]]; then
    return
  fi
  package=$(libgit2_package)
  [ -z "$package" ] || need "which Iceberg loads for git" "$package" ""
}

# The newest version of glibc that any of these files asks for, such as 2.34.
glibc_needed_by() {
  readelf --version-info "$@" | sed -n 's/.*Name: GLIBC_\(2\.[0-9]*\).*/\1/p' | sort -V | tail -n 1
}

is_host() {
  case $1-$HOST_CPU in
  arm64-aarch64 | arm64-arm64 | ppc64le-ppc64le | riscv64-riscv64) return 0 ;;
  *) return 1 ;;
  esac
}

CROSS_CONFIGS="arm64 riscv64 ppc64le"

is_foreign() { [[ " $CROSS_CONFIGS " == *" $1 "* ]] && ! is_host "$1"; }

triple_of() {
  case $1 in
  arm64) echo aarch64-linux-gnu ;;
  ppc64le) echo powerpc64le-linux-gnu ;;
  *) echo "$1-linux-gnu" ;;
  esac
}

emulator_of() { echo "qemu-${1/arm64/aarch64}"; }
sysroot_of() { echo "$CACHE/sysroots/$(triple_of "$1")"; }

LIBRARIES="libc6-dev libffi-dev libgmp-dev libssl-dev libjpeg-dev libcapstone-dev libzydis-dev"
LIBRARIES+=" libxxhash-dev libcjson-dev zlib1g-dev"

debian_arch_of() { echo "${1/ppc64le/ppc64el}"; }

need_sysroot() {
  local arch sysroot
  arch=$(debian_arch_of "$1")
  sysroot=$(sysroot_of "$1")
  [ "$(cat "$sysroot/libraries" 2>/dev/null)" != "$LIBRARIES" ] || return 0
  say "unpacking Debian's $arch libraries into $sysroot, to link and run $1 code"
  local for_images='' alone=libsdl2-dev
  [ "$1" != arm64 ] || for_images="libsdl2-2.0-0 libfreetype6 libcairo2 $(libgit2_package)"
  # Debian 13 is the first release for RISC-V. Its /lib is a link, which base-files brings.
  if [ "$1" = riscv64 ]; then arch+=/trixie alone+=" base-files"; fi
  # shellcheck disable=SC2086 # lists of words
  "$ROOT/tools/cross/mksysroot.sh" "$arch" "$sysroot" $LIBRARIES libgcc-s1 libcmocka-dev $for_images \
    --alone $alone >/dev/null </dev/null
  echo "$LIBRARIES" >"$sysroot/libraries"
  restart_bazel
}

# need_portable CPU: glibc 2.28, and the two libraries that the VM links, built for it.
need_portable() {
  local prefix=$CACHE/portable/$1 platform=linux-${1/x86_64/64} package
  local packages="sysroot_$platform=2.28 kernel-headers_$platform=4.18 gmp=6.3.0 libffi=3.5.2"
  [ "$(cat "$prefix/packages" 2>/dev/null)" != "$packages" ] || return 0
  have micromamba || die "building for glibc 2.28 needs micromamba; see docs/installing.md"
  say "installing from conda-forge into $prefix, to build for older systems: $packages"
  rm -rf "$prefix"
  # shellcheck disable=SC2086 # a list of words
  micromamba create -q -y -p "$prefix" --platform "$platform" --no-deps -c conda-forge $packages \
    >/dev/null </dev/null
  for package in gmp libffi; do
    cp -R "$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$prefix/conda-meta/$package"-*.json)/info/licenses" \
      "$prefix/$package-licences"
  done
  echo "$packages" >"$prefix/packages"
  restart_bazel
}

# What older systems have in place of Debian's, to try the packages on. Like the OpenSSL that comes
# with the Pharo VM, this one is left without the folder in which it looks for authorities.
need_older_libraries() {
  if [ -e "$CACHE/conda/older/lib/libjpeg.so.8" ] || ! have micromamba; then return; fi
  say "installing from conda-forge into $CACHE/conda, to try the packages on: OpenSSL 1.1.1, libjpeg.so.8"
  micromamba create -q -y -p "$CACHE/conda/older" --no-deps -c conda-forge openssl=1.1.1 libjpeg-turbo=3 \
    >/dev/null </dev/null
  rm -rf "$CACHE/conda/older/ssl"
}

# The configuration whose binary goes into CONFIG's packages.
packaged_config_of() {
  local cpu=
  case $(uname)-$1-$HOST_CPU in
  Linux-arm64-*) cpu=aarch64 ;;
  Linux-native-x86_64 | Linux-native-aarch64) cpu=$HOST_CPU ;;
  esac
  if [ -z "$cpu" ]; then
    echo "$1"
  elif have "$cpu-linux-gnu-gcc" && { have micromamba || [ -e "$CACHE/portable/$cpu/packages" ]; }; then
    echo "portable_$cpu"
  else
    say "without micromamba and Debian's gcc, the packages will need this system's glibc and libffi"
    echo "$1"
  fi
}

# need_machine RELEASE PACKAGE...: the files of an ARM64 machine that runs that release of Debian.
need_machine() {
  local files=$CACHE/machines/$1 packages=('?essential' linux-image-cloud-arm64 systemd-sysv mawk procps
    libgmp10 libcmocka0 libcjson1 openssl apache2-utils inetutils-telnet "${@:2}")
  [ "$(cat "$files/packages" 2>/dev/null)" != "${packages[*]}" ] || return 0
  say "unpacking Debian $1 for ARM64 into $files, to boot it"
  "$ROOT/tools/cross/mksysroot.sh" "arm64/$1" "$files" "${packages[@]}" >/dev/null </dev/null
  echo "${packages[*]}" >"$files/packages"
  restart_bazel
}

# The compilers that ./dev test compilers tries; tools/dev/other_systems.py finds them by their folders.
set_up_compilers() {
  local platform=linux-${HOST_CPU/x86_64/64} compiler
  have micromamba || die "newer compilers come from conda-forge, with micromamba"
  for compiler in "gcc_impl_$platform="{13,14,15} clang=21; do
    [ ! -d "$CACHE/compilers/${compiler%%[_=]*}-${compiler#*=}/bin" ] || continue
    say "installing from conda-forge into $CACHE/compilers, to build with it: $compiler"
    micromamba create -q -y -p "$CACHE/compilers/${compiler%%[_=]*}-${compiler#*=}" -c conda-forge "$compiler" \
      >/dev/null </dev/null
  done
}

set_up_machines() {
  have apt-get || die "the emulated machine is made of Debian's packages, and needs apt"
  need "to emulate a whole ARM64 machine" "qemu-system-arm e2fsprogs debian-archive-keyring" ""
  need_machine bullseye
  need_machine trixie libc6-dev libgcc-14-dev libffi-dev libgmp-dev libcmocka-dev
}

set_up_build() {
  case $1 in
  portable_aarch64)
    need_portable aarch64
    set -- arm64
    ;;
  portable_x86_64) need_portable x86_64 ;;
  hardened)
    set_up_machines
    set -- arm64
    ;;
  musl_*) need "a second C library" musl-dev "" ;;
  esac
  have bazel || need "the build tool" bazel-bootstrap bazelisk
  have bazel || die "install Bazel (4 to 7) and the libraries in docs/development.md"
  need "the compiler and the VM's libraries" "gcc g++ $LIBRARIES libsdl2-dev" \
    "libffi gmp openssl@3 jpeg-turbo capstone zydis sdl2 xxhash cjson"
  need "which Pharo's desktop loads" "libfreetype6 libcairo2" "freetype cairo"
  need_libgit2
  is_foreign "$1" || return 0
  have apt-get || die "--config=$1 needs Debian's cross compilers"
  need "to build and run $1 code" \
    "gcc-$(triple_of "$1") libc6-dev-$(debian_arch_of "$1")-cross qemu-user" ""
  need_sysroot "$1"
}

need_buildifier() { need_from_conda "to check the Bazel files" buildifier 8.5.1; }

set_up_lint() {
  need "to check the sources" \
    "git clang-format clang-tidy shellcheck mypy flake8 libcmocka-dev $LIBRARIES libsdl2-dev" \
    "shellcheck mypy flake8 buildifier"
  need_buildifier
}

set_up_clang() { need "a second compiler, with libFuzzer" "clang-19 libclang-rt-19-dev" ""; }

# Debian 12 has it only with a server, which installing would start.
need_promtool() {
  if have promtool || [ -x "$CACHE/prometheus/usr/bin/promtool" ] || ! have apt-get; then return; fi
  say "unpacking Debian's prometheus into $CACHE/prometheus, to check the metrics"
  mkdir -p "$CACHE/prometheus"
  (cd "$CACHE/prometheus" && apt-get -qq download prometheus && dpkg-deb -x prometheus_*.deb . && rm prometheus_*.deb) >&2
}

set_up_full_tests() {
  set_up_clang
  need "to check what perf is told" linux-perf ""
  need_promtool
}

set_up_tests() {
  local foreign cpu download downloads=
  if have apt-get; then # These need no lock, so they go on while apt works.
    for foreign in $CROSS_CONFIGS; do
      if is_foreign "$foreign"; then need_sysroot "$foreign"; fi &
      downloads="$downloads $!"
    done
    {
      need_from_conda "to compile for macOS" zig 0.15.2
      need_buildifier
      need_older_libraries
      for cpu in aarch64 "$HOST_CPU"; do ! have micromamba || need_portable "$cpu"; done
    } &
    downloads="$downloads $!"
  fi
  set_up_build native
  need "for the tests" "curl apache2-utils openssl xvfb xauth xdotool gdb strace procps acl attr patchelf chromium" "cmocka coreutils bash"
  for download in $downloads; do wait "$download"; done
  set_up_lint
  if have apt-get; then
    for foreign in $CROSS_CONFIGS; do set_up_build "$foreign"; done
    set_up_build "musl_$HOST_CPU"
  fi
}
