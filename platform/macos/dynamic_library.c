#include "platform/dynamic_library.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/posix/library_names.h"

void library_file_name(char *name, size_t size, const char *stem, const char *version) {
  snprintf(name, size, "%s.%s.dylib", stem, version);
}

void library_packages(char *text, size_t size, const OptionalLibrary *library) {
  snprintf(text, size, "%s with Homebrew", library->homebrew);
}

// The system's unversioned OpenSSL libraries abort when loaded. They are in the loader's cache and
// not on the disk, and a bare name finds them before Homebrew's.
bool library_would_abort(const char *path) {
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  if (strcmp(name, "libcrypto.dylib") != 0 && strcmp(name, "libssl.dylib") != 0) return false;
  return !slash || access(path, F_OK) != 0;
}

// Mach-O binds each name to the library in which the linker found it.
int library_own_names_first(void) { return 0; }

int platform_glibc_minor_version(void) { return 0; }

// Homebrew on Apple Silicon and on Intel, then MacPorts. Homebrew's libgit2 1.7 comes first:
// Pharo's bindings take any libgit2.dylib, but know the structures of no later version.
const char *const *platform_library_folders(void) {
  static const char *const folders[] = {"/opt/homebrew/opt/libgit2@1.7/lib",
                                        "/usr/local/opt/libgit2@1.7/lib",
                                        "/opt/homebrew/lib",
                                        "/usr/local/lib",
                                        "/opt/local/lib",
                                        "/usr/lib",
                                        NULL};
  return folders;
}

const char *platform_library_suffix(void) { return ".dylib"; }
