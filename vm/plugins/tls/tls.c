// SqueakSSL: TLS between byte buffers. The image moves the bytes to and from its socket.
#include <limits.h>
#include <stdlib.h>

#include "vm/plugins/handles/handles.h"
#include "vm/plugins/sockets/carrier.h"
#include "vm/plugins/tls/trust.h"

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

enum { INTERFACE_VERSION = 3 };
enum { NUMBER_VERSION, NUMBER_LOG_LEVEL, NUMBER_STATE, NUMBER_CERTIFICATE_STATE };
enum { TEXT_PEER_NAME, TEXT_CERTIFICATE_PATH, TEXT_SERVER_NAME, TEXT_COUNT };

typedef struct Session {
  SSL *ssl;
  BIO *incoming;
  BIO *outgoing;
  State state;
  bool is_client;
  bool has_bad_server_name;
  bool has_failed;
  Trust trust;
  Carrier carrier;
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
  carrier_forget(&session->carrier);
  openssl.SSL_free(session->ssl);
  for (int i = 0; i < TEXT_COUNT; i++) free(session->texts[i]);
  free(session);
}

static Session *new_session(const Vm *vm) {
  Session *session = malloc(sizeof *session);
  if (session == NULL) return NULL;
  *session = (Session){.ssl = openssl.SSL_new(context),
                       .incoming = openssl.BIO_new(openssl.BIO_s_mem()),
                       .outgoing = openssl.BIO_new(openssl.BIO_s_mem()),
                       .trust = {.accepts_any = vm->options.accepts_any_certificate,
                                 .certificate_state = NO_CERTIFICATE}};
  if (session->ssl == NULL || session->incoming == NULL || session->outgoing == NULL) {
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
  Session *session = prepare_context() ? new_session(vm) : NULL;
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

// ---- Steps ----

static void set_text(Session *session, int property, const char *text) {
  char *copy = text == NULL || text[0] == 0 ? NULL : strdup(text);
  free(session->texts[property]);
  session->texts[property] = copy;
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

// The image learns only a code, and ignores even that when it decrypts. So a client says why it
// failed. A server does not, or any stranger could fill its log.
static int report_failure(Session *session) {
  const char *reason = openssl.ERR_reason_error_string(openssl.ERR_peek_error());
  if (session->log_level > 0) openssl.ERR_print_errors_fp(stderr);
  if (session->is_client && !session->has_failed) {
    const char *name = session->texts[TEXT_SERVER_NAME];
    if (session->trust.refusal != 0) {
      trust_explain_refusal(&session->trust, session->ssl);
    } else if (reason != NULL) {
      fprintf(stderr, "fresnel: TLS: the connection to %s failed: %s\n",
              name != NULL ? name : "a server", reason);
    }
  }
  session->has_failed = true;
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

static bool begin_as_client(Session *session) {
  session->is_client = true;
  openssl.SSL_set_connect_state(session->ssl);
  if (!session->has_bad_server_name &&
      trust_begin(&session->trust, session->ssl, session->texts[TEXT_SERVER_NAME])) {
    return true;
  }
  fputs("fresnel: TLS: the server name is neither a host name nor an address\n", stderr);
  openssl.ERR_clear_error();
  return false;
}

// Answers DONE once connected, perhaps with output left to give.
static int shake_hands(Session *session, State role, Bytes input, Bytes output) {
  if (session->has_failed) return FAILED;
  if (session->state == STATE_UNUSED) {
    if (!use_own_certificate(session)) return report_failure(session);
    session->state = role;
    if (role == STATE_ACCEPTING) {
      openssl.SSL_set_accept_state(session->ssl);
    } else if (!begin_as_client(session)) {
      return report_failure(session);
    }
  }
  if (session->state != role) return WRONG_STATE;
  if (!take_input(session, input)) return report_failure(session);
  int result = openssl.SSL_do_handshake(session->ssl);
  if (result == 1) {
    session->state = STATE_CONNECTED;
    return DONE;
  }
  if (openssl.SSL_get_error(session->ssl, result) != SSL_ERROR_WANT_READ) {
    return report_failure(session);
  }
  int size = give_output(session, output);
  return size == 0 ? NEEDS_MORE_INPUT : size;
}

// A client's last message, or the alert that says why it gives up, has no reply for the image to
// wait for. What cannot be sent here goes out with the first data.
static void send_last_message(Session *session) {
  Bytes message;
  message.size = (size_t)openssl.BIO_ctrl(session->outgoing, BIO_CTRL_INFO, 0, &message.data);
  size_t sent = carrier_send(&session->carrier, message);
  carrier_forget(&session->carrier);
  for (char byte; sent > 0; sent--) openssl.BIO_read(session->outgoing, &byte, 1);
}

static int step_connect(Session *session, Bytes input, Bytes output) {
  const bool is_first = session->state == STATE_UNUSED;
  const int result = shake_hands(session, STATE_CONNECTING, input, output);
  if (is_first && result > 0) carrier_seek(&session->carrier, (Bytes){output.data, (size_t)result});
  if (result == DONE || result == FAILED) send_last_message(session);
  return result;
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
  static const Session unused = {.trust.certificate_state = NO_CERTIFICATE};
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
      return small_integer_from(session->trust.certificate_state);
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
  if (property == TEXT_PEER_NAME) {
    text = session->state == STATE_CONNECTED ? trust_peer_name(&session->trust) : "";
  }
  return text == NULL ? vm_nil(vm) : support_answer_string(vm, text);
}

SESSION_PRIMITIVE(set_string) {
  int64_t property = 0;
  char text[PATH_MAX];
  if (!support_to_range(args[2], TEXT_CERTIFICATE_PATH, TEXT_SERVER_NAME, &property)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const bool is_text = support_to_c_string(args[3], text, sizeof text);
  if (is_text) set_text(session, (int)property, text);
  const bool is_set = is_text && (text[0] == 0 || session->texts[property] != NULL);
  // Zinc ignores this failure, and would go on to a server of any name.
  if (property == TEXT_SERVER_NAME) session->has_bad_server_name = !is_set;
  return is_set ? args[0] : primitive_fail(is_text ? ERROR_NO_C_MEMORY : ERROR_BAD_ARGUMENT);
}

NAMED_PRIMITIVES("SqueakSSL", {"primitiveAccept", accept_session, 5, 5},
                 {"primitiveConnect", connect_session, 5, 5}, {"primitiveCreate", create, 0, 0},
                 {"primitiveDecrypt", decrypt_data, 5, 5}, {"primitiveDestroy", destroy, 1, 1},
                 {"primitiveEncrypt", encrypt_data, 5, 5},
                 {"primitiveGetIntProperty", get_number, 2, 2},
                 {"primitiveGetStringProperty", get_string, 2, 2},
                 {"primitiveSetIntProperty", set_number, 3, 3},
                 {"primitiveSetStringProperty", set_string, 3, 3})
