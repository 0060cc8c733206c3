#include "platform/posix/timer.h"

#include <fcntl.h>
#include <stddef.h>
#include <sys/event.h>

int platform_timer_open(void) {
  int queue = kqueue();
  if (queue >= 0) fcntl(queue, F_SETFD, FD_CLOEXEC);
  return queue;
}

// Adding a timer that exists restarts it. NOTE_CRITICAL keeps the system from delaying it.
void platform_timer_set(int timer, int64_t delay_microseconds) {
  struct kevent setting;
  EV_SET(&setting, 0, EVFILT_TIMER, delay_microseconds ? EV_ADD | EV_ONESHOT : EV_DELETE,
         NOTE_USECONDS | NOTE_CRITICAL, delay_microseconds, NULL);
  kevent(timer, &setting, 1, NULL, 0, NULL);
}

bool platform_timer_wait(int timer) {
  struct kevent expiry;
  return kevent(timer, NULL, 0, &expiry, 1, NULL) > 0;
}
