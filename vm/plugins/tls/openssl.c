#include "vm/plugins/tls/openssl.h"

#include <stdio.h>

#include "platform/dynamic_library.h"

OpenSsl openssl;

// A look-up in libssl reaches libcrypto too, which it depends on.
static bool find_functions(void) {
  void *library = platform_library_open_known(PLATFORM_LIBRARY_SSL, NULL);
  if (library == NULL) return false;
#define FIND(name)                                        \
  openssl.name = platform_library_symbol(library, #name); \
  if (openssl.name == NULL) return false;
  OPENSSL_FUNCTIONS(FIND)
#undef FIND
  return true;
}

bool openssl_load(void) {
  static bool has_tried;
  static bool is_loaded;
  if (!has_tried) {
    has_tried = true;
    is_loaded = find_functions();
    if (!is_loaded) fprintf(stderr, "fresnel: TLS needs OpenSSL 3: %s\n", platform_library_error());
  }
  return is_loaded;
}
