// Libraries that are loaded while running, for the image. optional_library.h has the VM's own.
#ifndef PLATFORM_DYNAMIC_LIBRARY_H
#define PLATFORM_DYNAMIC_LIBRARY_H

// Opens a path, or a file name where the system's loader finds it. NULL names the VM itself and
// all that it links. Answers NULL on failure.
void *platform_library_open(const char *path);

// NULL if the library has no such symbol.
void *platform_library_symbol(void *library, const char *name);

// The exported function that starts at this address, or NULL. The name lasts as its library does.
const char *platform_library_function_name(const void *address);

// Why this thread's last open or look-up failed.
const char *platform_library_error(void);

// The folders where this system keeps libraries, ending with NULL.
const char *const *platform_library_folders(void);

// N for glibc 2.N, and 0 for any other C library.
int platform_glibc_minor_version(void);

// ".so" or ".dylib".
const char *platform_library_suffix(void);

#endif
