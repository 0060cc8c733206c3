// In a file of its own, so that a test can intercept the call on CPUs where it does nothing.
#include "platform/posix/code_pages.h"

#if defined(__riscv)
#include <sys/cachectl.h>

// fence.i reaches only the core that runs it, and a thread may move to another at any time. So the
// kernel is asked, for every thread. Some compilers' __builtin___clear_cache does nothing here.
void code_pages_flush(uint8_t *at, size_t size) {
  enum { ALL_THREADS = 0 };
  __riscv_flush_icache(at, at + size, ALL_THREADS);
}
#else
void code_pages_flush(uint8_t *at, size_t size) {
  __builtin___clear_cache((char *)at, (char *)at + size);
}
#endif
