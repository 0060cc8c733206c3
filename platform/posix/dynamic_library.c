#include "platform/dynamic_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/posix/library_names.h"

static _Thread_local char last_error[512];

static void *noting_error(void *result) {
  if (!result) {
    const char *reason = dlerror();
    snprintf(last_error, sizeof last_error, "%s", reason ? reason : "not found");
  }
  return result;
}

// macOS refuses a relative path in a hardened program. Other names are left to the loader.
static const char *anchored(const char *path, char absolute[PATH_MAX]) {
  if (!path || path[0] == '/' || !strchr(path, '/') || access(path, F_OK) != 0) return path;
  if (!getcwd(absolute, PATH_MAX)) return path;
  size_t used = strlen(absolute);
  int room = (int)(PATH_MAX - used);
  return snprintf(absolute + used, (size_t)room, "/%s", path) < room ? absolute : path;
}

void *platform_library_open(const char *path) {
  if (path && library_would_abort(path)) {
    snprintf(last_error, sizeof last_error, "%s: not tried, as the system's copy aborts", path);
    return NULL;
  }
  char absolute[PATH_MAX];
  return noting_error(
      dlopen(anchored(path, absolute), RTLD_NOW | RTLD_GLOBAL | library_own_names_first()));
}

void *platform_library_symbol(void *library, const char *name) {
  return noting_error(dlsym(library, name));
}

const char *platform_library_error(void) { return last_error; }

const char *platform_library_function_name(const void *address) {
  Dl_info found;
  return dladdr(address, &found) != 0 && found.dli_saddr == address ? found.dli_sname : NULL;
}
