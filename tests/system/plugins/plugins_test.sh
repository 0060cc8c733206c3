#!/bin/bash
# The plugins, called from the built-in image.
source tests/system/lib.sh

new_key=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2)
openssl req -x509 "${new_key[@]}" -subj /CN=Authority -keyout authority.key -out authority.pem 2>/dev/null
openssl req -x509 "${new_key[@]}" -subj /CN=Server -keyout trusted.key -out trusted.crt \
  -CA authority.pem -CAkey authority.key -addext subjectAltName=DNS:server.test,IP:127.0.0.1 2>/dev/null
openssl req -x509 "${new_key[@]}" -subj /CN=server.test -keyout untrusted.key -out untrusted.crt 2>/dev/null
cat trusted.key trusted.crt >trusted.pem
cat untrusted.key untrusted.crt >untrusted.pem
mkdir empty listed
touch -d @86400 listed/file
ln -s file listed/link
ln -s nowhere listed/broken

SSL_CERT_FILE=authority.pem TZ=XXX-2 LC_ALL='' LC_MESSAGES='' LANG=fr_CA.UTF-8 \
  fresnel test "$ROOT/tests/system/plugins/Plugins-Tests"

# A process that waits for standard input stops no other.
mkfifo input
fresnel eval "[ Stdio stdout showCr: 'running'; flush ] forkAt: Processor activePriority - 1.
  Stdio stdin next: 5" <input >output &
exec 3>input
wait_until grep -q running output
printf he >&3
printf 'llo' >&3
exec 3>&-
wait $!
expect_contains hello "$(<output)"

# Running out of descriptors is an error, and passes. The thread that waits for `fresnel inspect`
# may take one of those that are freed, if it started late.
(
  ulimit -n 64
  expect_output "'Cannot make a socket: Too many open files true'" fresnel eval "
    | sockets text |
    sockets := OrderedCollection new.
    text := [ [ sockets add: Socket newTCP ] repeat ] on: SocketError do: [ :error | error messageText ].
    sockets removeLast destroy. sockets removeLast destroy.
    text , ' ' , Socket newTCP isValid printString"
)
