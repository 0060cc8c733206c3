// A client's check of its server's certificate.
//
// Pharo's clients never look at the certificate state, so a problem must fail the handshake, and
// before the client has shown a certificate of its own.
#ifndef VM_PLUGINS_TLS_TRUST_H_
#define VM_PLUGINS_TLS_TRUST_H_

#include "vm/plugins/tls/openssl.h"

// The certificate state: none at all, or a set of problems.
enum {
  NO_CERTIFICATE = -1,
  PROBLEM_OTHER = 1,
  PROBLEM_UNTRUSTED_ROOT = 2,
  PROBLEM_EXPIRED = 4,
  PROBLEM_WRONG_USAGE = 8,
  PROBLEM_WRONG_NAME = 16,
  PROBLEM_REVOKED = 32,
};

enum { LONGEST_NAME = 256 };

typedef struct Trust {
  bool accepts_any;  // Problems are only noted.
  int certificate_state;
  int refusal;                     // The X509_V_ERR that failed the handshake, or 0.
  char server_name[LONGEST_NAME];  // The one asked for, or empty.
  char common_name[LONGEST_NAME];  // The certificate's.
} Trust;

// Has the handshake check the server's chain, and its name unless that is NULL. `trust` must last
// as long as `ssl`. False if no certificate could be for such a name.
bool trust_begin(Trust *trust, SSL *ssl, const char *server_name);

// The name asked for if the certificate covers it, or the common name if none was asked for.
const char *trust_peer_name(const Trust *trust);

// After a refusal: the cause and the remedy, on standard error.
void trust_explain_refusal(const Trust *trust, SSL *ssl);

#endif  // VM_PLUGINS_TLS_TRUST_H_
