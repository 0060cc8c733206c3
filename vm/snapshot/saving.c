#include "vm/snapshot/saving.h"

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
