// FilePlugin: making, renaming, deleting and listing by name.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/plugins/files/entries.h"

static Oop apply_to_path(Vm *vm, const Oop *args, int (*operation)(const char *path)) {
  char path[PATH_MAX];
  if (!support_to_c_string(args[1], path, sizeof path)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return operation(path) == 0 ? args[0] : primitive_fail_with_os_error(vm, errno);
}

static int make_folder(const char *path) { return mkdir(path, 0777); }

PRIMITIVE(create_folder) { return apply_to_path(vm, args, make_folder); }
PRIMITIVE(delete_folder) { return apply_to_path(vm, args, rmdir); }
PRIMITIVE(delete_file) { return apply_to_path(vm, args, remove); }

PRIMITIVE(rename_file) {
  char from[PATH_MAX];
  char to[PATH_MAX];
  if (!support_to_c_string(args[1], from, sizeof from) ||
      !support_to_c_string(args[2], to, sizeof to)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return rename(from, to) == 0 ? args[0] : primitive_fail_with_os_error(vm, errno);
}

PRIMITIVE(delimiter) { return character_from('/'); }

// ---- Entries ----

// The empty path is the working folder.
static bool to_folder_path(Oop name, char path[PATH_MAX]) {
  if (!support_to_c_string(name, path, PATH_MAX)) return false;
  if (path[0] == 0) memcpy(path, ".", sizeof ".");
  return true;
}

// Name, creation and modification times, whether a folder, size, permissions, whether a link; or
// nil if there is no such file.
static Oop describe(Vm *vm, const char *folder, const char *name) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX) {
    return primitive_fail(ERROR_LIMIT_EXCEEDED);
  }
  struct stat own;
  if (lstat(path, &own) != 0) return vm_nil(vm);
  struct stat status;
  if (!S_ISLNK(own.st_mode) || stat(path, &status) != 0) status = own;
  bool is_folder = S_ISDIR(status.st_mode);
  Oop fields[] = {support_new_string(vm, name),
                  entries_time(vm, status.st_ctime),
                  entries_time(vm, status.st_mtime),
                  vm_boolean(vm, is_folder),
                  support_from_int64(vm, is_folder ? 0 : status.st_size),
                  small_integer_from(status.st_mode & 0777),
                  vm_boolean(vm, S_ISLNK(own.st_mode))};
  return support_or_no_memory(support_new_array(vm, fields, sizeof fields / sizeof fields[0]));
}

PRIMITIVE(entry_named) {
  char folder[PATH_MAX];
  char name[PATH_MAX];
  if (!to_folder_path(args[1], folder) || !support_to_c_string(args[2], name, sizeof name)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return describe(vm, folder, name);
}

// The image lists a folder by asking for entry 1, 2, 3 and so on, so it stays open in between.
static struct {
  DIR *folder;
  int64_t entries_read;
  char path[PATH_MAX];
} listing;

static void end_listing(void) {
  if (listing.folder != NULL) closedir(listing.folder);
  listing.folder = NULL;
}

PRIMITIVE(entry_at) {
  char path[PATH_MAX];
  int64_t index = 0;
  if (!to_folder_path(args[1], path) || !support_to_range(args[2], 1, SMALL_INTEGER_MAX, &index)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (listing.folder == NULL || index <= listing.entries_read || strcmp(path, listing.path) != 0) {
    end_listing();
    listing.folder = opendir(path);
    if (listing.folder == NULL) return primitive_fail(ERROR_GENERIC);
    listing.entries_read = 0;
    memcpy(listing.path, path, strlen(path) + 1);
  }
  const char *name = NULL;
  do {
    name = entries_next_name(listing.folder);
  } while (name != NULL && ++listing.entries_read < index);
  if (name != NULL) return describe(vm, path, name);
  end_listing();
  return vm_nil(vm);
}

NAMED_PRIMITIVES("FilePlugin", {"primitiveDirectoryCreate", create_folder, 1, 1},
                 {"primitiveDirectoryDelete", delete_folder, 1, 1},
                 {"primitiveDirectoryDelimitor", delimiter, 0, 0},
                 {"primitiveDirectoryEntry", entry_named, 2, 2},
                 {"primitiveDirectoryLookup", entry_at, 2, 2},
                 {"primitiveFileDelete", delete_file, 1, 1},
                 {"primitiveFileRename", rename_file, 2, 2})
