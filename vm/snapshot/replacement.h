// Replacing a file so that a crash at any moment leaves the old one or the new one, whole: write a
// draft beside it, sync the draft, rename it over the file, sync the folder.
#ifndef VM_SNAPSHOT_REPLACEMENT_H
#define VM_SNAPSHOT_REPLACEMENT_H

#include <limits.h>
#include <sys/types.h>

#include "vm/snapshot/snapshot.h"

// The calls that change the disk, so that tests can watch them and make them fail.
typedef struct DiskCalls {
  int (*create)(const char *path, mode_t mode);
  int (*change_mode)(int descriptor, mode_t mode);
  ssize_t (*write)(int descriptor, const void *bytes, size_t count);
  int (*sync)(int descriptor);
  int (*rename)(const char *from, const char *to);
} DiskCalls;

extern const DiskCalls system_disk_calls;

typedef struct Replacement {
  const DiskCalls *calls;
  SnapshotError *error;
  int descriptor;
  char path[PATH_MAX];  // Past any symbolic links.
  char draft_path[PATH_MAX];
} Replacement;

// Once this has succeeded, end with commit or abandon.
bool replacement_begin(Replacement *replacement, const char *path, const DiskCalls *calls,
                       SnapshotError *error);
bool replacement_write(Replacement *replacement, const void *bytes, size_t count);
bool replacement_commit(Replacement *replacement);
void replacement_abandon(Replacement *replacement);

bool snapshot_save_through(const DiskCalls *calls, Heap *heap, const SnapshotSettings *settings,
                           const char *path, SnapshotError *error);

#endif
