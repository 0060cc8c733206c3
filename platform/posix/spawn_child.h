// What each system adds to posix/spawn.c.
#ifndef PLATFORM_POSIX_SPAWN_CHILD_H
#define PLATFORM_POSIX_SPAWN_CHILD_H

#include "platform/spawn.h"

enum { SPAWN_STREAM_COUNT = 3 };

// As platform_spawn, at a cost that does not grow with the heap as fork's does. `streams` stand for
// the program's, and hold no standard descriptor but in its own place.
pid_t spawn_child(const PlatformProgram *program, const int *streams);

// In a child: says why it cannot start, and exits. Callers learn of the failure from its status.
_Noreturn void spawn_fail(const PlatformProgram *program, int descriptor, int error);

#endif
