#include "vm/snapshot/saving.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// Pharo's methods hold positions in this file, so what it has written there must reach the disk
// before an image that refers to it.
static bool sync_changes(const DiskCalls *calls, const char *image_path, SnapshotError *error) {
  const char *extension = strrchr(image_path + path_folder_length(image_path), '.');
  const size_t stem = extension != NULL ? (size_t)(extension - image_path) : strlen(image_path);
  char path[PATH_MAX + sizeof ".changes"];
  snprintf(path, sizeof path, "%.*s.changes", (int)stem, image_path);
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return true;
  const bool is_synced =
      disk_sync(calls, descriptor) || errno == EROFS ||
      snapshot_fail(error, errno, "cannot sync the .changes file: %s; the saved image is unchanged",
                    strerror(errno));
  close(descriptor);
  return is_synced;
}

bool snapshot_save_through(const DiskCalls *calls, Heap *heap, const SnapshotSettings *settings,
                           const char *path, SnapshotError *error) {
  if (!sync_changes(calls, path, error)) return false;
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
