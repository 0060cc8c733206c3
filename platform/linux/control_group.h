// The memory limit of a process's control groups, in either version.
#ifndef PLATFORM_LINUX_CONTROL_GROUP_H
#define PLATFORM_LINUX_CONTROL_GROUP_H

#include <stddef.h>

// `membership` is the process's cgroup file and `mount` the folder of the hierarchies. Answers
// PLATFORM_NO_LIMIT if neither its group nor any above it has a limit.
size_t control_group_memory_limit(const char *membership, const char *mount);

#endif
