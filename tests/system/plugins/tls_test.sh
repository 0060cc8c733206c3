#!/bin/bash
# A TLS client against OpenSSL's own server, which speaks first.
source tests/system/lib.sh
unset SSL_CERT_FILE SSL_CERT_DIR

# certify FILE DAYS NAMES [AUTHORITY]: a key and its certificate, in FILE.pem.
certify() {
  local signer=(-key "$1.key")
  [ $# = 3 ] || signer=(-CA "$4.pem")
  openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout "$1.key" \
    -subj "/CN=$1" -addext "$3" 2>/dev/null |
    openssl x509 -req "${signer[@]}" -days "$2" -copy_extensions copy -out "$1.crt" 2>/dev/null
  cat "$1.crt" "$1.key" >"$1.pem"
}
names='subjectAltName=DNS:server.test,DNS:*.wild.test,IP:127.0.0.1,IP:::1'
certify authority 2 basicConstraints=CA:true
certify good 2 "$names" authority
certify expired -1 "$names" authority
certify stranger 2 "$names"
certify bulky 2 "subjectAltName=$(seq -s, -f 'DNS:name%g.test' 2000)" authority

# connect CERTIFICATE NAME [SERVER_OPTION...]: also takes $own and $vm_options.
own='' vm_options=()
connect() {
  rm -f greeting server.log
  mkfifo greeting
  openssl s_server -accept 127.0.0.1:0 -naccept 1 -cert "$1.pem" "${@:3}" <greeting &>server.log &
  local server=$! port
  exec 3>greeting
  printf hello >&3
  wait_until grep -qs ^ACCEPT server.log
  port=$(sed -n 's/^ACCEPT .*://p' server.log)
  run fresnel "${vm_options[@]}" eval \
    "$(sed "s/PORT/$port/; s/NAME/$2/; s/OWN_CERTIFICATE/$own/" "$ROOT/tests/system/plugins/tls_client.st")"
  exec 3>&-
  [ "$status" = 0 ] || fail "$stdout$stderr"
  wait $server || true
}

# expect_greeting STATE CONNECT_ARGUMENT...
expect_greeting() {
  connect "${@:2}"
  expect_equal "'$1 hello'" "$stdout$stderr"
}

# expect_refusal STATE CAUSE REMEDY CONNECT_ARGUMENT...
expect_refusal() {
  connect "${@:4}"
  expect_equal "'$1 failed'" "$stdout"
  expect_contains "$2" "${stderr/Hostname/hostname}" # as OpenSSL 1.1.1 spells it
  expect_contains "$3" "$stderr"
}

expect_refusal 2 "server.test: unable to get local issuer" "name its PEM file in SSL_CERT_FILE" good server.test
expect_contains "unknown ca" "$(<server.log)"
SSL_CERT_FILE=absent.pem expect_refusal 2 "local issuer" "must name a readable file" good server.test
SSL_CERT_FILE=stranger.crt expect_greeting 0 stranger server.test

# The check of the packages has an OpenSSL that knows nothing of this system's authorities.
bundle=/etc/ssl/certs/ca-certificates.crt
if [ -n "${IS_STRAY_OPENSSL:-}" ] && [ -f $bundle ] && unshare -Urm true 2>/dev/null; then
  # shellcheck disable=SC2317 # connect calls it
  fresnel() { unshare -Urm sh -c "mount --bind authority.crt $bundle && exec fresnel \"\$@\"" - "$@"; }
  expect_greeting 0 good server.test
  unset -f fresnel
fi

export SSL_CERT_FILE=authority.crt
expect_greeting 0 good server.test -tls1_3
expect_greeting 0 good server.test -tls1_3 -num_tickets 0
expect_greeting 0 good server.test -tls1_3 -num_tickets 0 -groups P-384 # It asks for another hello.
expect_greeting 0 good server.test -tls1_2
own=bulky.pem expect_greeting 0 good server.test -tls1_3 -num_tickets 0 -Verify 1 -CAfile authority.crt
for name in a.wild.test 127.0.0.1 '[::1]' ''; do expect_greeting 0 good "$name"; done

expect_refusal 2 "signed certificate" "Add its authority" stranger server.test
expect_refusal 2 "a server: self" --insecure-tls stranger '' -tls1_2
expect_refusal 4 "has expired" clock expired server.test
expect_refusal 16 "other.test: hostname mismatch" "by a name" good other.test
expect_refusal 16 "hostname mismatch" "by a name" good a.b.wild.test
expect_refusal 16 "IP address mismatch" "by a name" good 127.0.0.2
expect_refusal -1 "neither a host name" "" good .test
expect_refusal 0 "server.test failed" "certificate required" good server.test -tls1_3 -Verify 1

vm_options=(--insecure-tls)
expect_greeting 18 stranger other.test
expect_greeting 4 expired server.test
