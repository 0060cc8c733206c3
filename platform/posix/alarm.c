#include "platform/alarm.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/posix/timer.h"
#include "platform/signals.h"

enum { THREAD_STACK_SIZE = 256 * 1024 };

struct PlatformAlarm {
  int timer;
  pthread_t thread;
  atomic_bool stopping;
  void (*ring)(void *argument);
  void *argument;
};

static void *run_alarm(void *argument) {
  PlatformAlarm *alarm = argument;
  while (!alarm->stopping) {
    if (platform_timer_wait(alarm->timer) && !alarm->stopping) alarm->ring(alarm->argument);
  }
  return NULL;
}

PlatformAlarm *platform_alarm_create(void (*ring)(void *argument), void *argument) {
  PlatformAlarm *alarm = malloc(sizeof *alarm);
  if (!alarm) return NULL;
  *alarm = (PlatformAlarm){.timer = platform_timer_open(), .ring = ring, .argument = argument};
  if (alarm->timer >= 0) {
    if (platform_thread_start(&alarm->thread, THREAD_STACK_SIZE, run_alarm, alarm)) return alarm;
    close(alarm->timer);
  }
  free(alarm);
  return NULL;
}

void platform_alarm_destroy(PlatformAlarm *alarm) {
  alarm->stopping = true;
  platform_alarm_set(alarm, 0);
  pthread_join(alarm->thread, NULL);
  platform_alarm_abandon(alarm);
}

void platform_alarm_abandon(PlatformAlarm *alarm) {
  close(alarm->timer);
  free(alarm);
}

void platform_alarm_set(PlatformAlarm *alarm, int64_t delay_microseconds) {
  platform_timer_set(alarm->timer, delay_microseconds > 0 ? delay_microseconds : 1);
}

void platform_alarm_cancel(PlatformAlarm *alarm) { platform_timer_set(alarm->timer, 0); }
