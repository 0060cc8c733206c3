#include "vm/plugins/tls/openssl.h"

OpenSsl openssl;

// A look-up in libssl reaches libcrypto too, which it depends on.
static OptionalLibrary library = {
    .purpose = "TLS",
    .stem = "libssl",
    .versions = {"3", "1.1"},
    .debian = "libssl3",
    .fedora = "openssl-libs",
    .homebrew = "openssl@3",
    OPTIONAL_TABLE(openssl, OPENSSL_FUNCTIONS),
};

bool openssl_load(void) { return optional_library_load(&library); }
