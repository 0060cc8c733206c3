// The memory of a process's control groups, in either version.
#ifndef PLATFORM_LINUX_CONTROL_GROUP_H
#define PLATFORM_LINUX_CONTROL_GROUP_H

#include <stddef.h>

// Each is the least over the process's group and those above it, or PLATFORM_NO_LIMIT.
typedef struct GroupMemory {
  size_t limit;
  size_t left;  // Caches count as free, since the kernel gives them up before it kills.
} GroupMemory;

// `membership` is the process's cgroup file and `mount` the folder of the hierarchies.
GroupMemory control_group_memory(const char *membership, const char *mount);

#endif
