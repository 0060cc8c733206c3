#include "platform/dynamic_library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdio.h>
#include <string.h>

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
  void *c_library = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
  return dlsym(c_library, "malloc") == dlsym(RTLD_DEFAULT, "malloc") ? RTLD_DEEPBIND : 0;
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
