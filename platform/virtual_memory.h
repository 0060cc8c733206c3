// Address space and the memory behind it. Addresses and sizes are multiples of the page size.
#ifndef PLATFORM_VIRTUAL_MEMORY_H
#define PLATFORM_VIRTUAL_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLATFORM_NO_LIMIT SIZE_MAX

// 4, 16 or 64 KB.
size_t platform_page_size(void);

static inline size_t platform_round_up_to_pages(size_t size) {
  size_t mask = platform_page_size() - 1;
  return (size + mask) & ~mask;
}

// Reserves inaccessible address space, at `hint` if that is free and elsewhere if not (or if it is
// NULL). Answers NULL when there is none.
void *platform_memory_reserve(void *hint, size_t size);

// Makes reserved pages readable and writable. New pages read as zero, and cost nothing until used.
bool platform_memory_commit(void *address, size_t size);

// Gives pages back to the system and makes them inaccessible; they stay reserved.
void platform_memory_decommit(void *address, size_t size);

// Gives pages back to the system but leaves them accessible; they read as zero.
void platform_memory_discard(void *address, size_t size);

// Gives one committed range the contents of another, which is left with any. Where the system can,
// it hands the pages over, so that nothing is copied and no fresh page is needed.
void platform_memory_move(void *to, void *from, size_t size);

// Ends the reservation of any range.
void platform_memory_release(void *address, size_t size);

// Hints for committed ranges: use large pages; supply the pages now, as all will be written soon.
void platform_memory_prefer_large_pages(void *address, size_t size);
void platform_memory_prefault(void *address, size_t size);
// For just before this thread prefaults a large page of this size. Prefaulting keeps all other
// threads from changing a mapping, as installing code does, and this takes the slow part out of it.
void platform_memory_prepare_large_page(size_t size);

// Has a running `perf record` take a committed range for code, whose addresses it looks up in the
// process's map. For an instant the range is read-only, so no other thread may write it.
void platform_memory_show_to_perf(void *address, size_t size);

// The memory past which the system would kill this process: the least of the physical memory and
// the limits of its control groups.
size_t platform_memory_limit(void);

// How much more all processes together may use before the system must kill one, or
// PLATFORM_NO_LIMIT if that is unknown.
size_t platform_memory_available(void);

// How much more its control groups allow this process, after what all their processes hold and
// cannot give back; or PLATFORM_NO_LIMIT.
size_t platform_group_memory_left(void);

// What may still be committed under `ulimit -d`, whether or not it is used; or PLATFORM_NO_LIMIT.
size_t platform_data_space_left(void);

// What may still be reserved under `ulimit -v`, or PLATFORM_NO_LIMIT.
size_t platform_address_space_left(void);

// Has the C library reserve no more than it must, at some cost to threads that allocate at once.
void platform_spare_address_space(void);

size_t platform_physical_memory(void);
size_t platform_resident_memory(void);

#endif
