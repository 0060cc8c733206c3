// On Apple Silicon a MAP_JIT region is mapped with every permission, and each thread sees it as
// either writable or executable. Intel Macs have no such switch, so there the pages are flipped.
#include <errno.h>
#include <libkern/OSCacheControl.h>
#include <pthread.h>
#include <sys/mman.h>

#include "platform/posix/code_pages.h"

static bool has_thread_switch(void) { return pthread_jit_write_protect_supported_np() != 0; }

// MAP_JIT does not go with MAP_FIXED, so the region is made too long and its tail is exchanged for
// ordinary memory. There MAP_FIXED could replace what another thread had mapped in between.
static bool exchange_tail(uint8_t *tail, size_t size) {
  if (size == 0) return true;
  munmap(tail, size);
  void *data = mmap(tail, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (data != MAP_FAILED && data != tail) munmap(data, size);
  return data == tail;
}

const char *code_memory_reserve(CodeMemory *memory, size_t code_size, size_t data_size) {
  code_size = code_pages_round_up(code_size);
  data_size = code_pages_round_up(data_size);
  uint8_t *code = mmap(NULL, code_size + data_size, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANON | MAP_JIT, -1, 0);
  if (code == MAP_FAILED) {
    return errno == ENOMEM ? CODE_PAGES_NO_SPACE
                           : CODE_PAGES_REFUSED
               " (is the program signed with com.apple.security.cs.allow-jit?)";
  }
  const char *refusal = NULL;
  if (!exchange_tail(code + code_size, data_size)) {
    refusal = CODE_PAGES_NO_SPACE;
  } else if (has_thread_switch()) {
    pthread_jit_write_protect_np(1);
  } else if (mprotect(code, code_size, PROT_NONE) != 0 || !code_pages_can_execute(code)) {
    munmap(code + code_size, data_size);
    refusal = CODE_PAGES_REFUSED;
  }
  if (refusal != NULL) {
    munmap(code, code_size);
  } else {
    *memory = (CodeMemory){code, code_size, data_size};
  }
  return refusal;
}

void code_pages_flush(uint8_t *at, size_t size) { sys_icache_invalidate(at, size); }

bool code_memory_open(uint8_t *pages, size_t size) {
  if (!has_thread_switch()) return code_pages_make_writable(pages, size);
  pthread_jit_write_protect_np(0);
  return true;
}

void code_memory_close(uint8_t *pages, size_t size) {
  if (has_thread_switch()) {
    pthread_jit_write_protect_np(1);
  } else {
    code_pages_make_executable(pages, size);
  }
}
