// Reading, checking and writing Spur 64-bit image files.
#ifndef VM_SNAPSHOT_SNAPSHOT_H
#define VM_SNAPSHOT_SNAPSHOT_H

#include <limits.h>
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

// For a file that has one.
typedef enum ChecksumUse { CHECKSUM_VERIFY, CHECKSUM_IGNORE } ChecksumUse;

// These make the heap, in place of heap_create. On failure there is none to destroy.
bool snapshot_load_file(Heap *heap, const HeapOptions *options, const char *path,
                        ChecksumUse checksum_use, SnapshotSettings *settings, SnapshotError *error);
bool snapshot_load_memory(Heap *heap, const HeapOptions *options, const void *bytes, size_t size,
                          SnapshotSettings *settings, SnapshotError *error);

// Runs a full collection, then writes the file durably. At every instant that holds a whole image,
// the old or the new. No reachable context may be tied to a frame.
bool snapshot_save(Heap *heap, const SnapshotSettings *settings, const char *path,
                   SnapshotError *error);

// The same into an open, empty file, with no such promise.
bool snapshot_write(Heap *heap, const SnapshotSettings *settings, int descriptor,
                    SnapshotError *error);

// What a run keeps of its failed saves. All zero before the first.
typedef struct Rescue {
  bool is_needed;             // The last save failed.
  char path[PATH_MAX];        // Of the one rescue copy; empty if there is none.
  char image_path[PATH_MAX];  // Where the save that it stands in for was to go.
} Rescue;

// After a failed save to `image_path`: writes the heap to a private file elsewhere, in place of any
// earlier copy, and says where on `log`.
void snapshot_rescue(Rescue *rescue, Heap *heap, const SnapshotSettings *settings,
                     const char *image_path, FILE *log);
// After a save that succeeded: removes a copy that this would have replaced.
void snapshot_end_rescue(Rescue *rescue, const char *image_path, FILE *log);

// Loading reads few slots. This checks them all, for a user that will follow every reference.
bool snapshot_verify(Heap *heap, SnapshotError *error);

// Verifies every object of the file and prints a summary on `out`.
bool snapshot_check_file(const char *path, ChecksumUse checksum_use, FILE *out,
                         SnapshotError *error);
bool snapshot_check_memory(const void *bytes, size_t size, FILE *out, SnapshotError *error);

#endif
