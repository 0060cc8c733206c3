#include "vm/snapshot/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/file_sync.h"
#include "vm/snapshot/format.h"

enum { MOST_LINKS = 40, MOST_DRAFTS = 100 };

static int create_exclusively(const char *path, mode_t mode) {
  return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

const DiskCalls system_disk_calls = {create_exclusively, fchmod, write, platform_file_sync, rename};

static bool fail(Replacement *replacement, const char *step) {
  return snapshot_fail(replacement->error, errno, "cannot %s: %s; the saved image is unchanged",
                       step, strerror(errno));
}

static bool fail_with(Replacement *replacement, int os_error, const char *step) {
  errno = os_error;
  return fail(replacement, step);
}

// The final slash included.
static size_t folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash == NULL ? 0 : (size_t)(slash + 1 - path);
}

// Not realpath, which fails on a link to a file that does not exist yet.
static bool follow_links(Replacement *replacement, const char *path) {
  const char *step = "find the image's file";
  char *resolved = replacement->path;
  if (snprintf(resolved, PATH_MAX, "%s", path) >= PATH_MAX)
    return fail_with(replacement, ENAMETOOLONG, step);
  for (int links = 0; links < MOST_LINKS; links++) {
    char target[PATH_MAX];
    ssize_t length = readlink(resolved, target, sizeof target);
    if (length <= 0) return true;
    size_t kept = target[0] == '/' ? 0 : folder_length(resolved);
    if (kept + (size_t)length >= PATH_MAX) return fail_with(replacement, ENAMETOOLONG, step);
    memcpy(resolved + kept, target, (size_t)length);
    resolved[kept + (size_t)length] = '\0';
  }
  return fail_with(replacement, ELOOP, step);
}

// A writer holds a lock on its draft. False if another has it, or the name has moved on.
static bool claim(int descriptor, const char *path, bool needs_lock) {
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && (needs_lock || errno == EWOULDBLOCK))
    return false;
  struct stat held;
  struct stat named;
  return fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
         held.st_ino == named.st_ino;
}

// One that a killed process left behind.
static void remove_stale_draft(const char *path) {
  int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  if (claim(descriptor, path, true)) unlink(path);
  close(descriptor);
}

static bool create_draft(Replacement *replacement, mode_t mode) {
  const char *step = "create a file in the image's folder";
  const char *path = replacement->path;
  int folder = (int)folder_length(path);
  int name = (int)size_min(strlen(path + folder), 200);
  while (name > 0 && (path[folder + name] & 0xC0) == 0x80) name--;  // Keeps UTF-8 whole.
  for (int number = 0; number < MOST_DRAFTS; number++) {
    if (snprintf(replacement->draft_path, PATH_MAX, "%.*s.%.*s.saving-%d", folder, path, name,
                 path + folder, number) >= PATH_MAX) {
      return fail_with(replacement, ENAMETOOLONG, step);
    }
    remove_stale_draft(replacement->draft_path);
    replacement->descriptor = replacement->calls->create(replacement->draft_path, mode);
    if (replacement->descriptor < 0) {
      if (errno != EEXIST && errno != EINTR) return fail(replacement, step);
    } else if (claim(replacement->descriptor, replacement->draft_path, false)) {
      return true;
    } else {
      close(replacement->descriptor);
    }
  }
  return fail_with(replacement, EEXIST, step);
}

static bool copy_permissions(Replacement *replacement, const struct stat *old) {
  int descriptor = replacement->descriptor;
  mode_t mode = old->st_mode & 07777;
  // Only the superuser can give a file away. Rights meant for one group must not pass to another.
  if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
      fchown(descriptor, (uid_t)-1, old->st_gid) != 0) {
    mode = (mode & ~(mode_t)S_IRWXG) | ((mode & S_IRWXO) << 3);
  }
  // Some file systems have no permissions to set.
  return replacement->calls->change_mode(descriptor, mode) == 0 || errno == EPERM ||
         errno == ENOTSUP || fail(replacement, "give the new image the old one's permissions");
}

bool replacement_begin(Replacement *replacement, const char *path, const DiskCalls *calls,
                       SnapshotError *error) {
  replacement->calls = calls;
  replacement->error = error;
  if (!follow_links(replacement, path)) return false;
  struct stat old;
  if (stat(replacement->path, &old) != 0) {
    return errno == ENOENT ? create_draft(replacement, 0666)
                           : fail(replacement, "find the image's file");
  }
  if (!S_ISREG(old.st_mode)) {
    return fail_with(replacement, S_ISDIR(old.st_mode) ? EISDIR : EINVAL,
                     "save over something that is not a file");
  }
  // A rename would succeed, but a read-only image is meant to stay as it is.
  if (access(replacement->path, W_OK) != 0) return fail(replacement, "write to the image");
  if (!create_draft(replacement, 0600)) return false;
  if (copy_permissions(replacement, &old)) return true;
  replacement_abandon(replacement);
  return false;
}

bool replacement_write(Replacement *replacement, const void *bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    ssize_t written = replacement->calls->write(replacement->descriptor,
                                                (const uint8_t *)bytes + done, count - done);
    if (written == 0) errno = ENOSPC;
    if (written <= 0 && errno != EINTR) return fail(replacement, "write the new image");
    if (written > 0) done += (size_t)written;
  }
  return true;
}

static bool sync_descriptor(const Replacement *replacement, int descriptor) {
  while (replacement->calls->sync(descriptor) != 0) {
    // Some file systems have nothing to sync, or cannot sync a folder.
    if (errno != EINTR) return errno == EINVAL || errno == ENOTSUP;
  }
  return true;
}

static bool sync_folder(Replacement *replacement) {
  char *folder = replacement->draft_path;
  folder[folder_length(folder)] = '\0';
  int descriptor = open(folder[0] == '\0' ? "." : folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A folder that may be written but not read cannot be synced by anyone.
  bool is_synced = descriptor >= 0 ? sync_descriptor(replacement, descriptor) : errno == EACCES;
  if (!is_synced) {
    snapshot_fail(replacement->error, errno,
                  "cannot sync the image's folder: %s; the new image is in place, but a power cut "
                  "could bring back the old one",
                  strerror(errno));
  }
  if (descriptor >= 0) close(descriptor);
  return is_synced;
}

bool replacement_commit(Replacement *replacement) {
  if (!sync_descriptor(replacement, replacement->descriptor)) {
    fail(replacement, "sync the new image");
  } else if (replacement->calls->rename(replacement->draft_path, replacement->path) != 0) {
    fail(replacement, "put the new image in place");
  } else {
    close(replacement->descriptor);
    return sync_folder(replacement);
  }
  replacement_abandon(replacement);
  return false;
}

void replacement_abandon(Replacement *replacement) {
  unlink(replacement->draft_path);
  close(replacement->descriptor);
}
