#include "platform/posix/timer.h"

#include <sys/timerfd.h>
#include <unistd.h>

int platform_timer_open(void) { return timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC); }

void platform_timer_set(int timer, int64_t delay_microseconds) {
  struct itimerspec setting = {
      .it_value = {delay_microseconds / 1000000, delay_microseconds % 1000000 * 1000}};
  timerfd_settime(timer, 0, &setting, NULL);
}

bool platform_timer_wait(int timer) {
  uint64_t expirations;
  return read(timer, &expirations, sizeof expirations) > 0;
}
