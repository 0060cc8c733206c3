// An idle VM sleeps in the poller. A busy one cannot, so an alarm tells it when to poll: at the
// deadline, and every few milliseconds while descriptors are watched. Polling in batches bounds
// the cost under load, where a notice for each arrival would mean a context switch for each.
#include "vm/runtime/scheduling/event_source.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "platform/alarm.h"
#include "platform/clock.h"
#include "platform/poller.h"

// In microseconds.
enum {
  SHORTEST_POLL_INTERVAL = 1000,  // while descriptors keep becoming ready
  LONGEST_POLL_INTERVAL = 4000,
  PUT_OFF_INTERVAL = 200,
  WAKE_UP_ALLOWANCE = 3000,        // for a sleeper to wake, do a little and sleep again
  CLOCK_CHECK_INTERVAL = 1000000,  // nothing announces a step of the wall clock
};

// Where the compiler shares the core, one compilation can stop the same place several times.
enum { MOST_PUT_OFFS = 16 };

static const int64_t NEVER = INT64_MAX;
static const int64_t MICROSECONDS_FROM_1901_TO_1970 = INT64_C(2177452800) * 1000000;

_Static_assert((int)IO_READABLE == (int)PLATFORM_POLL_READ &&
                   (int)IO_WRITABLE == (int)PLATFORM_POLL_WRITE &&
                   (int)IO_BROKEN == (int)PLATFORM_POLL_BROKEN,
               "interests pass to the poller unchanged");

typedef struct Watch {
  uint32_t interests;
  IoHandler handler;
  void *data;
} Watch;

struct EventSource {
  PlatformPoller *poller;
  void (*notify)(void *);
  void *argument;

  Watch *watches;  // by descriptor
  size_t capacity;
  size_t watched_count;  // of those with interests
  uint64_t deadline;

  PlatformAlarm *alarm;
  int64_t alarm_time;  // monotonic; meaningful while alarm_is_set
  int64_t poll_interval;
  bool sleeps_long;
  uint32_t put_offs;  // Of the poll that is to come.

  bool has_just_polled;  // A wait ran into the deadline, and no poll has followed yet.

  // Shared with other threads. Each side writes its flag before it reads the other's.
  atomic_bool alarm_is_set;
  atomic_bool notified;
  atomic_bool waiting;
  atomic_bool woken;
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static void notify_once(EventSource *source) {
  if (!atomic_exchange(&source->notified, true)) source->notify(source->argument);
}

static void ring(void *argument) {
  EventSource *source = argument;
  source->alarm_is_set = false;
  if (!source->waiting) notify_once(source);
}

// How long until the clock should next be compared with the deadline; 0 once that has come.
static int64_t time_to_deadline(const EventSource *source) {
  if (!source->deadline) return NEVER;
  uint64_t now = (uint64_t)(platform_utc_microseconds() + MICROSECONDS_FROM_1901_TO_1970);
  uint64_t left = source->deadline > now ? source->deadline - now : 0;
  return left < CLOCK_CHECK_INTERVAL ? (int64_t)left : CLOCK_CHECK_INTERVAL;
}

static void set_alarm(EventSource *source, int64_t now, int64_t delay) {
  source->alarm_time = now + delay;
  source->alarm_is_set = true;
  platform_alarm_set(source->alarm, delay);
}

// An alarm that would ring sooner than needed is left alone: the poll that follows sets the next.
static void schedule_alarm(EventSource *source) {
  int64_t delay = time_to_deadline(source);
  if (delay == 0) {
    notify_once(source);
    delay = LONGEST_POLL_INTERVAL;
  }
  if (source->watched_count) delay = least(delay, source->poll_interval);
  if (delay == NEVER) return;
  int64_t now = platform_high_resolution_nanoseconds() / 1000;
  if (source->alarm_is_set && source->alarm_time <= now + delay) return;
  if (!source->alarm) source->alarm = platform_alarm_create(ring, source);
  if (!source->alarm) return;  // Out of threads: events wait until the VM is idle.
  set_alarm(source, now, delay);
}

// A sleeper must not have the alarm's thread woken. Moved to just past the deadline, the alarm need
// not be set again on waking, which makes one system call where cancelling it would make two.
static void put_off_alarm(EventSource *source) {
  if (!atomic_exchange(&source->alarm_is_set, false)) return;
  int64_t delay = time_to_deadline(source);
  if (delay < CLOCK_CHECK_INTERVAL) {
    set_alarm(source, platform_high_resolution_nanoseconds() / 1000, delay + WAKE_UP_ALLOWANCE);
  } else {
    platform_alarm_cancel(source->alarm);
  }
}

EventSource *event_source_create(void (*notify)(void *), void *argument) {
  EventSource *source = calloc(1, sizeof *source);
  if (!source) return NULL;
  source->poller = platform_poller_create();
  if (!source->poller) {
    free(source);
    return NULL;
  }
  source->notify = notify;
  source->argument = argument;
  source->poll_interval = SHORTEST_POLL_INTERVAL;
  return source;
}

void event_source_destroy(EventSource *source) {
  if (source->alarm) platform_alarm_destroy(source->alarm);
  platform_poller_destroy(source->poller);
  free(source->watches);
  free(source);
}

bool event_source_renew(EventSource *source) {
  if (source->alarm) platform_alarm_abandon(source->alarm);
  source->alarm = NULL;
  source->alarm_is_set = false;
  platform_poller_destroy(source->poller);
  source->poller = platform_poller_create();
  if (!source->poller) return false;
  for (size_t i = 0; i < source->capacity; i++) {
    const uint32_t interests = source->watches[i].interests;
    if (interests) platform_poller_arm(source->poller, (int)i, interests);
  }
  schedule_alarm(source);
  return true;
}

static bool make_room(EventSource *source, size_t descriptor) {
  if (descriptor < source->capacity) return true;
  size_t capacity = 2 * descriptor + 64;
  Watch *watches = realloc(source->watches, capacity * sizeof *watches);
  if (!watches) return false;
  memset(watches + source->capacity, 0, (capacity - source->capacity) * sizeof *watches);
  source->watches = watches;
  source->capacity = capacity;
  return true;
}

static void set_interests(EventSource *source, Watch *watch, uint32_t interests) {
  source->watched_count += (interests != 0) - (watch->interests != 0);
  watch->interests = interests;
}

bool event_source_watch(EventSource *source, int descriptor, uint32_t interests, IoHandler handler,
                        void *data) {
  if (descriptor < 0) {
    errno = EBADF;
    return false;
  }
  if (!make_room(source, (size_t)descriptor)) return false;
  Watch *watch = &source->watches[descriptor];
  interests |= watch->interests;
  if (interests != watch->interests) {
    if (!platform_poller_arm(source->poller, descriptor, interests)) return false;
    set_interests(source, watch, interests);
    if (source->watched_count == 1) schedule_alarm(source);
  }
  watch->handler = handler;
  watch->data = data;
  return true;
}

void event_source_forget(EventSource *source, int descriptor) {
  if ((size_t)descriptor >= source->capacity || !source->watches[descriptor].handler) return;
  platform_poller_forget(source->poller, descriptor);
  set_interests(source, &source->watches[descriptor], 0);
  source->watches[descriptor].handler = NULL;
}

void event_source_set_deadline(EventSource *source, uint64_t deadline) {
  source->deadline = deadline;
  schedule_alarm(source);
}

// Answers whether a handler ran. An earlier handler may have forgotten this descriptor.
static bool dispatch(EventSource *source, PlatformPollEvent event) {
  Watch *watch = &source->watches[event.descriptor];
  if (!watch->interests) return false;
  uint32_t ready = watch->interests & event.ready;
  if (event.ready & IO_BROKEN) ready = watch->interests | IO_BROKEN;
  uint32_t remaining = watch->interests & ~ready;
  if (remaining && !platform_poller_arm(source->poller, event.descriptor, remaining)) {
    ready |= remaining | IO_BROKEN;
    remaining = 0;
  }
  set_interests(source, watch, remaining);
  if (ready) watch->handler(watch->data, event.descriptor, ready);
  return ready != 0;
}

static bool run_handlers(EventSource *source, int64_t timeout) {
  PlatformPollEvent events[PLATFORM_POLL_BATCH];
  int count = platform_poller_wait(source->poller, timeout == NEVER ? -1 : timeout, events);
  bool any_ran = false;
  for (int i = 0; i < count; i++) any_ran |= dispatch(source, events[i]);
  source->poll_interval =
      any_ran ? SHORTEST_POLL_INTERVAL : least(2 * source->poll_interval, LONGEST_POLL_INTERVAL);
  return any_ran;
}

void event_source_poll(EventSource *source) {
  source->notified = false;
  source->put_offs = 0;
  if (source->watched_count && !source->has_just_polled) run_handlers(source, 0);
  source->has_just_polled = false;
  schedule_alarm(source);
}

bool event_source_put_off_poll(EventSource *source) {
  if (!source->alarm || source->put_offs == MOST_PUT_OFFS) return false;
  source->put_offs++;
  source->notified = false;
  set_alarm(source, platform_high_resolution_nanoseconds() / 1000, PUT_OFF_INTERVAL);
  return true;
}

void event_source_wait(EventSource *source, int64_t microseconds) {
  source->waiting = true;
  // A loaded server sleeps often and briefly, and an alarm left running costs it less than a
  // system call for each sleep.
  if (source->sleeps_long) put_off_alarm(source);
  int64_t start = platform_monotonic_microseconds();
  int64_t slept = 0;
  for (bool done = false; !done;) {
    int64_t left = microseconds < 0 ? NEVER : microseconds - slept;
    int64_t timeout = source->woken ? 0 : least(left, time_to_deadline(source));
    done = run_handlers(source, timeout);
    slept = platform_monotonic_microseconds() - start;
    source->has_just_polled = time_to_deadline(source) == 0;
    done |= atomic_exchange(&source->woken, false) || source->has_just_polled ||
            (microseconds >= 0 && slept >= microseconds);
  }
  source->sleeps_long = slept > LONGEST_POLL_INTERVAL;
  source->waiting = false;
  schedule_alarm(source);
}

void event_source_wake(EventSource *source) {
  source->woken = true;
  if (source->waiting) platform_poller_wake(source->poller);
}

void event_source_forget_wakes(EventSource *source) { source->woken = false; }
