#include "vm/snapshot/saving.h"

#include <errno.h>

bool snapshot_save_through(const DiskCalls *calls, Heap *heap, const SnapshotSettings *settings,
                           const char *path, SnapshotError *error) {
  Writer *writer = writer_create(heap, settings, error);
  if (writer == NULL) return false;
  ReplacementResult result = replacement_save(writer, calls, path, 0666, error);
  bool is_saved = result == REPLACEMENT_IMPOSSIBLE ? overwrite_save(writer, calls, path, error)
                                                   : result == REPLACEMENT_DONE;
  writer_destroy(writer);
  return is_saved;
}

bool snapshot_save(Heap *heap, const SnapshotSettings *settings, const char *path,
                   SnapshotError *error) {
  return snapshot_save_through(&system_disk_calls, heap, settings, path, error);
}

bool snapshot_write(Heap *heap, const SnapshotSettings *settings, int descriptor,
                    SnapshotError *error) {
  Writer *writer = writer_create(heap, settings, error);
  if (writer == NULL) return false;
  bool is_written = writer_write_file(writer, &system_disk_calls, descriptor) ||
                    snapshot_fail(error, errno, "cannot write the image: %s", strerror(errno));
  writer_destroy(writer);
  return is_written;
}
