#include "platform/dynamic_library.h"

#include <stdio.h>

#include "platform/posix/library_names.h"

void library_file_name(char *name, size_t size, const char *stem, const char *version) {
  snprintf(name, size, "%s.%s.dylib", stem, version);
}

// Homebrew on Apple Silicon and on Intel, then MacPorts.
const char *const *platform_library_folders(void) {
  static const char *const folders[] = {"/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib",
                                        "/usr/lib", NULL};
  return folders;
}

const char *platform_library_suffix(void) { return ".dylib"; }
