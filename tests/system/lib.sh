# shellcheck shell=bash
# Shared by the system tests, which start with `source tests/system/lib.sh`.
#
# Afterwards the current folder is an empty scratch one, $ROOT holds the test's data files by their
# repository paths, and `fresnel` on PATH becomes the VM under test in the same process ($! is the
# VM), behind qemu when $RUN names it. $FRESNEL is the binary itself.
if [ "$(uname)" = Darwin ]; then # Homebrew has a current bash and GNU's tools.
  for prefix in /usr/local /opt/homebrew; do PATH=$prefix/opt/coreutils/libexec/gnubin:$prefix/bin:$PATH; done
  [ "${BASH_VERSINFO[0]}" -ge 4 ] || exec "$(brew --prefix)/bin/bash" "$0" "$@"
fi
set -euo pipefail

ROOT=$PWD
FRESNEL=${FRESNEL:-$ROOT/vm/cli/fresnel}
RUN=${RUN:-}
SCRATCH=$(mktemp -d "${TEST_TMPDIR:-/tmp}/test.XXXXXX")
mkdir "$SCRATCH/bin" "$SCRATCH/work"
printf '#!/bin/bash\nexec %s %q "$@"\n' "$RUN" "$FRESNEL" >"$SCRATCH/bin/fresnel"
chmod +x "$SCRATCH/bin/fresnel"
PATH=$SCRATCH/bin:$PATH
mkdir "$SCRATCH/state"
export CACHE_DIRECTORY=$SCRATCH/cache # for the warm-up file
export XDG_STATE_HOME=$SCRATCH/state # for the rescue copies of failed saves
cd "$SCRATCH/work"

clean_up() {
  local job
  for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
  chmod -R u+w "$SCRATCH"
  rm -rf "$SCRATCH"
  times # for ./dev test --times
}
trap clean_up EXIT

fail() {
  echo "FAILED at ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# run COMMAND...: leaves its results in $status, $stdout and $stderr.
run() {
  status=0
  "$@" >"$SCRATCH/stdout" 2>"$SCRATCH/stderr" || status=$?
  stdout=$(<"$SCRATCH/stdout")
  stderr=$(<"$SCRATCH/stderr")
}

# expect_equal EXPECTED ACTUAL
expect_equal() { [ "$1" = "$2" ] || fail "expected '$1', got '$2'"; }

# expect_contains PART TEXT
expect_contains() { [[ $2 == *"$1"* ]] || fail "expected '$1' in '$2'"; }

# expect_output EXPECTED COMMAND...: the command succeeds and prints exactly that.
expect_output() {
  run "${@:2}"
  [ "$status" = 0 ] || fail "${*:2}: status $status: $stdout $stderr"
  expect_equal "$1" "$stdout"
}

# expect_failure STATUS PART COMMAND...: the command exits so, and says PART on either stream.
expect_failure() {
  run "${@:3}"
  [ "$status" = "$1" ] || fail "${*:3}: status $status, not $1: $stdout $stderr"
  expect_contains "$2" "$stdout$stderr"
}

# wait_until COMMAND...: polls for up to two minutes.
wait_until() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || fail "timed out waiting for: $*"
    sleep 0.05
  done
}
