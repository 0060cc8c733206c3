#include "platform/posix/code_pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

size_t code_pages_round_up(size_t size) {
  size_t mask = page_size() - 1;
  return (size + mask) & ~mask;
}

bool code_pages_can_execute(uint8_t *code) {
  // Some policies refuse only pages that have been written.
  if (mprotect(code, page_size(), PROT_READ | PROT_WRITE) != 0) return false;
  *(volatile uint8_t *)code = 0;
  return mprotect(code, page_size(), PROT_READ | PROT_EXEC) == 0;
}

bool code_pages_make_writable(uint8_t *pages, size_t size) {
  return mprotect(pages, size, PROT_READ | PROT_WRITE) == 0;
}

void code_pages_make_executable(uint8_t *pages, size_t size) {
  if (mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return;
  // Running code may share these pages, so there is nothing to go back to.
  perror("fresnel: the system no longer allows executable memory");
  abort();
}

void code_memory_write(uint8_t *at, const void *bytes, size_t size) {
  memcpy(at, bytes, size);
  code_pages_flush(at, size);
}

void code_memory_release(const CodeMemory *memory) {
  munmap(memory->code, memory->code_size + memory->data_size);
}
