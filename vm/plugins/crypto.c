#include "vm/plugins/crypto.h"

Crypto crypto;

static OptionalLibrary library = {
    .purpose = "hashing at full speed",
    .stem = "libcrypto",
    .versions = {"3", "1.1"},
    .debian = "libssl3",
    .fedora = "openssl-libs",
    .homebrew = "openssl@3",
    OPTIONAL_TABLE(crypto, CRYPTO_FUNCTIONS),
};

bool crypto_load(void) { return optional_library_load(&library); }
