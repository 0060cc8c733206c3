// The functions of OpenSSL that the plugin uses. Versions 1.1.1 and 3 both have them all.
#ifndef VM_PLUGINS_TLS_OPENSSL_H_
#define VM_PLUGINS_TLS_OPENSSL_H_

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "platform/optional_library.h"

// clang-format off
#define OPENSSL_FUNCTIONS(F)                                                                      \
  F(BIO_ctrl) F(BIO_ctrl_pending) F(BIO_free) F(BIO_new) F(BIO_read) F(BIO_s_mem) F(BIO_write)    \
  F(ERR_clear_error) F(ERR_peek_error) F(ERR_print_errors_fp) F(ERR_reason_error_string)          \
  F(SSL_CTX_ctrl) F(SSL_CTX_load_verify_locations) F(SSL_CTX_new)                                 \
  F(SSL_CTX_set_default_passwd_cb_userdata) F(SSL_CTX_set_default_verify_paths)                   \
  F(SSL_ctrl) F(SSL_do_handshake) F(SSL_free) F(SSL_get0_param) F(SSL_get_SSL_CTX)                \
  F(SSL_get_error) F(SSL_get_ex_data) F(SSL_get_ex_data_X509_STORE_CTX_idx)                       \
  F(SSL_get_servername) F(SSL_new) F(SSL_read) F(SSL_set_accept_state) F(SSL_set_bio)             \
  F(SSL_set_connect_state) F(SSL_set_ex_data) F(SSL_set_verify) F(SSL_use_PrivateKey_file)        \
  F(SSL_use_certificate_chain_file) F(SSL_write) F(TLS_method)                                    \
  F(X509_NAME_get_text_by_NID) F(X509_STORE_CTX_get0_cert) F(X509_STORE_CTX_get_error)            \
  F(X509_STORE_CTX_get_ex_data) F(X509_VERIFY_PARAM_set1_host) F(X509_VERIFY_PARAM_set1_ip_asc)   \
  F(X509_VERIFY_PARAM_set_flags) F(X509_VERIFY_PARAM_set_hostflags) F(X509_get_subject_name)      \
  F(X509_get_default_cert_area) F(X509_verify_cert_error_string)
// clang-format on

typedef struct OpenSsl {
  OPENSSL_FUNCTIONS(OPTIONAL_FUNCTION)
} OpenSsl;

extern OpenSsl openssl;

// Fills `openssl`, or says why it cannot.
bool openssl_load(void);

#endif  // VM_PLUGINS_TLS_OPENSSL_H_
