#include "platform/posix/cores.h"

int cores_current(void) { return NO_CORE; }

void cores_share(pthread_t thread, int excepted) {
  (void)thread;
  (void)excepted;
}
