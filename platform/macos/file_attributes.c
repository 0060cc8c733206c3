#include "platform/file_attributes.h"

#include <copyfile.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/acl.h>
#include <unistd.h>

// fcopyfile would merge the two files' lists.
static bool copy_list(int from, int to) {
  acl_t list = acl_get_fd_np(from, ACL_TYPE_EXTENDED);
  if (list == NULL && errno != ENOENT) return errno == EOPNOTSUPP || errno == ENOTSUP;
  if (list == NULL) list = acl_init(0);
  if (list == NULL) return false;
  bool has_entries = acl_get_entry(list, ACL_FIRST_ENTRY, &(acl_entry_t){NULL}) == 0;
  bool is_set = acl_set_fd_np(to, list, ACL_TYPE_EXTENDED) == 0 ||
                (!has_entries && (errno == EOPNOTSUPP || errno == ENOTSUP));
  acl_free(list);
  return is_set;
}

bool platform_file_copy_attributes(const char *path, int descriptor) {
  int from = open(path, O_RDONLY | O_CLOEXEC);
  if (from < 0) return false;
  bool has_all =
      fcopyfile(from, descriptor, NULL, COPYFILE_XATTR) == 0 && copy_list(from, descriptor);
  close(from);
  return has_all;
}

// macOS mounts only folders.
bool platform_file_is_mounted(const char *path) {
  (void)path;
  return false;
}
