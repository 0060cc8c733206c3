#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/file_sync.h"
#include "vm/snapshot/saving.h"

static int create_exclusively(const char *path, mode_t mode) {
  return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

const DiskCalls system_disk_calls = {create_exclusively, fchmod, pwrite,
                                     platform_file_sync, rename, ftruncate};

bool disk_write(const DiskCalls *calls, int descriptor, uint64_t offset, const void *bytes,
                size_t count) {
  for (size_t done = 0; done < count;) {
    ssize_t written = calls->write(descriptor, (const uint8_t *)bytes + done, count - done,
                                   (off_t)(offset + done));
    if (written == 0) errno = ENOSPC;
    if (written <= 0 && errno != EINTR) return false;
    if (written > 0) done += (size_t)written;
  }
  return true;
}

bool disk_sync(const DiskCalls *calls, int descriptor) {
  while (calls->sync(descriptor) != 0) {
    // Some file systems have nothing to sync, or cannot sync a folder.
    if (errno != EINTR) return errno == EINVAL || errno == ENOTSUP;
  }
  return true;
}

bool disk_sync_folder_of(const DiskCalls *calls, const char *path) {
  char folder[PATH_MAX + 1];
  snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path);
  int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A folder that may be written but not read cannot be synced by anyone.
  if (descriptor < 0) return errno == EACCES;
  bool is_synced = disk_sync(calls, descriptor);
  int cause = errno;
  close(descriptor);
  errno = cause;
  return is_synced;
}
