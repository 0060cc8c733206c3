// A timer that calls a function on a thread of its own. Setting or cancelling it does not wake that
// thread, so an alarm that never rings costs no context switch.
#ifndef PLATFORM_ALARM_H
#define PLATFORM_ALARM_H

#include <stdint.h>

typedef struct PlatformAlarm PlatformAlarm;

// NULL, with errno, on failure.
PlatformAlarm *platform_alarm_create(void (*ring)(void *argument), void *argument);
void platform_alarm_destroy(PlatformAlarm *alarm);
// The same in a forked child, which lacks the thread and must not touch its parent's timer.
void platform_alarm_abandon(PlatformAlarm *alarm);

// Rings once after a delay, in place of any earlier setting.
void platform_alarm_set(PlatformAlarm *alarm, int64_t delay_microseconds);
void platform_alarm_cancel(PlatformAlarm *alarm);

#endif
