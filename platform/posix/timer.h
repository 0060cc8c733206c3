// What each system adds to posix/alarm.c: a one-shot timer that is a descriptor.
#ifndef PLATFORM_POSIX_TIMER_H
#define PLATFORM_POSIX_TIMER_H

#include <stdbool.h>
#include <stdint.h>

// Negative on failure.
int platform_timer_open(void);

// Replaces any earlier setting; a delay of 0 cancels.
void platform_timer_set(int timer, int64_t delay_microseconds);

// Sleeps until the timer expires; false if interrupted.
bool platform_timer_wait(int timer);

#endif
