#include "vm/plugins/tls/trust.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int problem_for(int error) {
  switch (error) {
    case X509_V_ERR_CERT_UNTRUSTED:
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
      return PROBLEM_UNTRUSTED_ROOT;
    case X509_V_ERR_CERT_HAS_EXPIRED:
    case X509_V_ERR_CERT_NOT_YET_VALID:
      return PROBLEM_EXPIRED;
    case X509_V_ERR_INVALID_PURPOSE:
      return PROBLEM_WRONG_USAGE;
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
      return PROBLEM_WRONG_NAME;
    case X509_V_ERR_CERT_REVOKED:
      return PROBLEM_REVOKED;
    default:
      return PROBLEM_OTHER;
  }
}

// OpenSSL calls this for each certificate of the chain and for each problem.
static int judge(int is_fine, X509_STORE_CTX *store) {
  SSL *ssl =
      openssl.X509_STORE_CTX_get_ex_data(store, openssl.SSL_get_ex_data_X509_STORE_CTX_idx());
  Trust *trust = openssl.SSL_get_ex_data(ssl, 0);
  if (trust->certificate_state == NO_CERTIFICATE) {
    trust->certificate_state = 0;
    openssl.X509_NAME_get_text_by_NID(
        openssl.X509_get_subject_name(openssl.X509_STORE_CTX_get0_cert(store)), NID_commonName,
        trust->common_name, sizeof trust->common_name);
  }
  if (is_fine) return true;
  const int error = openssl.X509_STORE_CTX_get_error(store);
  trust->certificate_state |= problem_for(error);
  if (!trust->accepts_any) trust->refusal = error;
  return trust->accepts_any;
}

// A URL may bracket an IPv6 address, and end a name with the root's dot. A certificate does
// neither.
static bool expect_name(SSL *ssl, const char *written) {
  const size_t length = strlen(written);
  const bool is_bracketed = written[0] == '[' && written[length - 1] == ']';
  const bool has_root = written[length - 1] == '.';
  char name[LONGEST_NAME];
  snprintf(name, sizeof name, "%.*s", (int)length - 2 * is_bracketed - has_root,
           written + is_bracketed);
  // OpenSSL would take no name as no check, and a leading dot as any name in that domain.
  if (length >= LONGEST_NAME || name[0] == 0 || name[0] == '.') return false;
  X509_VERIFY_PARAM *rules = openssl.SSL_get0_param(ssl);
  if (openssl.X509_VERIFY_PARAM_set1_ip_asc(rules, name)) return true;
  openssl.X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  return openssl.X509_VERIFY_PARAM_set1_host(rules, name, 0) &&
         openssl.SSL_ctrl(ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name);
}

// An OpenSSL that came with a download, as the Pharo VM's does, knows only the folder of the
// machine that built it. The system's authorities are then in Debian's file, Red Hat's or SUSE's.
static bool load_authorities(SSL_CTX *context) {
  static const char *const bundles[] = {"/etc/ssl/certs/ca-certificates.crt",
                                        "/etc/pki/tls/certs/ca-bundle.crt",
                                        "/etc/ssl/ca-bundle.pem"};
  const bool is_stray = getenv("SSL_CERT_FILE") == NULL && getenv("SSL_CERT_DIR") == NULL &&
                        access(openssl.X509_get_default_cert_area(), F_OK) != 0;
  for (size_t i = 0; is_stray && i < sizeof bundles / sizeof *bundles; i++) {
    if (access(bundles[i], R_OK) == 0)
      return openssl.SSL_CTX_load_verify_locations(context, bundles[i], NULL);
  }
  return openssl.SSL_CTX_set_default_verify_paths(context);
}

bool trust_begin(Trust *trust, SSL *ssl, const char *server_name) {
  static bool has_authorities;
  if (!has_authorities) has_authorities = load_authorities(openssl.SSL_get_SSL_CTX(ssl));
  // Whatever the user has chosen to trust ends a chain, be it a root or not.
  openssl.X509_VERIFY_PARAM_set_flags(openssl.SSL_get0_param(ssl), X509_V_FLAG_PARTIAL_CHAIN);
  openssl.SSL_set_verify(ssl, SSL_VERIFY_PEER, judge);
  snprintf(trust->server_name, sizeof trust->server_name, "%s", server_name ? server_name : "");
  return openssl.SSL_set_ex_data(ssl, 0, trust) &&
         (server_name == NULL || expect_name(ssl, server_name));
}

const char *trust_peer_name(const Trust *trust) {
  if ((trust->certificate_state & PROBLEM_WRONG_NAME) != 0) return "";  // NO_CERTIFICATE too.
  return trust->server_name[0] != 0 ? trust->server_name : trust->common_name;
}

static const char *remedy(const Trust *trust, SSL *ssl) {
  const char *file = getenv("SSL_CERT_FILE");
  switch (problem_for(trust->refusal)) {
    case PROBLEM_UNTRUSTED_ROOT:
      if (file == NULL) {
        return "To trust a private authority, name its PEM file in SSL_CERT_FILE; for the public "
               "ones, install ca-certificates";
      }
      // OpenSSL passes over a file that it cannot use.
      return openssl.SSL_CTX_load_verify_locations(openssl.SSL_get_SSL_CTX(ssl), file, NULL)
                 ? "Add its authority to the file that SSL_CERT_FILE names"
                 : "SSL_CERT_FILE must name a readable file of PEM certificates, and does not";
    case PROBLEM_EXPIRED:
      return "Check this machine's clock, or have the certificate renewed";
    case PROBLEM_WRONG_NAME:
      return "Connect by a name that the certificate lists";
    default:
      return "The server needs another certificate";
  }
}

void trust_explain_refusal(const Trust *trust, SSL *ssl) {
  fprintf(stderr,
          "fresnel: TLS: refused the certificate of %s: %s. %s. (--insecure-tls turns the check "
          "off.)\n",
          trust->server_name[0] != 0 ? trust->server_name : "a server",
          openssl.X509_verify_cert_error_string(trust->refusal), remedy(trust, ssl));
}
