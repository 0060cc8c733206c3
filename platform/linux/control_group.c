#include "platform/linux/control_group.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/virtual_memory.h"

// Version 1 writes the lack of a limit as a number above this.
#define LARGEST_LIMIT ((size_t)1 << 62)

typedef struct Hierarchy {
  const char *folder;
  const char *limit_file;
  // The lines of memory.stat that count what cannot be given back. The anonymous lists include
  // shared memory and tmpfs. One file is one moment, where the total less the cache would be two.
  const char *held[8];
} Hierarchy;

static const Hierarchy version_1 = {
    "/memory",
    "memory.limit_in_bytes",
    {"total_active_anon ", "total_inactive_anon ", "total_unevictable "}};
static const Hierarchy version_2 = {
    "",
    "memory.max",
    {"active_anon ", "inactive_anon ", "unevictable ", "slab_unreclaimable ", "kernel_stack ",
     "pagetables ", "sock "}};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static FILE *open_in(const char *folder, const char *name) {
  char path[3 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return fopen(path, "re");
}

static size_t read_limit(const char *folder, const Hierarchy *hierarchy) {
  FILE *file = open_in(folder, hierarchy->limit_file);
  if (!file) return PLATFORM_NO_LIMIT;
  char text[32];
  size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;  // 0 for "max"
  fclose(file);
  return limit && limit <= LARGEST_LIMIT ? limit : PLATFORM_NO_LIMIT;
}

static size_t read_held(const char *folder, const Hierarchy *hierarchy) {
  FILE *file = open_in(folder, "memory.stat");
  if (!file) return 0;
  size_t held = 0;
  char line[128];
  while (fgets(line, sizeof line, file)) {
    for (const char *const *key = hierarchy->held; *key; key++) {
      if (strncmp(line, *key, strlen(*key)) == 0) held += strtoull(line + strlen(*key), NULL, 10);
    }
  }
  fclose(file);
  return held;
}

// Walks up to the root, which in a container is the container's own group.
static void narrow_by_groups_above(GroupMemory *memory, const char *mount,
                                   const Hierarchy *hierarchy, char *group) {
  for (;;) {
    char folder[2 * PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", mount, hierarchy->folder, group);
    const size_t limit = read_limit(folder, hierarchy);
    if (limit != PLATFORM_NO_LIMIT) {
      memory->limit = least(memory->limit, limit);
      memory->left = least(memory->left, limit - least(read_held(folder, hierarchy), limit));
    }
    char *slash = strrchr(group, '/');
    if (!slash) return;
    *slash = '\0';
  }
}

GroupMemory control_group_memory(const char *membership, const char *mount) {
  GroupMemory memory = {PLATFORM_NO_LIMIT, PLATFORM_NO_LIMIT};
  FILE *file = fopen(membership, "re");
  if (!file) return memory;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) {  // number:controllers:group
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = '\0';
    if (*controllers == '\0') {
      narrow_by_groups_above(&memory, mount, &version_2, group);
    } else if (strstr(controllers, "memory")) {
      narrow_by_groups_above(&memory, mount, &version_1, group);
    }
  }
  fclose(file);
  return memory;
}
