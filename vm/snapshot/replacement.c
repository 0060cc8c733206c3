// Replacing a file so that a crash at any moment leaves the old one or the new one, whole: write a
// draft beside it, sync the draft, rename it over the file, sync the folder.
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/file_attributes.h"
#include "vm/snapshot/saving.h"

enum { MOST_LINKS = 40, MOST_DRAFTS = 100 };

typedef struct Replacement {
  const DiskCalls *calls;
  SnapshotError *error;
  int descriptor;  // The draft's, or -1.
  bool has_old_file;
  bool is_impossible;
  char path[PATH_MAX];  // Past any symbolic links.
  char draft_path[PATH_MAX];
} Replacement;

static bool fail(Replacement *replacement, const char *step) {
  return snapshot_fail(replacement->error, errno, "cannot %s: %s; the saved image is unchanged",
                       step, strerror(errno));
}

static bool fail_with(Replacement *replacement, int os_error, const char *step) {
  errno = os_error;
  return fail(replacement, step);
}

static bool give_up(Replacement *replacement) {
  replacement->is_impossible = true;
  return false;
}

// For a change to the folder, which the system may refuse although the file can be written.
static bool fail_in_folder(Replacement *replacement, const char *step) {
  bool is_refusal =
      errno == EACCES || errno == EPERM || errno == EROFS || errno == EBUSY || errno == EXDEV;
  return is_refusal && replacement->has_old_file ? give_up(replacement) : fail(replacement, step);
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
    size_t kept = target[0] == '/' ? 0 : path_folder_length(resolved);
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
  int folder = (int)path_folder_length(path);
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
      if (errno != EEXIST && errno != EINTR) return fail_in_folder(replacement, step);
    } else if (claim(replacement->descriptor, replacement->draft_path, false)) {
      return true;
    } else {
      close(replacement->descriptor);
      replacement->descriptor = -1;
    }
  }
  return fail_with(replacement, EEXIST, step);
}

// The mode comes last: with an access control list, its group bits are that list's mask.
static bool copy_attributes(Replacement *replacement, const struct stat *old) {
  int descriptor = replacement->descriptor;
  struct stat draft;
  if (fstat(descriptor, &draft) != 0) return fail(replacement, "examine the new image");
  bool has_owner = (draft.st_uid == old->st_uid && draft.st_gid == old->st_gid) ||
                   fchown(descriptor, old->st_uid, old->st_gid) == 0;
  if (!has_owner || !platform_file_copy_attributes(replacement->path, descriptor))
    return give_up(replacement);
  // Setting a mode can rewrite a list of the NFS kind, which has brought its mode along.
  mode_t mode = old->st_mode & 07777;
  if (fstat(descriptor, &draft) == 0 && (draft.st_mode & 07777) == mode) return true;
  // Some file systems have no permissions to set.
  return replacement->calls->change_mode(descriptor, mode) == 0 || errno == EPERM ||
         errno == ENOTSUP || fail(replacement, "give the new image the old one's permissions");
}

static bool begin(Replacement *replacement, mode_t mode) {
  struct stat old;
  if (stat(replacement->path, &old) != 0) {
    return errno == ENOENT ? create_draft(replacement, mode)
                           : fail(replacement, "find the image's file");
  }
  if (!S_ISREG(old.st_mode)) {
    return fail_with(replacement, S_ISDIR(old.st_mode) ? EISDIR : EINVAL,
                     "save over something that is not a file");
  }
  // A rename would succeed, but a read-only image is meant to stay as it is.
  if (access(replacement->path, W_OK) != 0) return fail(replacement, "write to the image");
  replacement->has_old_file = true;
  // Its folder is then on another file system, which may have no room for a draft.
  if (platform_file_is_mounted(replacement->path)) return give_up(replacement);
  return create_draft(replacement, 0600) && copy_attributes(replacement, &old);
}

static bool complete(Replacement *replacement, Writer *writer) {
  const DiskCalls *calls = replacement->calls;
  if (!writer_write_file(writer, calls, replacement->descriptor))
    return fail(replacement, "write the new image");
  if (!disk_sync(calls, replacement->descriptor)) return fail(replacement, "sync the new image");
  return calls->rename(replacement->draft_path, replacement->path) == 0 ||
         fail_in_folder(replacement, "put the new image in place");
}

ReplacementResult replacement_save(Writer *writer, const DiskCalls *calls, const char *path,
                                   mode_t mode, SnapshotError *error) {
  Replacement replacement = {.calls = calls, .error = error, .descriptor = -1};
  bool is_in_place = follow_links(&replacement, path) && begin(&replacement, mode) &&
                     complete(&replacement, writer);
  if (replacement.descriptor >= 0) {
    if (!is_in_place) unlink(replacement.draft_path);
    close(replacement.descriptor);
  }
  if (!is_in_place) return replacement.is_impossible ? REPLACEMENT_IMPOSSIBLE : REPLACEMENT_FAILED;
  if (disk_sync_folder_of(calls, replacement.path)) return REPLACEMENT_DONE;
  snapshot_fail(error, errno,
                "cannot sync the image's folder: %s; the new image is in place, but a power cut "
                "could bring back the old one",
                strerror(errno));
  return REPLACEMENT_FAILED;
}
