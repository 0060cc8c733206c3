#include "platform/file_attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { KERNEL_LIMIT = 65536 };  // On a list of names, and on a value.

typedef struct Buffers {
  char names[KERNEL_LIMIT];
  char value[KERNEL_LIMIT];
  char present[KERNEL_LIMIT];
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

// 0 if there is none. statx would tell, but only since Linux 5.8.
static long mount_of(const char *path) {
  const int descriptor = open(path, O_PATH | O_CLOEXEC);
  if (descriptor < 0) return 0;
  char text[256];
  snprintf(text, sizeof text, "/proc/self/fdinfo/%d", descriptor);
  FILE *facts = fopen(text, "re");
  text[facts != NULL ? fread(text, 1, sizeof text - 1, facts) : 0] = '\0';
  if (facts != NULL) fclose(facts);
  close(descriptor);
  const char *field = strstr(text, "mnt_id:");
  return field != NULL ? strtol(field + strlen("mnt_id:"), NULL, 10) : 0;
}

bool platform_file_is_mounted(const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved) == NULL) return false;
  const long own = mount_of(resolved);
  const long folders = mount_of(dirname(resolved));
  return own != 0 && folders != 0 && own != folders;
}
