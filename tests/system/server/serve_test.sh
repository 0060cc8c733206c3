#!/bin/bash
# `fresnel serve`, driven by curl and ab.
source tests/system/lib.sh

get() { curl --silent --noproxy '*' --max-time 100 "$@"; }
status_of() { get --output /dev/null --write-out '%{http_code}' "$@"; }

fresnel serve 0 >log &
server=$!
wait_until grep -qs '^Serving on http://127.0.0.1:' log
url=$(grep -o 'http://.*' log)
port=${url##*:}

expect_contains 'Hello from Fresnel' "$(get "$url/small")"
expect_output abcdefghijklmnopqrstuvwxyzab get "$url/bytes/28"
expect_equal 64 "$(get "$url/bytes" | wc -c)"
expect_equal 9000000 "$(get "$url/bytes/9000000" | wc -c)"
expect_contains 'Content-Length: 7' "$(get --head "$url/bytes/7")"
expect_output 404 status_of "$url/bytes/many"
expect_output 400 status_of "$url/bytes/99999999999"
expect_output 501 status_of --request DELETE "$url/small"

# Two requests sent together, the second of which ends the connection.
exec 3<>"/dev/tcp/127.0.0.1/$port"
printf 'GET /bytes/1 HTTP/1.1\r\n\r\nGET /bytes/2 HTTP/1.1\r\nConnection: close\r\n\r\n' >&3
expect_equal 2 "$(grep -c '200 OK' <&3)"
exec 3<>"/dev/tcp/127.0.0.1/$port"
printf 'nonsense\n\n' >&3
expect_contains '400 Bad Request' "$(cat <&3)"
exec 3>&-

expect_failure 1 "Cannot use port $port: Address already in use" fresnel serve "$port"
expect_failure 1 'give one port' fresnel serve 65536

kill -TERM $server
status=0
wait $server || status=$?
expect_equal 143 $status

# Saved while running, it listens again.
fresnel eval "HttpServer startOn: $port interface: NetNameResolver loopBackAddress.
  (Smalltalk saveAs: 'serving') ifFalse: [ Smalltalk exitSuccess ].
  Semaphore new wait"
fresnel serving.image &
wait_until get --fail --output /dev/null "$url/small"

"$ROOT/tools/soak/soak.py" --minutes 0 --requests 1 --batch 100 --any-memory -- fresnel serve 0
