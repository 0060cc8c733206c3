// Hands out runs of granules from a range whose memory it never touches, since code is not
// writable. Freed neighbours merge, and are reused before the range grows.
#ifndef VM_COGIT_ZONE_EXTENTS_H
#define VM_COGIT_ZONE_EXTENTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t start, length;   // in granules
  uint32_t previous, next;  // among the free extents of its bin, or the spare records
  void *owner;
  uint32_t size;  // for the user: the bytes asked for
  bool used;
} Extent;

// Bin i holds the free extents of length i; the last holds all longer ones.
enum { EXTENT_BINS = 64 };

typedef struct {
  // The record of each granule below `top`: exact throughout a used extent and at both ends of a
  // free one, stale elsewhere. Record 0 stands for none.
  uint32_t *record_of;
  Extent *records;
  uint32_t record_count, record_capacity, spare_records;
  uint32_t bins[EXTENT_BINS];
  uint64_t occupied_bins;
  uint32_t top, capacity, used;  // in granules
} Extents;

bool extents_init(Extents *extents, uint32_t capacity);
void extents_release(Extents *extents);

// Pointers to extents last until the next allocation. NULL if there is no room.
Extent *extents_allocate(Extents *extents, uint32_t length);
// The same for one of several that should lie together. While holes are few, it passes them over.
Extent *extents_allocate_in_run(Extents *extents, uint32_t length);
void extents_free(Extents *extents, Extent *extent);

// The used extent that holds the granule, or NULL.
Extent *extents_find(const Extents *extents, uint64_t granule);

#endif
