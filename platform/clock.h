// Clocks. Every function may be called from any thread.
#ifndef PLATFORM_CLOCK_H
#define PLATFORM_CLOCK_H

#include <stdint.h>

// The wall clock, since 1970. It can step in either direction.
int64_t platform_utc_microseconds(void);

// Since the process started; never steps back.
int64_t platform_monotonic_microseconds(void);

// The finest monotonic clock, for measuring. Tests never shift it.
int64_t platform_high_resolution_nanoseconds(void);

// The CPU time that the calling thread has used.
int64_t platform_thread_cpu_nanoseconds(void);

// What local time adds to UTC at a moment given in seconds since 1970, daylight saving included.
int32_t platform_time_zone_offset_seconds(int64_t utc_seconds);

// For tests: steps the wall clock, and advances the monotonic one. Steps add up.
void platform_clock_shift(int64_t utc_microseconds, int64_t monotonic_microseconds);

#endif
