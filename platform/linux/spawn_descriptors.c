#include "platform/posix/spawn_descriptors.h"

#include <unistd.h>

int spawn_close_other_descriptors(posix_spawn_file_actions_t *actions, short *flags) {
  (void)flags;
  return posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
}
