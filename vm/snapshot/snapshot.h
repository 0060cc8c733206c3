// Reading, checking and writing Spur 64-bit image files.
#ifndef VM_SNAPSHOT_SNAPSHOT_H
#define VM_SNAPSHOT_SNAPSHOT_H

#include <stdio.h>

#include "vm/memory/collector/collector.h"

enum {
  SNAPSHOT_FORMAT = 68021,
  SNAPSHOT_FLAG_LITTLE_ENDIAN_FLOATS = 2,
  SNAPSHOT_FLAG_MARK_INTERPRETED_METHODS = 8,
  SNAPSHOT_FLAG_PREEMPTION_DOES_NOT_YIELD = 16,
};

// The header fields that the image reads and writes as VM parameters. The VM
// keeps them from loading to saving.
typedef struct SnapshotSettings {
  uint64_t flags;
  uint32_t extra_vm_memory;      // Parameter 23
  uint32_t eden_bytes;           // Parameter 45
  uint16_t stack_pages;          // Parameter 43
  uint16_t code_zone_kilobytes;  // Parameter 47
  uint16_t external_semaphores;  // Parameter 49
  uint16_t pharo_version;        // Parameter 79
} SnapshotSettings;

// One line with the cause and the remedy; it has no newline and does not name the file.
typedef struct SnapshotError {
  char message[320];
  int os_error;  // errno, or 0
} SnapshotError;

// These make the heap, in place of heap_create. On failure there is none to destroy.
bool snapshot_load_file(Heap *heap, const HeapOptions *options, const char *path,
                        SnapshotSettings *settings, SnapshotError *error);
bool snapshot_load_memory(Heap *heap, const HeapOptions *options, const void *bytes, size_t size,
                          SnapshotSettings *settings, SnapshotError *error);

// Runs a full collection, then replaces the file atomically and durably. No
// reachable context may be tied to a frame. On failure the old file is whole.
bool snapshot_save(Heap *heap, const SnapshotSettings *settings, const char *path,
                   SnapshotError *error);

// Verifies every object of the file and prints a summary on `out`.
bool snapshot_check_file(const char *path, FILE *out, SnapshotError *error);
bool snapshot_check_memory(const void *bytes, size_t size, FILE *out, SnapshotError *error);

#endif
