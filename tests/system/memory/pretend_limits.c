// Preloaded, it makes every control group's memory limit read as $PRETENDED_MEMORY_LIMIT. Making a
// real group needs privileges that tests do not have. If $PRETENDED_FREE_MEMORY is set, the machine
// has that much available, less what this process uses. The group also holds as many bytes of other
// processes as the file `neighbours` says, and the page cache fills the rest.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_really(const char *path, const char *mode) {
  FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
  return next(path, mode);
}

static long resident_bytes(void) {
  char text[128];
  FILE *file = open_really("/proc/self/statm", "r");
  if (file == NULL || fgets(text, sizeof text, file) == NULL) abort();
  fclose(file);
  return strtol(strchr(text, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static FILE *open_statistics(long limit) {
  static char text[256];
  long held = resident_bytes();
  FILE *neighbours = open_really("neighbours", "r");
  if (neighbours != NULL) {
    if (fgets(text, sizeof text, neighbours) != NULL) held += strtol(text, NULL, 10);
    fclose(neighbours);
  }
  snprintf(text, sizeof text,
           "active_anon %ld\nactive_file %ld\ntotal_active_anon %ld\ntotal_active_file %ld\n", held,
           limit - held, held, limit - held);
  return fmemopen(text, strlen(text), "r");
}

FILE *fopen(const char *path, const char *mode) {  // NOLINT(readability-inconsistent-*)
  char *limit = getenv("PRETENDED_MEMORY_LIMIT");
  const char *free_memory = getenv("PRETENDED_FREE_MEMORY");
  if (limit != NULL &&
      (strstr(path, "/memory.max") != NULL || strstr(path, "/memory.limit_in_bytes") != NULL)) {
    return fmemopen(limit, strlen(limit), "r");
  }
  if (limit != NULL && strstr(path, "/memory.stat") != NULL) {
    return open_statistics(strtol(limit, NULL, 10));
  }
  if (free_memory != NULL && strcmp(path, "/proc/meminfo") == 0) {
    static char text[64];
    long bytes = strtol(free_memory, NULL, 10) - resident_bytes();
    snprintf(text, sizeof text, "MemAvailable: %ld kB\n", bytes < 0 ? 0 : bytes >> 10);
    return fmemopen(text, strlen(text), "r");
  }
  return open_really(path, mode);
}
