// What each system adds to posix/spawn.c.
#ifndef PLATFORM_POSIX_SPAWN_DESCRIPTORS_H
#define PLATFORM_POSIX_SPAWN_DESCRIPTORS_H

#include <spawn.h>

// Comes after the actions that set the standard streams, and keeps all others from the child. It
// may add to the attributes' `flags`. Answers 0 or an error number.
int spawn_close_other_descriptors(posix_spawn_file_actions_t *actions, short *flags);

#endif
