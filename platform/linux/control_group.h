// What a process's control groups allow it, in either version.
#ifndef PLATFORM_LINUX_CONTROL_GROUP_H
#define PLATFORM_LINUX_CONTROL_GROUP_H

#include <stddef.h>

typedef struct GroupFiles {
  const char *membership;  // The process's cgroup file.
  const char *mount;       // The folder of the hierarchies.
} GroupFiles;

#define OWN_GROUP_FILES ((GroupFiles){"/proc/self/cgroup", "/sys/fs/cgroup"})

// Each is the least over the process's group and those above it, or PLATFORM_NO_LIMIT.
typedef struct GroupMemory {
  size_t limit;
  size_t left;  // Caches count as free, since the kernel gives them up before it kills.
} GroupMemory;

GroupMemory control_group_memory(GroupFiles files);

// How many cores the least quota of processor time would keep busy; infinite without one.
double control_group_cores(GroupFiles files);

#endif
