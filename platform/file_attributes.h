// What a file has besides its bytes, owner and mode.
#ifndef PLATFORM_FILE_ATTRIBUTES_H
#define PLATFORM_FILE_ATTRIBUTES_H

#include <stdbool.h>

// Gives an open file the access control list and extended attributes of the one at `path`, in place
// of any list that it inherited. False unless it now has them all.
bool platform_file_copy_attributes(const char *path, int descriptor);

// Whether the file is known to be a mount of its own, as `docker -v` makes it.
bool platform_file_is_mounted(const char *path);

#endif
