#!/bin/bash
# Many connections, too few descriptors, and a short soak.
source tests/system/lib.sh

start_server() {
  rm -f log
  (ulimit -n "$1" && exec fresnel serve 0) >log &
  wait_until grep -qs Serving log
  url=$(grep -o 'http://.*' log)
}

# More descriptors than select could watch.
ulimit -Sn 2048
start_server 2048
run ab -q -k -s 100 -n 2200 -c 1100 "$url/small"
expect_contains $'Complete requests:      2200\nFailed requests:        0' "$stdout"

# A client for which there is no descriptor is turned away, and the server goes on.
start_server 32
clients=()
for _ in {1..40}; do
  exec {client}<>"/dev/tcp/127.0.0.1/${url##*:}"
  clients+=("$client")
done
status=0
read -r -t 100 -u "$client" || status=$?
expect_equal 1 $status # The end of the stream, and no timeout.
for client in "${clients[@]}"; do exec {client}>&-; done
wait_until curl --silent --fail --noproxy '*' --output /dev/null "$url/small"

"$ROOT/tools/soak/soak.py" --minutes 0 --requests 24000 --batch 1000 -- fresnel serve 0
