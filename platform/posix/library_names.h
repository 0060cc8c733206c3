// What each system adds to posix/dynamic_library.c.
#ifndef PLATFORM_POSIX_LIBRARY_NAMES_H
#define PLATFORM_POSIX_LIBRARY_NAMES_H

#include <stddef.h>

// The file name of a library in one version.
void library_file_name(char *name, size_t size, const char *stem, const char *version);

#endif
