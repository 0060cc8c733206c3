// Preloaded, it makes every control group's memory limit read as $PRETENDED_MEMORY_LIMIT. Making a
// real group needs privileges that tests do not have.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE *fopen(const char *path, const char *mode) {  // NOLINT(readability-inconsistent-*)
  char *limit = getenv("PRETENDED_MEMORY_LIMIT");
  if (strstr(path, "/memory.max") != NULL || strstr(path, "/memory.limit_in_bytes") != NULL) {
    return fmemopen(limit, strlen(limit), "r");
  }
  FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
  return next(path, mode);
}
