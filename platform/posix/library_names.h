// What each system adds to posix/dynamic_library.c and posix/optional_library.c.
#ifndef PLATFORM_POSIX_LIBRARY_NAMES_H
#define PLATFORM_POSIX_LIBRARY_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#include "platform/optional_library.h"

// The file name of a library in one version.
void library_file_name(char *name, size_t size, const char *stem, const char *version);

// What to install, on this kind of system.
void library_packages(char *text, size_t size, const OptionalLibrary *library);

// Whether opening this path or name could load a stand-in that aborts the process.
bool library_would_abort(const char *path);

// The flag, if dlopen needs one, with which a library's calls reach its own functions rather than
// those of the same name that were loaded earlier.
int library_own_names_first(void);

#endif
