// OpenSSL's block functions for MD5 and SHA-1. Each one's context begins with the state's words.
#ifndef VM_PLUGINS_CRYPTO_H_
#define VM_PLUGINS_CRYPTO_H_

// Nothing that replaces these functions takes a state from its caller.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>

#include "platform/optional_library.h"

#define CRYPTO_FUNCTIONS(F) F(MD5_Transform) F(SHA1_Transform)

typedef struct Crypto {
  CRYPTO_FUNCTIONS(OPTIONAL_FUNCTION)
} Crypto;

extern Crypto crypto;

// Fills `crypto`, or says why it cannot. The image then hashes in Smalltalk.
bool crypto_load(void);

#endif  // VM_PLUGINS_CRYPTO_H_
