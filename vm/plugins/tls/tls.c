// SqueakSSL: TLS between byte buffers. The image moves the bytes to and from its socket.
//
// A handshake succeeds whatever the peer's certificate is like. What is wrong with it shows in the
// certificate state, and the image decides.
#include <arpa/inet.h>
#include <limits.h>
#include <stdlib.h>

#include "vm/plugins/handles/handles.h"
#include "vm/plugins/tls/openssl.h"

typedef enum State { STATE_UNUSED, STATE_ACCEPTING, STATE_CONNECTING, STATE_CONNECTED } State;

// What a step answers in place of a count of bytes.
enum {
  DONE = 0,
  NEEDS_MORE_INPUT = -1,
  WRONG_STATE = -2,
  BUFFER_TOO_SMALL = -3,
  INPUT_TOO_LARGE = -4,
  FAILED = -5,
};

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

enum { INTERFACE_VERSION = 3, LONGEST_NAME = 256 };
enum { NUMBER_VERSION, NUMBER_LOG_LEVEL, NUMBER_STATE, NUMBER_CERTIFICATE_STATE };
enum { TEXT_PEER_NAME, TEXT_CERTIFICATE_PATH, TEXT_SERVER_NAME, TEXT_COUNT };

typedef struct Session {
  SSL *ssl;
  BIO *incoming;
  BIO *outgoing;
  State state;
  int problems;  // Those found so far.
  int certificate_state;
  int64_t log_level;
  char *texts[TEXT_COUNT];
} Session;

static HandleTable sessions;

// One for all sessions, because reading the trust store is slow.
static SSL_CTX *context;

#define SESSION_PRIMITIVE(name) HANDLE_PRIMITIVE(name, sessions, Session, session)

// ---- Making and destroying ----

static bool prepare_context(void) {
  if (context != NULL) return true;
  context = openssl.SSL_CTX_new(openssl.TLS_method());
  if (context == NULL) return false;
  // Without a password, an encrypted key would make OpenSSL ask for one on the terminal.
  static char no_password[] = "";
  openssl.SSL_CTX_set_default_passwd_cb_userdata(context, no_password);
  openssl.SSL_CTX_ctrl(context, SSL_CTRL_SET_SESS_CACHE_MODE, SSL_SESS_CACHE_OFF, NULL);
  openssl.SSL_CTX_ctrl(context, SSL_CTRL_MODE, SSL_MODE_RELEASE_BUFFERS, NULL);
  return true;
}

static void free_session(Session *session) {
  openssl.SSL_free(session->ssl);
  for (int i = 0; i < TEXT_COUNT; i++) free(session->texts[i]);
  free(session);
}

static Session *new_session(void) {
  Session *session = malloc(sizeof *session);
  if (session == NULL) return NULL;
  *session = (Session){.ssl = openssl.SSL_new(context),
                       .incoming = openssl.BIO_new(openssl.BIO_s_mem()),
                       .outgoing = openssl.BIO_new(openssl.BIO_s_mem()),
                       .certificate_state = NO_CERTIFICATE};
  if (session->ssl == NULL || session->incoming == NULL || session->outgoing == NULL ||
      !openssl.SSL_set_ex_data(session->ssl, 0, session)) {
    openssl.BIO_free(session->incoming);
    openssl.BIO_free(session->outgoing);
    free_session(session);
    return NULL;
  }
  openssl.SSL_set_bio(session->ssl, session->incoming, session->outgoing);
  return session;
}

PRIMITIVE(create) {
  if (!openssl_load()) return primitive_fail(ERROR_NOT_FOUND);
  Session *session = prepare_context() ? new_session() : NULL;
  if (session == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  Oop handle = handle_new(vm, &sessions, session);
  if (handle == 0) free_session(session);
  return support_or_no_memory(handle);
}

// A session from before a save is gone already.
PRIMITIVE(destroy) {
  Session *session = handle_resource(vm, &sessions, args[1]);
  if (session != NULL) {
    handle_release(vm, &sessions, args[1]);
    free_session(session);
  }
  return args[0];
}

// ---- Certificates ----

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
    case X509_V_ERR_CERT_REVOKED:
      return PROBLEM_REVOKED;
    default:
      return PROBLEM_OTHER;
  }
}

// Lets verification go on, so that every problem is found.
static int note_problem(int is_fine, X509_STORE_CTX *store) {
  if (!is_fine) {
    SSL *ssl =
        openssl.X509_STORE_CTX_get_ex_data(store, openssl.SSL_get_ex_data_X509_STORE_CTX_idx());
    Session *session = openssl.SSL_get_ex_data(ssl, 0);
    session->problems |= problem_for(openssl.X509_STORE_CTX_get_error(store));
  }
  return 1;
}

static void set_text(Session *session, int property, const char *text) {
  char *copy = text == NULL || text[0] == 0 ? NULL : strdup(text);
  free(session->texts[property]);
  session->texts[property] = copy;
}

static bool is_numeric_host(const char *name) {
  struct in6_addr address;
  return inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1;
}

static bool certifies(X509 *certificate, const char *name) {
  return (is_numeric_host(name) ? openssl.X509_check_ip_asc(certificate, name, 0)
                                : openssl.X509_check_host(certificate, name, 0, 0, NULL)) == 1;
}

// The peer's name is the one that was asked for, if the certificate covers it; if none was asked
// for, it is the certificate's common name.
static void judge_certificate(Session *session) {
  X509 *certificate = openssl.SSL_get0_peer_certificate(session->ssl);
  if (certificate == NULL) return;
  const char *wanted = session->texts[TEXT_SERVER_NAME];
  char common_name[LONGEST_NAME] = "";
  if (wanted == NULL) {
    openssl.X509_NAME_get_text_by_NID(openssl.X509_get_subject_name(certificate), NID_commonName,
                                      common_name, sizeof common_name);
    set_text(session, TEXT_PEER_NAME, common_name);
  } else if (certifies(certificate, wanted)) {
    set_text(session, TEXT_PEER_NAME, wanted);
  } else {
    session->problems |= PROBLEM_WRONG_NAME;
  }
  session->certificate_state = session->problems;
}

// One PEM file holds the key, the certificate and its chain.
static bool use_own_certificate(Session *session) {
  const char *path = session->texts[TEXT_CERTIFICATE_PATH];
  if (path == NULL ||
      (openssl.SSL_use_certificate_chain_file(session->ssl, path) == 1 &&
       openssl.SSL_use_PrivateKey_file(session->ssl, path, SSL_FILETYPE_PEM) == 1)) {
    return true;
  }
  fprintf(stderr, "fresnel: cannot read a TLS certificate and its key from %s\n", path);
  return false;
}

// ---- Steps ----

static int report_failure(const Session *session) {
  if (session->log_level > 0) openssl.ERR_print_errors_fp(stderr);
  return FAILED;
}

static int size_limit(size_t size) { return size > INT_MAX ? INT_MAX : (int)size; }

static bool take_input(Session *session, Bytes input) {
  return input.size == 0 ||
         openssl.BIO_write(session->incoming, input.data, (int)input.size) == (int)input.size;
}

static int give_output(Session *session, Bytes output) {
  size_t size = openssl.BIO_ctrl_pending(session->outgoing);
  if (size > output.size) return BUFFER_TOO_SMALL;
  return size == 0 ? 0 : openssl.BIO_read(session->outgoing, output.data, size_limit(size));
}

static void begin_as_client(Session *session) {
  static bool has_trust_store;
  if (!has_trust_store) has_trust_store = openssl.SSL_CTX_set_default_verify_paths(context) == 1;
  openssl.SSL_set_connect_state(session->ssl);
  openssl.SSL_set_verify(session->ssl, SSL_VERIFY_PEER, note_problem);
  char *name = session->texts[TEXT_SERVER_NAME];
  if (name != NULL && !is_numeric_host(name)) {
    openssl.SSL_ctrl(session->ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name);
  }
}

// Answers DONE once connected, perhaps with output left to give.
static int shake_hands(Session *session, State role, Bytes input, Bytes output) {
  if (session->state == STATE_UNUSED) {
    if (!use_own_certificate(session)) return report_failure(session);
    session->state = role;
    if (role == STATE_CONNECTING) {
      begin_as_client(session);
    } else {
      openssl.SSL_set_accept_state(session->ssl);
    }
  }
  if (session->state != role) return WRONG_STATE;
  if (!take_input(session, input)) return report_failure(session);
  int result = openssl.SSL_do_handshake(session->ssl);
  if (result == 1) {
    session->state = STATE_CONNECTED;
    judge_certificate(session);
    return DONE;
  }
  if (openssl.SSL_get_error(session->ssl, result) != SSL_ERROR_WANT_READ) {
    return report_failure(session);
  }
  int size = give_output(session, output);
  return size == 0 ? NEEDS_MORE_INPUT : size;
}

// After a count the image waits for a reply, and the client's last message has none. So that
// message goes out with the first data.
static int step_connect(Session *session, Bytes input, Bytes output) {
  return shake_hands(session, STATE_CONNECTING, input, output);
}

static int step_accept(Session *session, Bytes input, Bytes output) {
  int result = shake_hands(session, STATE_ACCEPTING, input, output);
  if (result != DONE) return result;
  set_text(session, TEXT_SERVER_NAME,
           openssl.SSL_get_servername(session->ssl, TLSEXT_NAMETYPE_host_name));
  return give_output(session, output);
}

static int step_encrypt(Session *session, Bytes input, Bytes output) {
  if (session->state != STATE_CONNECTED) return WRONG_STATE;
  if (input.size != 0 &&
      openssl.SSL_write(session->ssl, input.data, (int)input.size) != (int)input.size) {
    return report_failure(session);
  }
  return give_output(session, output);
}

// At most one record; the image asks again, with no input, for the next.
static int step_decrypt(Session *session, Bytes input, Bytes output) {
  if (session->state != STATE_CONNECTED) return WRONG_STATE;
  if (!take_input(session, input)) return report_failure(session);
  int size = openssl.SSL_read(session->ssl, output.data, size_limit(output.size));
  if (size > 0) return size;
  int error = openssl.SSL_get_error(session->ssl, size);
  return error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN ? 0
                                                                        : report_failure(session);
}

// The arguments: a handle, a buffer with a start and a count, and a buffer for the output.
static Oop run_step(Vm *vm, const Oop *args, int (*step)(Session *, Bytes input, Bytes output)) {
  Bytes input;
  Bytes output;
  if (!support_to_element_range(args[2], args[3], args[4], &input) ||
      !support_to_bytes(args[5], &output)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, args[5], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  Session *session = handle_resource(vm, &sessions, args[1]);
  if (session == NULL) return small_integer_from(WRONG_STATE);
  if (input.size > INT_MAX) return small_integer_from(INPUT_TOO_LARGE);
  openssl.ERR_clear_error();
  return small_integer_from(step(session, input, output));
}

PRIMITIVE(connect_session) { return run_step(vm, args, step_connect); }
PRIMITIVE(accept_session) { return run_step(vm, args, step_accept); }
PRIMITIVE(encrypt_data) { return run_step(vm, args, step_encrypt); }
PRIMITIVE(decrypt_data) { return run_step(vm, args, step_decrypt); }

// ---- Properties ----

// A session from before a save reads as unused.
PRIMITIVE(get_number) {
  static const Session unused = {.certificate_state = NO_CERTIFICATE};
  const Session *session = handle_resource(vm, &sessions, args[1]);
  if (session == NULL) session = &unused;
  if (!oop_is_small_integer(args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  switch (small_integer_value(args[2])) {
    case NUMBER_VERSION:
      return small_integer_from(INTERFACE_VERSION);
    case NUMBER_LOG_LEVEL:
      return small_integer_from(session->log_level);
    case NUMBER_STATE:
      return small_integer_from(session->state);
    case NUMBER_CERTIFICATE_STATE:
      return small_integer_from(session->certificate_state);
    default:
      return small_integer_from(0);
  }
}

SESSION_PRIMITIVE(set_number) {
  if (args[2] != small_integer_from(NUMBER_LOG_LEVEL) || !oop_is_small_integer(args[3])) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  session->log_level = small_integer_value(args[3]);
  return args[0];
}

SESSION_PRIMITIVE(get_string) {
  int64_t property = 0;
  if (!support_to_range(args[2], 0, TEXT_COUNT - 1, &property)) return vm_nil(vm);
  const char *text = session->texts[property];
  if (text == NULL && property == TEXT_PEER_NAME) text = "";
  return text == NULL ? vm_nil(vm) : support_answer_string(vm, text);
}

SESSION_PRIMITIVE(set_string) {
  int64_t property = 0;
  char text[PATH_MAX];
  if (!support_to_range(args[2], TEXT_CERTIFICATE_PATH, TEXT_SERVER_NAME, &property) ||
      !support_to_c_string(args[3], text, sizeof text)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  set_text(session, (int)property, text);
  bool is_set = text[0] == 0 || session->texts[property] != NULL;
  return is_set ? args[0] : primitive_fail(ERROR_NO_C_MEMORY);
}

NAMED_PRIMITIVES("SqueakSSL", {"primitiveAccept", accept_session, 5, 5},
                 {"primitiveConnect", connect_session, 5, 5}, {"primitiveCreate", create, 0, 0},
                 {"primitiveDecrypt", decrypt_data, 5, 5}, {"primitiveDestroy", destroy, 1, 1},
                 {"primitiveEncrypt", encrypt_data, 5, 5},
                 {"primitiveGetIntProperty", get_number, 2, 2},
                 {"primitiveGetStringProperty", get_string, 2, 2},
                 {"primitiveSetIntProperty", set_number, 3, 3},
                 {"primitiveSetStringProperty", set_string, 3, 3})
