// Starting another program.
#ifndef PLATFORM_SPAWN_H
#define PLATFORM_SPAWN_H

#include <sys/types.h>

typedef struct PlatformProgram {
  const char *path;
  char *const *arguments;
  char *const *environment;
  const char *folder;  // NULL for the present one.
  int streams[3];      // The descriptors that become its standard ones.
} PlatformProgram;

enum { PLATFORM_CANNOT_START = 255 };

// The child has no other descriptor, and no blocked signal. Answers its identifier, or -1 with
// errno if there is no process. One that cannot start says why on its standard error and exits with
// PLATFORM_CANNOT_START.
pid_t platform_spawn(const PlatformProgram *program);

#endif
