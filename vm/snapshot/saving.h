// What the files that save an image share. There are two ways to keep a whole image in the file at
// every instant: replacement.c, and overwrite.c for a file that cannot be replaced.
#ifndef VM_SNAPSHOT_SAVING_H
#define VM_SNAPSHOT_SAVING_H

#include <sys/types.h>

#include "vm/snapshot/format.h"

// The calls that change the disk, so that tests can watch them and make them fail.
typedef struct DiskCalls {
  int (*create)(const char *path, mode_t mode);
  int (*change_mode)(int descriptor, mode_t mode);
  ssize_t (*write)(int descriptor, const void *bytes, size_t count, off_t offset);
  int (*sync)(int descriptor);
  int (*rename)(const char *from, const char *to);
  int (*truncate)(int descriptor, off_t size);
} DiskCalls;

extern const DiskCalls system_disk_calls;

// ---- disk.c. These set errno when they fail.

bool disk_write(const DiskCalls *calls, int descriptor, uint64_t offset, const void *bytes,
                size_t count);
bool disk_sync(const DiskCalls *calls, int descriptor);
bool disk_sync_folder_of(const DiskCalls *calls, const char *path);

// The final slash included.
static inline size_t path_folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash == NULL ? 0 : (size_t)(slash + 1 - path);
}

// ---- writer.c

typedef struct Writer Writer;

// Runs a full collection. The heap must then stay as it is until the writer's end.
Writer *writer_create(Heap *heap, const SnapshotSettings *settings, SnapshotError *error);
void writer_destroy(Writer *writer);
uint64_t writer_heap_bytes(const Writer *writer);
// Writes the heap at an offset and makes the header that leads there, or sets errno.
bool writer_write_heap(Writer *writer, const DiskCalls *calls, int descriptor, uint64_t offset,
                       FileHeader *header);

// The whole file, or sets errno.
bool writer_write_file(Writer *writer, const DiskCalls *calls, int descriptor);

// ---- replacement.c and overwrite.c

typedef enum ReplacementResult {
  REPLACEMENT_DONE,
  REPLACEMENT_FAILED,
  REPLACEMENT_IMPOSSIBLE,  // The file may be written, but a new one cannot take its place.
} ReplacementResult;

// `mode` is for a file that does not exist yet.
ReplacementResult replacement_save(Writer *writer, const DiskCalls *calls, const char *path,
                                   mode_t mode, SnapshotError *error);
bool overwrite_save(Writer *writer, const DiskCalls *calls, const char *path, SnapshotError *error);

// ---- saving.c

bool snapshot_save_through(const DiskCalls *calls, Heap *heap, const SnapshotSettings *settings,
                           const char *path, SnapshotError *error);

#endif
