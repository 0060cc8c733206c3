#include "platform/system.h"

#include <limits.h>
#include <mach-o/dyld.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/sysctl.h>

const char *platform_executable_path(void) {
  static char path[PATH_MAX];
  char as_started[PATH_MAX];
  uint32_t size = sizeof as_started;
  if (!path[0] && (_NSGetExecutablePath(as_started, &size) != 0 || !realpath(as_started, path))) {
    path[0] = '\0';
  }
  return path;
}

bool platform_has_second_core(void) { return platform_cpu_count() > 1; }

const char *platform_os_name(void) { return "Mac OS"; }

const char *platform_cache_folder_in_home(void) { return "/Library/Caches"; }

const char *platform_os_version(void) { return "1000"; }

const char *platform_cpu_model(void) {
  static char model[256];
  size_t size = sizeof model;
  bool known = sysctlbyname("machdep.cpu.brand_string", model, &size, NULL, 0) == 0;
  return known ? model : platform_cpu_name();
}

// Process 1 is always launchd.
void platform_leave_first_process(void) {}

pid_t platform_process_that_runs(pid_t process) { return process; }
