#include "platform/virtual_memory.h"

#include <mach/mach_init.h>
#include <mach/task.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

// No madvise promises zeros here; a new mapping does.
void platform_memory_discard(void *address, size_t size) {
  int flags = MAP_PRIVATE | MAP_ANON | MAP_FIXED;
  if (mmap(address, size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
    memset(address, 0, size);
  }
}

void platform_memory_move(void *to, void *from, size_t size) { memcpy(to, from, size); }

// macOS has no such hint: madvise cannot change the page size of a mapping.
void platform_memory_prefer_large_pages(void *address, size_t size) {
  (void)address;
  (void)size;
}

void platform_memory_prepare_large_page(size_t size) { (void)size; }

void platform_memory_prefault(void *address, size_t size) { madvise(address, size, MADV_WILLNEED); }

// Its allocator has no such setting.
void platform_spare_address_space(void) {}

size_t platform_memory_limit(void) { return platform_physical_memory(); }

// macOS compresses pages and adds swap files as it needs them, so its free memory is no bound.
size_t platform_memory_available(void) { return PLATFORM_NO_LIMIT; }

size_t platform_group_memory_left(void) { return PLATFORM_NO_LIMIT; }

// Here that limit does not apply to mappings.
size_t platform_data_space_left(void) { return PLATFORM_NO_LIMIT; }

static mach_task_basic_info_data_t task_usage(void) {
  mach_task_basic_info_data_t usage = {0};
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&usage, &count);
  return usage;
}

size_t platform_address_space_left(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return PLATFORM_NO_LIMIT;
  }
  size_t used = task_usage().virtual_size;
  return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

size_t platform_resident_memory(void) { return task_usage().resident_size; }

void platform_memory_show_to_perf(void *address, size_t size) {
  (void)address;
  (void)size;
}
