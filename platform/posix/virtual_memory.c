#include "platform/virtual_memory.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ANONYMOUS = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE };

size_t platform_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

size_t platform_physical_memory(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * platform_page_size();
}

void *platform_memory_reserve(void *hint, size_t size) {
  void *address = mmap(hint, size, PROT_NONE, ANONYMOUS, -1, 0);
  return address == MAP_FAILED ? NULL : address;
}

bool platform_memory_commit(void *address, size_t size) {
  return mprotect(address, size, PROT_READ | PROT_WRITE) == 0;
}

void platform_memory_decommit(void *address, size_t size) {
  platform_memory_discard(address, size);
  mprotect(address, size, PROT_NONE);
}

void platform_memory_release(void *address, size_t size) { munmap(address, size); }
