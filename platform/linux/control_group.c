#include "platform/linux/control_group.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/virtual_memory.h"

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t read_limit(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file) return PLATFORM_NO_LIMIT;
  char text[32];
  size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;  // 0 for "max"
  fclose(file);
  return limit ? limit : PLATFORM_NO_LIMIT;
}

// Walks up to the root, which in a container is the container's own group.
static size_t least_limit_above(const char *mount, const char *hierarchy, char *group,
                                const char *file_name) {
  size_t limit = PLATFORM_NO_LIMIT;
  for (;;) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s/%s", mount, hierarchy, group, file_name);
    limit = least(limit, read_limit(path));
    char *slash = strrchr(group, '/');
    if (!slash) return limit;
    *slash = '\0';
  }
}

size_t control_group_memory_limit(const char *membership, const char *mount) {
  FILE *file = fopen(membership, "re");
  if (!file) return PLATFORM_NO_LIMIT;
  size_t limit = PLATFORM_NO_LIMIT;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) {  // number:controllers:group
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = '\0';
    if (*controllers == '\0') {
      limit = least(limit, least_limit_above(mount, "", group, "memory.max"));
    } else if (strstr(controllers, "memory")) {
      limit = least(limit, least_limit_above(mount, "/memory", group, "memory.limit_in_bytes"));
    }
  }
  fclose(file);
  return limit;
}
