// Libraries that are loaded while running.
#ifndef PLATFORM_DYNAMIC_LIBRARY_H
#define PLATFORM_DYNAMIC_LIBRARY_H

// The libraries that the VM itself loads on first use, in the versions of its headers.
typedef enum {
  PLATFORM_LIBRARY_CAPSTONE,
  PLATFORM_LIBRARY_CRYPTO,
  PLATFORM_LIBRARY_JPEG,
  PLATFORM_LIBRARY_SDL2,
  PLATFORM_LIBRARY_SSL,
  PLATFORM_LIBRARY_ZYDIS,
} PlatformLibrary;

// Opens a path, or a file name where the system's loader finds it. NULL names the VM itself and
// all that it links. Answers NULL on failure.
void *platform_library_open(const char *path);

// Opens a known library, wherever the system keeps it. `version` is the suffix that goes with the
// headers in use ("62" in libjpeg.so.62), or NULL for the usual ones.
void *platform_library_open_known(PlatformLibrary library, const char *version);

// NULL if the library has no such symbol.
void *platform_library_symbol(void *library, const char *name);

void platform_library_close(void *library);

// Why this thread's last open or look-up failed.
const char *platform_library_error(void);

// The folders where this system keeps libraries, ending with NULL.
const char *const *platform_library_folders(void);

// ".so" or ".dylib".
const char *platform_library_suffix(void);

#endif
