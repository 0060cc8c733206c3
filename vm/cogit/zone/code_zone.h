// The memory that generated code lives in: one reservation, so that all code is within
// direct-branch range, followed by a writable data area within pc-relative reach. Pages are touched
// only as they are used. Nothing in the zone moves. Only the VM's thread may use it.
#ifndef VM_COGIT_ZONE_CODE_ZONE_H
#define VM_COGIT_ZONE_CODE_ZONE_H

#include "vm/cogit/lir/lir.h"

typedef struct CodeZone CodeZone;

enum {
  CODE_ZONE_MAX_CODE = 128 << 20,  // the reach of an ARM64 branch
  CODE_ZONE_MAX_DATA = 512 << 20,
  CODE_ZONE_CODE_ALIGNMENT = 64,
  CODE_ZONE_DATA_ALIGNMENT = 32,
};

// The capacities are caps in bytes, clamped to the maxima. Answers NULL and a reason if there is no
// back end, no address space, or the system refuses executable memory.
CodeZone *code_zone_create(size_t code_capacity, size_t data_capacity, const char **refusal);
void code_zone_destroy(CodeZone *zone);

// An instruction buffer for code that will live in this zone; free it with lir_destroy.
Lir *code_zone_new_lir(const CodeZone *zone);

// Assembles, allocates, links, writes and flushes. Answers the code's first byte, or NULL if the
// zone is full or memory ran out; then free some code and call it again with the same `lir`.
uint8_t *code_zone_install(CodeZone *zone, Lir *lir, void *owner);
// Installations between these two share their changes of protection. No code of the zone may run
// meanwhile.
void code_zone_begin_batch(CodeZone *zone);
void code_zone_end_batch(CodeZone *zone);
// Takes what code_zone_install answered. The bytes stay as they are until the next installation, so
// code may be freed by C that it called, if nothing is installed before it has been left.
void code_zone_free(CodeZone *zone, const uint8_t *code);

// The owner of the code that holds `address`, in constant time; NULL for any other address.
// The address just past the last instruction still counts, since it may be a return address.
void *code_zone_owner(const CodeZone *zone, const void *address);
bool code_zone_contains(const CodeZone *zone, const void *address);
// The size of the installed code that starts at `code`.
size_t code_zone_code_size(const CodeZone *zone, const uint8_t *code);

// Zeroed, always writable memory for pools, caches and counters. NULL if the area is full.
void *code_zone_allocate_data(CodeZone *zone, size_t size);
void code_zone_free_data(CodeZone *zone, void *data);

// As platform_memory_show_to_perf, for the data area.
void code_zone_show_data_to_perf(CodeZone *zone);

typedef struct {
  size_t code_used, code_capacity;
  size_t data_used, data_capacity;
} CodeZoneUsage;

CodeZoneUsage code_zone_usage(const CodeZone *zone);

#endif
