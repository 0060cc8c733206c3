// FileAttributesPlugin: existence, status, ownership and listing. Paths are bytes of UTF-8.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/plugins/files/entries.h"
#include "vm/plugins/files/git_search.h"
#include "vm/plugins/handles/handles.h"

// The plugin's own codes, which reach the image as operating-system errors.
enum {
  PATH_TOO_LONG = -1,
  CANNOT_STAT = -3,
  INVALID_ARGUMENTS = -6,
  CANNOT_OPEN_FOLDER = -9,
  STALE_HANDLE = -17,
};

// As the image numbers them. An Array of status holds the first twelve and one for Windows.
typedef enum Attribute {
  LINK_TARGET = 1,
  MODE,
  INODE,
  DEVICE,
  LINK_COUNT,
  OWNER,
  GROUP,
  SIZE,
  ACCESS_TIME,
  MODIFICATION_TIME,
  CHANGE_TIME,
  CREATION_TIME,
  IS_READABLE,
  IS_WRITABLE,
  IS_EXECUTABLE,
  IS_LINK,
} Attribute;

enum { STATUS_ARRAY_SIZE = 13, WANTS_STATUS = 1, WANTS_ACCESS = 2, WANTS_LINK_ITSELF = 4 };

// Declares a primitive whose first argument is `path`. No file has a zero in its name.
#define PATH_PRIMITIVE(name)                                                                 \
  static Oop name##_at(Vm *vm, Oop *args, const char *path);                                 \
  PRIMITIVE(name) {                                                                          \
    char path[PATH_MAX];                                                                     \
    if (!oop_is_bytes(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);                   \
    if (object_byte_count(args[1]) >= sizeof path) {                                         \
      return primitive_fail_with_os_error(vm, PATH_TOO_LONG);                                \
    }                                                                                        \
    return name##_at(vm, args, support_to_c_string(args[1], path, sizeof path) ? path : ""); \
  }                                                                                          \
  static Oop name##_at(Vm *vm, __attribute__((unused)) Oop *args, const char *path)

// ---- Status ----

static Oop status_attribute(Vm *vm, const struct stat *status, Attribute attribute) {
  switch (attribute) {
    case MODE:
      return small_integer_from(status->st_mode);
    case INODE:
      return support_from_uint64(vm, status->st_ino);
    case DEVICE:
      return support_from_uint64(vm, (uint64_t)status->st_dev);
    case LINK_COUNT:
      return support_from_uint64(vm, status->st_nlink);
    case OWNER:
      return small_integer_from(status->st_uid);
    case GROUP:
      return small_integer_from(status->st_gid);
    case SIZE:
      return support_from_int64(vm, S_ISDIR(status->st_mode) ? 0 : status->st_size);
    case ACCESS_TIME:
      return entries_time(vm, status->st_atime);
    case MODIFICATION_TIME:
      return entries_time(vm, status->st_mtime);
    case CHANGE_TIME:
      return entries_time(vm, status->st_ctime);
    default:
      return vm_nil(vm);
  }
}

static Oop new_status_array(Vm *vm, const struct stat *status, Oop link_target) {
  Oop fields[STATUS_ARRAY_SIZE] = {link_target};
  for (int i = 1; i < STATUS_ARRAY_SIZE; i++) {
    fields[i] = status_attribute(vm, status, (Attribute)(i + 1));
  }
  return support_new_array(vm, fields, STATUS_ARRAY_SIZE);
}

static Oop access_attribute(Vm *vm, const char *path, Attribute attribute) {
  static const int modes[] = {R_OK, W_OK, X_OK};
  return vm_boolean(vm, access(path, modes[attribute - IS_READABLE]) == 0);
}

static Oop link_target(Vm *vm, const char *path, const struct stat *status) {
  char target[PATH_MAX];
  ssize_t size = S_ISLNK(status->st_mode) ? readlink(path, target, sizeof target) : -1;
  return size < 0 ? vm_nil(vm) : support_new_byte_array(vm, target, (size_t)size);
}

PATH_PRIMITIVE(exists) {
  bool is_there = access(path, F_OK) == 0;
  git_search_note(path, is_there);
  return vm_boolean(vm, is_there);
}

PATH_PRIMITIVE(one_attribute) {
  int64_t attribute = 0;
  if (!support_to_range(args[2], LINK_TARGET, IS_LINK, &attribute)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (attribute >= IS_READABLE && attribute <= IS_EXECUTABLE) {
    return access_attribute(vm, path, (Attribute)attribute);
  }
  struct stat status;
  if ((attribute == IS_LINK ? lstat(path, &status) : stat(path, &status)) != 0) {
    return primitive_fail_with_os_error(vm, CANNOT_STAT);
  }
  return attribute == IS_LINK ? vm_boolean(vm, S_ISLNK(status.st_mode))
                              : status_attribute(vm, &status, (Attribute)attribute);
}

// An Array of status, one of access rights, or a pair of both.
PATH_PRIMITIVE(many_attributes) {
  if (!oop_is_small_integer(args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  int64_t mask = small_integer_value(args[2]);
  Oop parts[2];
  size_t count = 0;
  if ((mask & WANTS_STATUS) != 0) {
    struct stat status;
    if (((mask & WANTS_LINK_ITSELF) != 0 ? lstat(path, &status) : stat(path, &status)) != 0) {
      return primitive_fail_with_os_error(vm, CANNOT_STAT);
    }
    parts[count++] = new_status_array(vm, &status, link_target(vm, path, &status));
  }
  if ((mask & WANTS_ACCESS) != 0) {
    Oop rights[] = {access_attribute(vm, path, IS_READABLE),
                    access_attribute(vm, path, IS_WRITABLE),
                    access_attribute(vm, path, IS_EXECUTABLE)};
    parts[count++] = support_new_array(vm, rights, 3);
  }
  if (count == 0) return primitive_fail_with_os_error(vm, INVALID_ARGUMENTS);
  return support_or_no_memory(count == 1 ? parts[0] : support_new_array(vm, parts, 2));
}

// ---- Changing ----

static Oop answer_change(Vm *vm, int result) {
  return result == 0 ? vm_nil(vm) : primitive_fail_with_os_error(vm, errno);
}

PATH_PRIMITIVE(change_mode) {
  if (!oop_is_small_integer(args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  return answer_change(vm, chmod(path, (mode_t)small_integer_value(args[2])));
}

// -1 leaves the owner or the group as it is.
static Oop set_owner(Vm *vm, const Oop *args, const char *path, int flags) {
  int64_t owner = 0;
  int64_t group = 0;
  if (!support_to_range(args[2], -1, UINT32_MAX, &owner) ||
      !support_to_range(args[3], -1, UINT32_MAX, &group)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return answer_change(vm, fchownat(AT_FDCWD, path, (uid_t)owner, (gid_t)group, flags));
}

PATH_PRIMITIVE(change_owner) { return set_owner(vm, args, path, 0); }
PATH_PRIMITIVE(change_link_owner) { return set_owner(vm, args, path, AT_SYMLINK_NOFOLLOW); }

// ---- Listing ----

static HandleTable folders;

// The name, its status (nil for a broken link) and `handle`.
static Oop new_entry(Vm *vm, DIR *folder, const char *name, Oop handle) {
  struct stat status;
  bool has_status = fstatat(dirfd(folder), name, &status, 0) == 0;
  Oop fields[] = {support_new_byte_array(vm, name, strlen(name)),
                  has_status ? new_status_array(vm, &status, vm_nil(vm)) : vm_nil(vm), handle};
  return support_new_array(vm, fields, 3);
}

// Answers the first entry, or nil for an empty folder.
PATH_PRIMITIVE(open_folder) {
  DIR *folder = opendir(path);
  if (folder == NULL) return primitive_fail_with_os_error(vm, CANNOT_OPEN_FOLDER);
  const char *name = entries_next_name(folder);
  if (name == NULL) {
    closedir(folder);
    return vm_nil(vm);
  }
  Oop handle = handle_new(vm, &folders, folder);
  Oop entry = new_entry(vm, folder, name, handle);
  if (entry == 0) {
    if (handle != 0) handle_release(vm, &folders, handle);
    closedir(folder);
  }
  return support_or_no_memory(entry);
}

static Oop refuse_handle(Vm *vm, Oop handle) {
  return support_is_bits_of_size(handle, HANDLE_BYTES)
             ? primitive_fail_with_os_error(vm, STALE_HANDLE)
             : primitive_fail(ERROR_BAD_ARGUMENT);
}

static Oop next_entry(Vm *vm, Oop handle, bool from_start) {
  DIR *folder = handle_resource(vm, &folders, handle);
  if (folder == NULL) return refuse_handle(vm, handle);
  if (from_start) rewinddir(folder);
  const char *name = entries_next_name(folder);
  return name == NULL ? vm_nil(vm) : support_or_no_memory(new_entry(vm, folder, name, vm_nil(vm)));
}

PRIMITIVE(read_folder) { return next_entry(vm, args[1], false); }
PRIMITIVE(rewind_folder) { return next_entry(vm, args[1], true); }

PRIMITIVE(close_folder) {
  DIR *folder = handle_resource(vm, &folders, args[1]);
  if (folder == NULL) return refuse_handle(vm, args[1]);
  handle_release(vm, &folders, args[1]);
  closedir(folder);
  return args[1];
}

// ---- Constants ----

PRIMITIVE(mode_masks) {
  static const mode_t masks[] = {S_IFMT,  S_IFSOCK, S_IFLNK, S_IFREG,
                                 S_IFBLK, S_IFDIR,  S_IFCHR, S_IFIFO};
  enum { COUNT = sizeof masks / sizeof masks[0] };
  Oop fields[COUNT];
  for (int i = 0; i < COUNT; i++) fields[i] = small_integer_from(masks[i]);
  return support_or_no_memory(support_new_array(vm, fields, COUNT));
}

PRIMITIVE(longest_path) { return small_integer_from(PATH_MAX); }

// The version of the plugin's interface that this one follows.
PRIMITIVE(version) { return support_or_no_memory(support_new_string(vm, "2.0.8")); }

// The image and the system spell paths alike.
PATH_PRIMITIVE(convert_path) {
  return support_or_no_memory(support_new_byte_array(vm, path, strlen(path)));
}

NAMED_PRIMITIVES("FileAttributesPlugin", {"primitiveChangeMode", change_mode, 2, 2},
                 {"primitiveChangeOwner", change_owner, 3, 3},
                 {"primitiveClosedir", close_folder, 1, 1},
                 {"primitiveFileAttribute", one_attribute, 2, 2},
                 {"primitiveFileAttributes", many_attributes, 2, 2},
                 {"primitiveFileExists", exists, 1, 1}, {"primitiveFileMasks", mode_masks, 0, 0},
                 {"primitiveOpendir", open_folder, 1, 1}, {"primitivePathMax", longest_path, 0, 0},
                 {"primitivePlatToStPath", convert_path, 1, 1},
                 {"primitiveReaddir", read_folder, 1, 1},
                 {"primitiveRewinddir", rewind_folder, 1, 1},
                 {"primitiveStToPlatPath", convert_path, 1, 1},
                 {"primitiveSymlinkChangeOwner", change_link_owner, 3, 3},
                 {"primitiveVersionString", version, 0, 0})
