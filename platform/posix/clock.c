#include "platform/clock.h"

#include <stdatomic.h>
#include <time.h>

static _Atomic int64_t utc_shift;
static _Atomic int64_t monotonic_shift;

static int64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t platform_utc_microseconds(void) { return nanoseconds(CLOCK_REALTIME) / 1000 + utc_shift; }

// Pharo's desktop counts on a millisecond clock that starts again with each run: otherwise it puts
// off the alarms that were pending at a save by the time that has passed since.
__attribute__((constructor)) static void start_monotonic_clock(void) {
  monotonic_shift = -platform_high_resolution_nanoseconds() / 1000;
}

int64_t platform_monotonic_microseconds(void) {
  return platform_high_resolution_nanoseconds() / 1000 + monotonic_shift;
}

int64_t platform_high_resolution_nanoseconds(void) {
#ifdef __APPLE__
  return nanoseconds(CLOCK_UPTIME_RAW);  // CLOCK_MONOTONIC only has microseconds there
#else
  return nanoseconds(CLOCK_MONOTONIC);
#endif
}

int64_t platform_thread_cpu_nanoseconds(void) { return nanoseconds(CLOCK_THREAD_CPUTIME_ID); }

int32_t platform_time_zone_offset_seconds(int64_t utc_seconds) {
  time_t moment = (time_t)utc_seconds;
  struct tm local;
  return localtime_r(&moment, &local) ? (int32_t)local.tm_gmtoff : 0;
}

void platform_clock_shift(int64_t utc_microseconds, int64_t monotonic_microseconds) {
  utc_shift += utc_microseconds;
  monotonic_shift += monotonic_microseconds;
}
