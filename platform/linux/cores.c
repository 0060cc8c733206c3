#include "platform/posix/cores.h"

#include <sched.h>

int cores_current(void) { return sched_getcpu(); }

void cores_share(pthread_t thread, int excepted) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  if (excepted != NO_CORE && CPU_COUNT(&cores) > 1) CPU_CLR(excepted, &cores);
  pthread_setaffinity_np(thread, sizeof cores, &cores);
}
