#include "image/compiler/tonel_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// The folders being read, innermost first, so that a link to one of them is not followed.
typedef struct Folder {
  const struct stat *status;
  const struct Folder *outer;
} Folder;

static _Noreturn void fail_with_errno(Job *job, const char *path) {
  job_fail(job, "%s: %s", path, strerror(errno));
}

Source tonel_read_source(Job *job, const char *path) {
  Buffer contents = {0};
  FILE *file = fopen(path, "rbe");
  if (file == NULL) fail_with_errno(job, path);
  uint8_t block[8192];
  for (size_t size = sizeof block; size == sizeof block && contents.size <= SOURCE_SIZE_LIMIT;) {
    size = fread(block, 1, sizeof block, file);
    buffer_add(job, &contents, block, size);
  }
  int error = ferror(file) ? errno : 0;
  (void)fclose(file);
  errno = error;
  if (error != 0) fail_with_errno(job, path);
  return source_from_file_bytes(job, path, contents.bytes, contents.size);
}

static void read_file(Job *job, const char *path, List *files) {
  Source source = tonel_read_source(job, path);
  list_add(job, files, tonel_read(job, &source));
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static List visible_entries(Job *job, const char *path) {
  DIR *folder = opendir(path);
  if (folder == NULL) fail_with_errno(job, path);
  const char *separator = path[strlen(path) - 1] == '/' ? "" : "/";
  List paths = {0};
  for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
    if (entry->d_name[0] == '.') continue;
    list_add(job, &paths, job_format(job, "%s%s%s", path, separator, entry->d_name));
  }
  (void)closedir(folder);
  if (paths.count > 1) qsort(paths.items, paths.count, sizeof(void *), compare_names);
  return paths;
}

static void read_folder(Job *job, const char *path, Folder folder, List *files) {
  for (const Folder *outer = folder.outer; outer != NULL; outer = outer->outer) {
    if (outer->status->st_dev == folder.status->st_dev &&
        outer->status->st_ino == folder.status->st_ino) {
      return;
    }
  }
  List paths = visible_entries(job, path);
  for (size_t i = 0; i < paths.count; i++) {
    const char *entry = paths.items[i];
    const char *suffix = strrchr(entry, '.');
    bool is_tonel = suffix != NULL && strcasecmp(suffix, ".st") == 0;
    struct stat status;
    if (stat(entry, &status) != 0) {
      if (is_tonel) fail_with_errno(job, entry);
    } else if (S_ISDIR(status.st_mode)) {
      read_folder(job, entry, (Folder){&status, &folder}, files);
    } else if (is_tonel && S_ISREG(status.st_mode)) {
      read_file(job, entry, files);
    }
  }
}

void tonel_read_path(Job *job, const char *path, List *files) {
  struct stat status;
  if (stat(path, &status) != 0) fail_with_errno(job, path);
  size_t count_before = files->count;
  if (S_ISDIR(status.st_mode)) {
    read_folder(job, path, (Folder){&status, NULL}, files);
  } else {
    read_file(job, path, files);
  }
  if (files->count == count_before) job_fail(job, "%s: no Tonel files (*.st) in it", path);
}

typedef struct {
  TonelFile *file;
  bool is_entered;
  bool is_placed;
} Ordering;

static Ordering *ordering_of(const Table *classes, const char *name) {
  return table_get(classes, name, strlen(name));
}

List tonel_order_classes(Job *job, const List *files) {
  Table by_name = {0};
  List classes = {0};
  for (size_t i = 0; i < files->count; i++) {
    TonelFile *file = files->items[i];
    if (file->kind != TONEL_CLASS) continue;
    Ordering *class = ordering_of(&by_name, file->name);
    if (class != NULL) {
      job_fail(job, "%s: %s is already defined at %s", file->place, file->name, class->file->place);
    }
    class = JOB_NEW(job, Ordering);
    class->file = file;
    table_put(job, &by_name, file->name, strlen(file->name), class);
    list_add(job, &classes, class);
  }
  List ordered = {0};
  for (size_t i = 0; i < classes.count; i++) {
    List chain = {0};
    for (Ordering *class = classes.items[i]; class != NULL && !class->is_placed;
         class = ordering_of(&by_name, class->file->superclass)) {
      if (class->is_entered) {
        job_fail(job, "%s: %s inherits from itself", class->file->place, class->file->name);
      }
      class->is_entered = true;
      list_add(job, &chain, class);
    }
    while (chain.count > 0) {
      Ordering *class = chain.items[--chain.count];
      class->is_placed = true;
      list_add(job, &ordered, class->file);
    }
  }
  return ordered;
}
