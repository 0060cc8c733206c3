#include "vm/cogit/zone/code_zone.h"

#include <stdlib.h>

#include "platform/code_memory.h"
#include "platform/virtual_memory.h"
#include "vm/cogit/zone/extents.h"

struct CodeZone {
  CodeMemory memory;
  Extents code, data;
  bool is_in_batch;
  size_t open_start, open_end;  // The offsets of the pages that are writable now.
  size_t supplied_end;          // The system has been asked for the pages below this.
};

// A batch opens so much more than it needs at once, and fresh pages are asked for so many at a
// time.
enum { LEAD_BYTES = 32 << 10 };

enum { CODE_GRANULE = CODE_ZONE_CODE_ALIGNMENT, DATA_GRANULE = CODE_ZONE_DATA_ALIGNMENT };

CodeZone *code_zone_create(size_t code_capacity, size_t data_capacity, const char **refusal) {
  *refusal = lir_machine_refusal();
  if (*refusal != NULL) return NULL;
  if (code_capacity > CODE_ZONE_MAX_CODE) code_capacity = CODE_ZONE_MAX_CODE;
  if (data_capacity > CODE_ZONE_MAX_DATA) data_capacity = CODE_ZONE_MAX_DATA;
  CodeZone *zone = calloc(1, sizeof *zone);
  if (zone == NULL || !extents_init(&zone->code, (uint32_t)(code_capacity / CODE_GRANULE)) ||
      !extents_init(&zone->data, (uint32_t)(data_capacity / DATA_GRANULE))) {
    *refusal = "there is no memory for the code zone";
  } else {
    *refusal = code_memory_reserve(&zone->memory, code_capacity, data_capacity);
  }
  if (*refusal == NULL) return zone;
  code_zone_destroy(zone);
  return NULL;
}

void code_zone_destroy(CodeZone *zone) {
  if (zone == NULL) return;
  if (zone->memory.code != NULL) code_memory_release(&zone->memory);
  extents_release(&zone->code);
  extents_release(&zone->data);
  free(zone);
}

Lir *code_zone_new_lir(const CodeZone *zone) {
  const CodeMemory *memory = &zone->memory;
  return lir_create((uintptr_t)memory->code, memory->code_size,
                    memory->code_size + memory->data_size);
}

static Extent *code_extent(const CodeZone *zone, const void *address) {
  return extents_find(&zone->code,
                      ((uintptr_t)address - (uintptr_t)zone->memory.code) / CODE_GRANULE);
}

static void close_pages(CodeZone *zone) {
  if (zone->open_end == 0) return;
  code_memory_close(zone->memory.code + zone->open_start, zone->open_end - zone->open_start);
  zone->open_end = 0;
}

static bool open_pages(CodeZone *zone, size_t start, size_t end) {
  if (start >= zone->open_start && end <= zone->open_end) return true;
  close_pages(zone);
  start -= start % platform_page_size();
  if (end > zone->supplied_end) {
    end += LEAD_BYTES;
  } else if (zone->is_in_batch) {
    end = end + LEAD_BYTES < zone->supplied_end ? end + LEAD_BYTES : zone->supplied_end;
  }
  end = end < zone->memory.code_size ? platform_round_up_to_pages(end) : zone->memory.code_size;
  if (!code_memory_open(zone->memory.code + start, end - start)) return false;
  zone->open_start = start;
  zone->open_end = end;
  if (end > zone->supplied_end) {
    platform_memory_prefault(zone->memory.code + zone->supplied_end, end - zone->supplied_end);
    zone->supplied_end = end;
  }
  return true;
}

void code_zone_begin_batch(CodeZone *zone) { zone->is_in_batch = true; }

void code_zone_end_batch(CodeZone *zone) {
  zone->is_in_batch = false;
  close_pages(zone);
}

uint8_t *code_zone_install(CodeZone *zone, Lir *lir, void *owner) {
  size_t size = lir_assemble(lir);
  if (size == 0 || size >= CODE_ZONE_MAX_CODE) return NULL;
  // At least one byte is left over, so that the address past the end has this owner.
  const uint32_t length = (uint32_t)(size / CODE_GRANULE + 1);
  Extent *extent = zone->is_in_batch ? extents_allocate_in_run(&zone->code, length)
                                     : extents_allocate(&zone->code, length);
  if (extent == NULL) return NULL;
  extent->owner = owner;
  extent->size = (uint32_t)size;
  const size_t start = (size_t)extent->start * CODE_GRANULE;
  if (!open_pages(zone, start, start + size)) {
    extents_free(&zone->code, extent);
    return NULL;
  }
  uint8_t *code = zone->memory.code + start;
  code_memory_write(code, lir_link(lir, (uintptr_t)code), size);
  if (!zone->is_in_batch) close_pages(zone);
  return code;
}

void code_zone_free(CodeZone *zone, const uint8_t *code) {
  if (code != NULL) extents_free(&zone->code, code_extent(zone, code));
}

void *code_zone_owner(const CodeZone *zone, const void *address) {
  const Extent *extent = code_extent(zone, address);
  return extent != NULL ? extent->owner : NULL;
}

bool code_zone_contains(const CodeZone *zone, const void *address) {
  return (uintptr_t)address - (uintptr_t)zone->memory.code < zone->memory.code_size;
}

size_t code_zone_code_size(const CodeZone *zone, const uint8_t *code) {
  return code_extent(zone, code)->size;
}

static uint8_t *data_start(const CodeZone *zone) {
  return zone->memory.code + zone->memory.code_size;
}

void *code_zone_allocate_data(CodeZone *zone, size_t size) {
  if (size > CODE_ZONE_MAX_DATA) return NULL;
  uint32_t length = size == 0 ? 1 : (uint32_t)((size + DATA_GRANULE - 1) / DATA_GRANULE);
  const Extent *extent = extents_allocate(&zone->data, length);
  if (extent == NULL) return NULL;
  return memset(data_start(zone) + (size_t)extent->start * DATA_GRANULE, 0, size);
}

void code_zone_free_data(CodeZone *zone, void *data) {
  if (data == NULL) return;
  uint64_t granule = (uint64_t)((uint8_t *)data - data_start(zone)) / DATA_GRANULE;
  extents_free(&zone->data, extents_find(&zone->data, granule));
}

void code_zone_show_data_to_perf(CodeZone *zone) {
  platform_memory_show_to_perf(data_start(zone), zone->memory.data_size);
}

CodeZoneUsage code_zone_usage(const CodeZone *zone) {
  return (CodeZoneUsage){
      .code_used = (size_t)zone->code.used * CODE_GRANULE,
      .code_capacity = (size_t)zone->code.capacity * CODE_GRANULE,
      .data_used = (size_t)zone->data.used * DATA_GRANULE,
      .data_capacity = (size_t)zone->data.capacity * DATA_GRANULE,
  };
}
