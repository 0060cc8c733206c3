#include "vm/cogit/zone/extents.h"

#include <assert.h>
#include <stdlib.h>

enum { LAST_BIN = EXTENT_BINS - 1, MOST_HOLES_FRACTION = 4 };

bool extents_init(Extents *extents, uint32_t capacity) {
  // The table is as sparse as the range: untouched pages of it cost nothing.
  *extents = (Extents){.record_of = calloc((size_t)capacity + 1, sizeof(uint32_t)),
                       .record_count = 1,
                       .capacity = capacity};
  return extents->record_of != NULL;
}

void extents_release(Extents *extents) {
  free(extents->record_of);
  free(extents->records);
}

static uint32_t new_record(Extents *extents) {
  uint32_t record = extents->spare_records;
  if (record != 0) {
    extents->spare_records = extents->records[record].next;
    return record;
  }
  if (extents->record_count >= extents->record_capacity) {
    uint32_t capacity = 2 * extents->record_capacity + 256;
    Extent *records = realloc(extents->records, capacity * sizeof *records);
    if (records == NULL) return 0;
    extents->records = records;
    extents->record_capacity = capacity;
  }
  return extents->record_count++;
}

static void retire_record(Extents *extents, uint32_t record) {
  extents->records[record] = (Extent){.next = extents->spare_records};
  extents->spare_records = record;
}

static unsigned bin_of(uint32_t length) { return length < LAST_BIN ? length : LAST_BIN; }

static void link_free(Extents *extents, uint32_t record, uint32_t start, uint32_t length) {
  unsigned bin = bin_of(length);
  uint32_t first = extents->bins[bin];
  extents->records[record] = (Extent){.start = start, .length = length, .next = first};
  if (first != 0) extents->records[first].previous = record;
  extents->bins[bin] = record;
  extents->occupied_bins |= UINT64_C(1) << bin;
  extents->record_of[start] = extents->record_of[start + length - 1] = record;
}

static void unlink_free(Extents *extents, uint32_t record) {
  const Extent *extent = &extents->records[record];
  unsigned bin = bin_of(extent->length);
  if (extent->next != 0) extents->records[extent->next].previous = extent->previous;
  if (extent->previous != 0) {
    extents->records[extent->previous].next = extent->next;
  } else {
    extents->bins[bin] = extent->next;
    if (extent->next == 0) extents->occupied_bins &= ~(UINT64_C(1) << bin);
  }
}

static uint32_t find_free(const Extents *extents, uint32_t length) {
  uint64_t bins = extents->occupied_bins & (UINT64_MAX << bin_of(length));
  if (bins == 0) return 0;
  uint32_t record = extents->bins[__builtin_ctzll(bins)];
  while (record != 0 && extents->records[record].length < length)
    record = extents->records[record].next;
  return record;
}

// From the top if `hole` is 0.
static Extent *allocate_in(Extents *extents, uint32_t hole, uint32_t length) {
  assert(length > 0);
  if (hole == 0 && length > extents->capacity - extents->top) return NULL;
  uint32_t record = new_record(extents);
  if (record == 0) return NULL;
  uint32_t start = extents->top;
  if (hole == 0) {
    extents->top += length;
  } else {
    start = extents->records[hole].start;
    uint32_t rest = extents->records[hole].length - length;
    unlink_free(extents, hole);
    if (rest == 0) {
      retire_record(extents, hole);
    } else {
      link_free(extents, hole, start + length, rest);
    }
  }
  for (uint32_t i = 0; i < length; i++) extents->record_of[start + i] = record;
  extents->used += length;
  extents->records[record] = (Extent){.start = start, .length = length, .used = true};
  return &extents->records[record];
}

Extent *extents_allocate(Extents *extents, uint32_t length) {
  return allocate_in(extents, find_free(extents, length), length);
}

Extent *extents_allocate_in_run(Extents *extents, uint32_t length) {
  const bool has_few_holes = extents->top - extents->used < extents->used / MOST_HOLES_FRACTION;
  Extent *extent = has_few_holes ? allocate_in(extents, 0, length) : NULL;
  return extent != NULL ? extent : extents_allocate(extents, length);
}

// Takes the extent that begins or ends at `granule` if it is free, and answers its length.
static uint32_t absorb(Extents *extents, uint32_t granule) {
  uint32_t record = extents->record_of[granule];
  if (extents->records[record].used) return 0;
  uint32_t length = extents->records[record].length;
  unlink_free(extents, record);
  retire_record(extents, record);
  return length;
}

void extents_free(Extents *extents, Extent *extent) {
  assert(extent->used);
  uint32_t record = (uint32_t)(extent - extents->records);
  uint32_t start = extent->start;
  uint32_t end = start + extent->length;
  extents->used -= extent->length;
  if (start > 0) start -= absorb(extents, start - 1);
  if (end == extents->top) {
    extents->top = start;
    retire_record(extents, record);
  } else {
    end += absorb(extents, end);
    link_free(extents, record, start, end - start);
  }
}

Extent *extents_find(const Extents *extents, uint64_t granule) {
  if (granule >= extents->top) return NULL;
  Extent *extent = &extents->records[extents->record_of[granule]];
  return extent->used && granule - extent->start < extent->length ? extent : NULL;
}
