#include "platform/virtual_memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "platform/linux/control_group.h"

void platform_memory_discard(void *address, size_t size) {
  if (madvise(address, size, MADV_DONTNEED) != 0) memset(address, 0, size);  // locked pages
}

static void ensure_mapped(void *address, size_t size) {
  const int access = PROT_READ | PROT_WRITE;
  if (mprotect(address, size, access) != 0 &&
      mmap(address, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != address)
    abort();
}

void platform_memory_move(void *to, void *from, size_t size) {
  enum { DONT_UNMAP = 4 };  // Linux 5.7; older kernels refuse, as most do for several mappings
  if (mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED | DONT_UNMAP, to) == to) {
    ensure_mapped(from, size);  // qemu passes the flag on, and takes the range for unmapped
    return;
  }
  ensure_mapped(to, size);  // a late refusal has unmapped it
  memcpy(to, from, size);
}

void platform_memory_prefer_large_pages(void *address, size_t size) {
  madvise(address, size, MADV_HUGEPAGE);
}

void platform_memory_prefault(void *address, size_t size) {
  enum { POPULATE_WRITE = 23 };  // Linux 5.14; older kernels refuse, which does no harm
  madvise(address, size, POPULATE_WRITE);
}

// From Linux 6.4, a fault locks only its own mapping. The page that is freed here is the next that
// this CPU hands out, and by then a hypervisor has supplied it.
void platform_memory_prepare_large_page(size_t size) {
  uint8_t *reserved = platform_memory_reserve(NULL, 2 * size);
  if (reserved == NULL) return;
  uint8_t *page = reserved + -(uintptr_t)reserved % size;
  if (platform_memory_commit(page, size) && madvise(page, size, MADV_HUGEPAGE) == 0)
    *(volatile uint8_t *)page = 1;
  platform_memory_release(reserved, 2 * size);
}

// glibc reserves 64 MB for each thread's arena. musl has no arenas.
void platform_spare_address_space(void) {
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1);
#endif
}

size_t platform_group_memory_left(void) { return control_group_memory(OWN_GROUP_FILES).left; }

size_t platform_memory_limit(void) {
  size_t group = control_group_memory(OWN_GROUP_FILES).limit;
  size_t physical = platform_physical_memory();
  return group < physical ? group : physical;
}

static size_t bytes_after(const char *text, const char *label, size_t if_absent) {
  const char *found = strstr(text, label);
  return found ? strtoull(found + strlen(label), NULL, 10) << 10 : if_absent;
}

size_t platform_memory_available(void) {
  FILE *file = fopen("/proc/meminfo", "re");
  if (!file) return PLATFORM_NO_LIMIT;
  char text[1024];
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  size_t memory = bytes_after(text, "MemAvailable:", PLATFORM_NO_LIMIT);
  return memory == PLATFORM_NO_LIMIT ? memory : memory + bytes_after(text, "SwapFree:", 0);
}

typedef enum { MAPPED, RESIDENT, DATA = 5 } Usage;  // Fields of statm.

static size_t bytes_used(Usage usage) {
  FILE *file = fopen("/proc/self/statm", "re");
  if (!file) return 0;
  char text[128];
  char *next = fgets(text, sizeof text, file);
  fclose(file);
  size_t pages = 0;
  for (Usage field = MAPPED; next && field <= usage; field++) pages = strtoull(next, &next, 10);
  return pages * platform_page_size();
}

static size_t left_under(int resource, Usage usage) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return PLATFORM_NO_LIMIT;
  }
  size_t used = bytes_used(usage);
  return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

size_t platform_address_space_left(void) { return left_under(RLIMIT_AS, MAPPED); }

size_t platform_data_space_left(void) { return left_under(RLIMIT_DATA, DATA); }

size_t platform_resident_memory(void) { return bytes_used(RESIDENT); }

// perf hears of a range when it becomes executable, and not when that ends.
void platform_memory_show_to_perf(void *address, size_t size) {
  if (mprotect(address, size, PROT_READ | PROT_EXEC) != 0 ||
      mprotect(address, size, PROT_READ | PROT_WRITE) == 0)
    return;
  perror("fresnel: the system will not make data writable again");
  abort();
}
