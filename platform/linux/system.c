#include "platform/system.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "platform/linux/control_group.h"

const char *platform_executable_path(void) {
  static char path[PATH_MAX];
  if (!path[0] && !realpath("/proc/self/exe", path) &&
      !realpath((const char *)getauxval(AT_EXECFN), path)) {
    path[0] = '\0';
  }
  return path;
}

// The set is too small only for a machine of over a thousand cores. Threads that use up a quota
// early are all stopped until its period ends.
bool platform_has_second_core(void) {
  cpu_set_t allowed;
  return (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) > 1) &&
         control_group_cores(OWN_GROUP_FILES) >= 2;
}

const char *platform_os_name(void) { return "unix"; }

const char *platform_cache_folder_in_home(void) { return "/.cache"; }

const char *platform_os_version(void) { return "linux-gnu"; }

// ARM64 kernels name no model, only a part number.
const char *platform_cpu_model(void) {
  static const char *const keys[] = {"model name", "CPU part", "cpu\t"};
  static char line[256];
  FILE *file = fopen("/proc/cpuinfo", "re");
  const char *model = NULL;
  while (file && !model && fgets(line, sizeof line, file)) {
    line[strcspn(line, "\n")] = '\0';
    const char *value = strstr(line, ": ");
    for (size_t i = 0; value && i < sizeof keys / sizeof *keys; i++) {
      if (strncmp(line, keys[i], strlen(keys[i])) == 0) model = value + 2;
    }
  }
  if (file) fclose(file);
  return model ? model : platform_cpu_name();
}
