#include "platform/linux/control_group.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/virtual_memory.h"

// ---- Finding the groups

typedef void GroupVisitor(void *result, const char *folder, bool is_version_1);

static bool lists_controller(char *controllers, const char *wanted) {
  while (controllers != NULL) {
    if (strcmp(strsep(&controllers, ","), wanted) == 0) return true;
  }
  return false;
}

// Walks up to the root, which in a container is the container's own group.
static void visit_groups(GroupFiles files, const char *controller, GroupVisitor *visit,
                         void *result) {
  FILE *file = fopen(files.membership, "re");
  if (!file) return;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) {  // number:controllers:group
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = '\0';
    const bool is_version_1 = *controllers != '\0';
    if (is_version_1 && !lists_controller(controllers, controller)) continue;
    for (char *end = group + strlen(group); end != NULL; end = strrchr(group, '/')) {
      *end = '\0';
      char folder[2 * PATH_MAX];
      snprintf(folder, sizeof folder, "%s/%s%s", files.mount, is_version_1 ? controller : "",
               group);
      visit(result, folder, is_version_1);
    }
  }
  fclose(file);
}

static FILE *open_in(const char *folder, const char *name) {
  char path[3 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return fopen(path, "re");
}

// The file's word at that index. It is 0 for "max", and if there is no such file.
static int64_t read_number(const char *folder, const char *name, int index) {
  FILE *file = open_in(folder, name);
  if (!file) return 0;
  char text[64];
  char *word = fgets(text, sizeof text, file);
  fclose(file);
  while (index-- > 0) strsep(&word, " ");
  return word ? strtoll(word, NULL, 10) : 0;
}

// ---- Memory

// Version 1 writes the lack of a limit as a number above this.
#define LARGEST_LIMIT ((int64_t)1 << 62)

typedef struct MemoryFiles {
  const char *limit;
  // The lines of memory.stat that count what cannot be given back. The anonymous lists include
  // shared memory and tmpfs. One file is one moment, where the total less the cache would be two.
  const char *held[8];
} MemoryFiles;

static const MemoryFiles version_1 = {
    "memory.limit_in_bytes", {"total_active_anon ", "total_inactive_anon ", "total_unevictable "}};
static const MemoryFiles version_2 = {
    "memory.max",
    {"active_anon ", "inactive_anon ", "unevictable ", "slab_unreclaimable ", "kernel_stack ",
     "pagetables ", "sock "}};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t read_held(const char *folder, const MemoryFiles *files) {
  FILE *file = open_in(folder, "memory.stat");
  if (!file) return 0;
  size_t held = 0;
  char line[128];
  while (fgets(line, sizeof line, file)) {
    for (const char *const *key = files->held; *key; key++) {
      if (strncmp(line, *key, strlen(*key)) == 0) held += strtoull(line + strlen(*key), NULL, 10);
    }
  }
  fclose(file);
  return held;
}

static void narrow_memory(void *result, const char *folder, bool is_version_1) {
  GroupMemory *memory = result;
  const MemoryFiles *files = is_version_1 ? &version_1 : &version_2;
  const int64_t number = read_number(folder, files->limit, 0);
  if (number <= 0 || number > LARGEST_LIMIT) return;
  const size_t limit = (size_t)number;
  memory->limit = least(memory->limit, limit);
  memory->left = least(memory->left, limit - least(read_held(folder, files), limit));
}

GroupMemory control_group_memory(GroupFiles files) {
  GroupMemory memory = {PLATFORM_NO_LIMIT, PLATFORM_NO_LIMIT};
  visit_groups(files, "memory", narrow_memory, &memory);
  return memory;
}

// ---- Processor time

static void narrow_cores(void *result, const char *folder, bool is_version_1) {
  double *cores = result;
  const int64_t quota = read_number(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
  if (quota <= 0) return;
  const int64_t period = is_version_1 ? read_number(folder, "cpu.cfs_period_us", 0)
                                      : read_number(folder, "cpu.max", 1);
  if ((double)quota < *cores * (double)period) *cores = (double)quota / (double)period;
}

double control_group_cores(GroupFiles files) {
  double cores = INFINITY;
  visit_groups(files, "cpu", narrow_cores, &cores);
  return cores;
}
