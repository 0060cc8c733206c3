#include "platform/posix/spawn_descriptors.h"

int spawn_close_other_descriptors(posix_spawn_file_actions_t *actions, short *flags) {
  (void)actions;
  *flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
  return 0;
}
