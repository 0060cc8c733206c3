#include "vm/cogit/optimizer/warm_up/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/system.h"

// ---- Where it is

static bool locate_default(char *path) {
  const struct {
    const char *base, *below;
  } places[] = {{getenv("CACHE_DIRECTORY"), ""},  // systemd's
                {getenv("XDG_CACHE_HOME"), ""},
                {getenv("HOME"), platform_cache_folder_in_home()}};
  for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
    if (places[i].base != NULL && places[i].base[0] == '/')
      return snprintf(path, PATH_MAX, "%s%s/fresnel/warm-up", places[i].base, places[i].below) <
             PATH_MAX;
  }
  return false;
}

bool warm_up_file_locate(WarmUpFile *file, const char *name) {
  file->is_default = name == NULL;
  if (name == NULL) return locate_default(file->path);
  if (realpath(name, file->path) != NULL) return true;
  char folder[PATH_MAX] = "";
  if (name[0] != '/' && getcwd(folder, sizeof folder) == NULL) return false;
  return snprintf(file->path, PATH_MAX, "%s%s%s", folder, name[0] == '/' ? "" : "/", name) <
         PATH_MAX;
}

// Under sudo, HOME may be another user's, who could not use folders of root's in it.
static bool make_own_folders(const char *path) {
  char folder[PATH_MAX];
  bool is_own = false;
  for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    struct stat status;
    if (is_own) mkdir(folder, 0700);
    if (stat(folder, &status) != 0) return false;
    is_own = status.st_uid == geteuid();
  }
  return is_own;
}

// ---- Reading

typedef struct Contents {
  void *bytes;
  size_t size;
  bool is_foreign;  // Something is there, and it is not known to be a warm-up file.
  mode_t mode;
} Contents;

static Contents contents_of(const char *path, off_t most) {
  Contents contents = {.mode = 0600};
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  contents.is_foreign = descriptor >= 0 || errno != ENOENT;
  if (descriptor < 0) return contents;
  struct stat status;
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    const size_t size = (size_t)(status.st_size < most ? status.st_size : most);
    contents.bytes = malloc(size + 1);
    const ssize_t count = contents.bytes != NULL ? read(descriptor, contents.bytes, size) : -1;
    contents.size = count > 0 ? (size_t)count : 0;
    contents.is_foreign = size != 0 && !records_are_recognized(contents.bytes, contents.size);
    contents.mode = status.st_mode & 0666;
  }
  close(descriptor);
  return contents;
}

bool warm_up_file_check(const WarmUpFile *file) {
  const Contents contents = contents_of(file->path, sizeof(RecordsHeader));
  if (contents.is_foreign)
    fprintf(stderr, "fresnel: %s cannot be read as a warm-up file, and is left alone\n",
            file->path);
  free(contents.bytes);
  return !contents.is_foreign && contents.size < sizeof(RecordsHeader);
}

void *warm_up_file_read(const WarmUpFile *file, Records *records) {
  const Contents contents = contents_of(file->path, RECORDS_MOST_BYTES);
  *records = records_decode(contents.bytes, contents.size);
  return contents.bytes;
}

// ---- Writing

// One name serves all writers, so those that were killed leave one file between them. Whoever holds
// the lock may have renamed it already.
static bool lock_draft(int descriptor, const char *path) {
  struct stat opened;
  struct stat named;
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &opened) == 0 &&
         lstat(path, &named) == 0 && opened.st_ino == named.st_ino && S_ISREG(opened.st_mode) &&
         opened.st_uid == geteuid() && opened.st_nlink == 1;
}

static bool replace(const WarmUpFile *file, const Records *fresh, int draft, const char *path) {
  const Contents contents = contents_of(file->path, RECORDS_MOST_BYTES);
  const Records old = records_decode(contents.bytes, contents.size);
  size_t size = 0;
  void *bytes =
      contents.is_foreign && !file->is_default ? NULL : records_encode(fresh, &old, &size);
  const bool is_done =
      bytes != NULL && ftruncate(draft, 0) == 0 && write(draft, bytes, size) == (ssize_t)size &&
      fchmod(draft, file->is_default ? 0600 : contents.mode) == 0 && rename(path, file->path) == 0;
  free(bytes);
  free(contents.bytes);
  return is_done;
}

static bool is_read_only(const char *path, bool *exists) {
  struct stat status;
  *exists = stat(path, &status) == 0;
  return *exists && (!S_ISREG(status.st_mode) || (status.st_mode & S_IWUSR) == 0 ||
                     status.st_uid != geteuid());
}

void warm_up_file_add(const WarmUpFile *file, const Records *fresh) {
  bool exists;
  if (is_read_only(file->path, &exists) || (file->is_default && !make_own_folders(file->path)))
    return;
  char path[PATH_MAX + sizeof ".fresnel-draft"];
  snprintf(path, sizeof path, "%s.fresnel-draft", file->path);
  const int draft = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (draft < 0) {
    // One that is shipped may well lie in a folder that cannot be written.
    if (!exists && !file->is_default)
      fprintf(stderr, "fresnel: cannot write the warm-up file %s: %s\n", file->path,
              strerror(errno));
    return;
  }
  if (lock_draft(draft, path) && !replace(file, fresh, draft, path)) unlink(path);
  close(draft);
}
