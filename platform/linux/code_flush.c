// In a file of its own, so that a test can intercept the call on CPUs where it does nothing.
#include "platform/posix/code_pages.h"

void code_pages_flush(uint8_t *at, size_t size) {
  __builtin___clear_cache((char *)at, (char *)at + size);
}
