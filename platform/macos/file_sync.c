#include "platform/file_sync.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// fsync stops at the drive's cache here, but it is all that some file systems offer.
int platform_file_sync(int descriptor) {
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
  return errno == ENOTSUP || errno == ENOTTY || errno == EINVAL ? fsync(descriptor) : -1;
}
