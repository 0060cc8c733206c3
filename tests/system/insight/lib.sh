# shellcheck shell=bash
# As tests/system/lib.sh; afterwards shop.image holds shop.st.
source tests/system/lib.sh

HERE=$ROOT/tests/system/insight
fresnel st --save "$HERE/shop.st"
mv fresnel.image shop.image

# start EXPRESSION OPTION...: sets $vm once it is evaluating.
start() {
  rm -f out
  fresnel "${@:2}" shop.image eval "Stdio stdout nextPutAll: 'ready'; lf; flush. $1" >out 2>err &
  # shellcheck disable=SC2034 # for the test
  vm=$!
  wait_until grep -qs ready out
}

stop() {
  kill -TERM "$vm"
  status=0
  wait "$vm" || status=$?
  [ "$status" = 143 ] || fail "status $status: $(cat out err)"
}

# As grep -q, but it reads to the end, so that the writer does not fail.
has() { grep "$@" >/dev/null; }

# weight FILE PATTERN: of the folded stacks that match.
weight() {
  PATTERN=$2 awk '{ n = $NF; sub(/ [0-9]+$/, "") } $0 ~ ENVIRON["PATTERN"] { sum += n } END { printf "%d\n", sum }' "$1"
}

# expect_share FILE WHOLE PART LEAST MOST: of the stacks that match WHOLE, the percentage that match PART.
expect_share() {
  local share
  grep -E -- "$2" "$1" >whole || fail "no stack has $2: $(<"$1")"
  share=$((100 * $(weight whole "$3") / $(weight whole .)))
  echo "$share% $3"
  if [ "$share" -lt "$4" ] || [ "$share" -gt "$5" ]; then fail "that is not $4 to $5: $(head -n 30 whole)"; fi
}

# sample COUNT PATTERN SELECTOR OPTION...: profiles a method of Shop until so many samples match,
# however slow or busy the machine is, and leaves those in the file `samples`.
sample() {
  local milliseconds=$(($1 / 4))
  : >samples
  while [ "$(weight samples .)" -lt "$1" ]; do
    [ $milliseconds -lt 100000 ] || fail "too few samples match $2: $(head part.folded)"
    fresnel --profile=part.folded --profile-rate=5000 "${@:4}" shop.image eval "Shop new run: #$3 for: $milliseconds" >/dev/null
    grep -E -- "$2" part.folded >>samples || true
    milliseconds=$((milliseconds * 2))
  done
}

tiers() {
  if fresnel --version | has optimizing; then echo interpreter baseline optimizing; else echo interpreter; fi
}
