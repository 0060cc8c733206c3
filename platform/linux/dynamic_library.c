#include "platform/dynamic_library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/posix/library_names.h"
#include "platform/system.h"

void library_file_name(char *name, size_t size, const char *stem, const char *version) {
  snprintf(name, size, "%s.so.%s", stem, version);
}

void library_packages(char *text, size_t size, const OptionalLibrary *library) {
  snprintf(text, size, "%s with apt, or %s with dnf", library->debian, library->fedora);
}

bool library_would_abort(const char *path) {
  (void)path;
  return false;
}

// The flag would also bypass an allocator that was put in front of the C library's, as sanitisers
// and LD_PRELOAD do. Memory would then be freed by one that did not hand it out.
int library_own_names_first(void) {
#ifdef RTLD_DEEPBIND
  void *c_library = dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD);
  return dlsym(c_library, "malloc") == dlsym(RTLD_DEFAULT, "malloc") ? RTLD_DEEPBIND : 0;
#else
  return 0;  // musl has no such flag.
#endif
}

int platform_glibc_minor_version(void) {
  char text[32] = "";
  confstr(_CS_GNU_LIBC_VERSION, text, sizeof text);
  const char *dot = strchr(text, '.');
  return dot != NULL ? (int)strtol(dot + 1, NULL, 10) : 0;
}

const char *const *platform_library_folders(void) {
  static char multiarch[96];
  static const char *const folders[] = {
      "/usr/local/lib", multiarch, multiarch + sizeof "/usr" - 1, "/usr/lib64", "/usr/lib", NULL,
  };
  if (!multiarch[0]) {
    const char *cpu = platform_cpu_name();
    snprintf(multiarch, sizeof multiarch, "/usr/lib/%s-linux-gnu",
             strcmp(cpu, "ppc64le") == 0 ? "powerpc64le" : cpu);
  }
  return folders;
}

const char *platform_library_suffix(void) { return ".so"; }
