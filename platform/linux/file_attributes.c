#include "platform/file_attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

typedef struct Buffers {
  char names[XATTR_LIST_MAX];
  char value[XATTR_SIZE_MAX];
  char present[XATTR_SIZE_MAX];
} Buffers;

// These vouch for the old bytes, and the kernel drops or renews them at any write.
static bool describes_contents(const char *name) {
  return strcmp(name, "security.capability") == 0 || strcmp(name, "security.ima") == 0 ||
         strcmp(name, "security.evm") == 0;
}

static bool copy_one(const char *path, int descriptor, const char *name, Buffers *buffers) {
  ssize_t size = getxattr(path, name, buffers->value, sizeof buffers->value);
  if (size < 0) return false;
  // A security label that is right already may be one that we are not allowed to set.
  return (fgetxattr(descriptor, name, buffers->present, sizeof buffers->present) == size &&
          memcmp(buffers->present, buffers->value, (size_t)size) == 0) ||
         fsetxattr(descriptor, name, buffers->value, (size_t)size, 0) == 0;
}

static bool copy_all(const char *path, int descriptor, Buffers *buffers) {
  ssize_t size = listxattr(path, buffers->names, sizeof buffers->names);
  if (size < 0) return errno == ENOTSUP;
  const char *list = "system.posix_acl_access";
  if (fgetxattr(descriptor, list, NULL, 0) > 0 && fremovexattr(descriptor, list) != 0) return false;
  for (const char *name = buffers->names; name < buffers->names + size; name += strlen(name) + 1) {
    if (!describes_contents(name) && !copy_one(path, descriptor, name, buffers)) return false;
  }
  return true;
}

bool platform_file_copy_attributes(const char *path, int descriptor) {
  Buffers *buffers = malloc(sizeof *buffers);
  bool has_all = buffers != NULL && copy_all(path, descriptor, buffers);
  free(buffers);
  return has_all;
}

bool platform_file_is_mounted(const char *path) {
  struct statx status;
  return statx(AT_FDCWD, path, 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}
