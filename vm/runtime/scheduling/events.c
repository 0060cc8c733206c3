#include "vm/runtime/scheduling/events.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/alarm.h"
#include "platform/clock.h"
#include "vm/runtime/frames/spill.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/depth_limit.h"
#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/scheduling/event_source.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/routine_space.h"

#define MICROSECONDS_FROM_1901_TO_1970 INT64_C(2177452800000000)

enum {
  EXIT_INTERRUPTED = 130,
  EXIT_TERMINATED = 143,
  // Those that can be served where no process may be switched.
  EVENTS_WITHOUT_SWITCH = EVENT_COLLECT | EVENT_PRINT_STACKS | EVENT_TERMINATE | EVENT_PROFILE |
                          EVENT_OBSERVE | EVENT_OPTIMIZER,
};

typedef struct IndexList {
  uint32_t *indices;
  size_t count;
  size_t capacity;
} IndexList;

typedef struct Events {
  uint64_t deadline;
  pthread_mutex_t lock;
  IndexList requested;  // Under the lock.
  IndexList serving;
  PlatformAlarm *sample_alarm;
  Routine *_Atomic sampled_routine;  // Of the primitive in which that rang; it may have been freed.
  // A handler can take no lock, so each signal has a place of its own.
  struct {
    _Atomic uint32_t index;
    _Atomic uint32_t count;
  } forwarded[NSIG];
} Events;

static void notify(void *vm) { events_request(vm, EVENT_POLL); }

bool events_create(Vm *vm) {
  vm->events = calloc(1, sizeof(Events));
  if (vm->events == NULL) return false;
  pthread_mutex_init(&vm->events->lock, NULL);
  vm->event_source = event_source_create(notify, vm);
  return vm->event_source != NULL;
}

void events_destroy(Vm *vm) {
  if (vm->events == NULL) return;
  if (vm->events->sample_alarm != NULL) platform_alarm_destroy(vm->events->sample_alarm);
  if (vm->event_source != NULL) event_source_destroy(vm->event_source);
  pthread_mutex_destroy(&vm->events->lock);
  free(vm->events->requested.indices);
  free(vm->events->serving.indices);
  free(vm->events);
}

// The request is stored before the limit is cleared, and the limit is set before requests are
// read, so no request can go unseen.
void events_request(Vm *vm, Event event) {
  atomic_fetch_or(&vm->pending_events, (uint32_t)event);
  atomic_store(&vm->stack_limit, 0);
  if (event != EVENT_COLLECT && event != EVENT_PROFILE) event_source_wake(vm->event_source);
}

void events_signal_external(Vm *vm, uint32_t index) {
  if (index == 0) return;
  IndexList *list = &vm->events->requested;
  pthread_mutex_lock(&vm->events->lock);
  if (list->count == list->capacity) {
    uint32_t *grown = realloc(list->indices, (list->capacity * 2 + 64) * sizeof(uint32_t));
    if (grown == NULL) abort();  // A lost signal would hang a process for ever.
    list->indices = grown;
    list->capacity = list->capacity * 2 + 64;
  }
  list->indices[list->count++] = index;
  pthread_mutex_unlock(&vm->events->lock);
  events_request(vm, EVENT_EXTERNAL_SEMAPHORES);
}

void events_signal_external_for(Vm *vm, int signal_number, uint32_t index) {
  vm->events->forwarded[signal_number].index = index;
  vm->events->forwarded[signal_number].count++;
  events_request(vm, EVENT_FORWARDED_SIGNALS);
}

static void request_forwarded_signals(Vm *vm) {
  for (int i = 0; i < NSIG; i++) {
    for (uint32_t n = atomic_exchange(&vm->events->forwarded[i].count, 0); n != 0; n--) {
      events_signal_external(vm, vm->events->forwarded[i].index);
    }
  }
}

pid_t events_fork(Vm *vm) {
  if (vm->optimizer != NULL) vm->optimizer->before_fork(vm);
  Events *events = vm->events;
  sigset_t all, saved;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &saved);  // Handlers use the event source.
  pthread_mutex_lock(&events->lock);
  const pid_t child = fork();
  pthread_mutex_unlock(&events->lock);
  if (child == 0) {
    if (events->sample_alarm != NULL) platform_alarm_abandon(events->sample_alarm);
    events->sample_alarm = NULL;
    for (int i = 0; i < NSIG; i++) events->forwarded[i].count = 0;
    if (!event_source_renew(vm->event_source)) {
      fputs("fresnel: not enough memory or descriptors for a forked image\n", stderr);
      _exit(EXIT_FAILURE);
    }
    events_request(vm, EVENT_POLL);  // The parent's helper may have been about to.
    if (vm->observer != NULL) vm->observer->note_fork(vm);
  }
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return child;
}

uint64_t events_clock(void) {
  return (uint64_t)(platform_utc_microseconds() + MICROSECONDS_FROM_1901_TO_1970);
}

void events_set_timer(Vm *vm, uint64_t deadline) {
  vm->events->deadline = deadline;
  if (deadline != 0 && deadline <= events_clock()) {
    events_request(vm, EVENT_POLL);
  } else {
    event_source_set_deadline(vm->event_source, deadline);
  }
}

// It peeks at what the VM's thread is writing, and take_sample checks what it saw.
__attribute__((no_sanitize("thread"))) static void request_sample(void *argument) {
  Vm *vm = argument;
  vm->events->sampled_routine = vm->primitive_frame != NULL ? vm->primitive_routine : NULL;
  events_request(vm, EVENT_SAMPLE);
}

static void take_sample(Vm *vm) {
  const Routine *routine = vm->events->sampled_routine;
  vm->sampled_primitive = routine_space_contains(vm, routine) ? routine->method : 0;
  vm->sampled_process = scheduler_active_process(vm);
}

bool events_sample_after(Vm *vm, int64_t microseconds) {
  PlatformAlarm **alarm = &vm->events->sample_alarm;
  if (*alarm == NULL) *alarm = platform_alarm_create(request_sample, vm);
  if (*alarm != NULL) platform_alarm_set(*alarm, microseconds);
  return *alarm != NULL;
}

static bool timer_is_due(const Events *events) {
  return events->deadline != 0 && events_clock() >= events->deadline;
}

static uint32_t take(Vm *vm, uint32_t events) {
  if ((atomic_load_explicit(&vm->pending_events, memory_order_relaxed) & events) == 0) return 0;
  return atomic_fetch_and(&vm->pending_events, ~events) & events;
}

bool events_begin_compiling(const Vm *vm) { return (vm->pending_events & EVENT_POLL) != 0; }

void events_end_compiling(Vm *vm, bool was_poll_due) {
  if (!was_poll_due && take(vm, EVENT_POLL) && !event_source_put_off_poll(vm->event_source))
    events_request(vm, EVENT_POLL);
}

void events_sleep(Vm *vm, int64_t microseconds) {
  event_source_forget_wakes(vm->event_source);
  if (vm->before_sleep != NULL) vm->before_sleep(vm);
  if ((atomic_load(&vm->pending_events) & ~(uint32_t)EVENT_PROFILE) != 0) return;
  const Oop priority = object_slot(scheduler_active_process(vm), PROCESS_PRIORITY);
  const bool is_idle = small_integer_value(priority) <= IDLE_PRIORITY;
  const int64_t start = platform_monotonic_microseconds();
  vm_set_activity(vm, ACTIVITY_IDLE);
  // An idle process that shares its priority must get to its yield, so its naps stay short.
  if (is_idle && !scheduler_has_runnable(vm)) {
    event_source_wait(vm->event_source, heap_release_unused(&vm->heap));
  } else {
    event_source_wait(vm->event_source, microseconds);
  }
  vm_set_activity(vm, ACTIVITY_RUNNING);
  vm->statistics.idle_microseconds += (uint64_t)(platform_monotonic_microseconds() - start);
  atomic_fetch_and(&vm->pending_events, ~(uint32_t)EVENT_PROFILE);
  if (timer_is_due(vm->events)) events_request(vm, EVENT_POLL);
}

static Oop signal_if_semaphore(Vm *vm, Oop semaphore, Oop value) {
  return scheduler_is_semaphore(semaphore) ? scheduler_signal(vm, semaphore, value) : value;
}

static Oop signal_external_semaphores(Vm *vm, Oop value) {
  Events *events = vm->events;
  pthread_mutex_lock(&events->lock);
  const IndexList list = events->requested;
  events->requested = events->serving;
  events->requested.count = 0;
  events->serving = list;
  pthread_mutex_unlock(&events->lock);
  const Oop table = vm_special(vm, SPECIAL_EXTERNAL_OBJECTS);
  for (size_t i = 0; i < list.count && oop_is_array(table); i++) {
    if (list.indices[i] > object_slot_count(table)) continue;
    const Oop entry = object_slot_followed(table, list.indices[i] - 1);
    // The table holds any objects that C code refers to.
    if (heap_class_of(&vm->heap, entry) == vm_special(vm, SPECIAL_CLASS_SEMAPHORE)) {
      value = signal_if_semaphore(vm, entry, value);
    }
  }
  return value;
}

static void blame_for_low_space(Vm *vm) {
  if (vm_special(vm, SPECIAL_PROCESS_SIGNALING_LOW_SPACE) == vm_nil(vm)) {
    heap_store(&vm->heap, vm->heap.special_objects, SPECIAL_PROCESS_SIGNALING_LOW_SPACE,
               scheduler_active_process(vm));
  }
}

// Pharo's watcher has a middling priority, and a culprit above that would never let it run.
static Oop signal_low_space(Vm *vm, Oop value) {
  blame_for_low_space(vm);
  const Oop semaphore = vm_special(vm, SPECIAL_LOW_SPACE_SEMAPHORE);
  const Oop watcher = scheduler_first_waiter(vm, semaphore);
  if (watcher != 0) {
    scheduler_raise_above(vm, watcher, vm_special(vm, SPECIAL_PROCESS_SIGNALING_LOW_SPACE));
  }
  return signal_if_semaphore(vm, semaphore, value);
}

Oop events_serve_switching(Vm *vm, Oop value) {
  // First, before another event switches processes.
  if (take(vm, EVENT_SAMPLE) && vm->sample_semaphore != 0) {
    take_sample(vm);
    value = signal_if_semaphore(vm, vm->sample_semaphore, value);
  }
  if (take(vm, EVENT_LOW_SPACE)) value = signal_low_space(vm, value);
  if (take(vm, EVENT_POLL)) {
    // The deadline goes first, or the poll would find it passed and ask for another.
    const bool is_due = timer_is_due(vm->events);
    if (is_due) events_set_timer(vm, 0);
    event_source_poll(vm->event_source);
    if (vm->optimizer != NULL) vm->optimizer->note_time(vm);
    if (is_due) value = signal_if_semaphore(vm, vm_special(vm, SPECIAL_TIMER_SEMAPHORE), value);
  }
  if (take(vm, EVENT_FINALIZATION)) {
    value = signal_if_semaphore(vm, vm_special(vm, SPECIAL_FINALIZATION_SEMAPHORE), value);
  }
  if (take(vm, EVENT_FORWARDED_SIGNALS)) request_forwarded_signals(vm);
  if (take(vm, EVENT_EXTERNAL_SEMAPHORES)) value = signal_external_semaphores(vm, value);
  if (take(vm, EVENT_WAKE_PARKED)) value = scheduler_wake_parked(vm, value);
  if (take(vm, EVENT_INTERRUPT)) {
    const Oop semaphore = vm_special(vm, SPECIAL_INTERRUPT_SEMAPHORE);
    if (!vm->handles_interrupts || !scheduler_is_semaphore(semaphore))
      vm_exit(vm, EXIT_INTERRUPTED);
    value = scheduler_signal(vm, semaphore, value);
  }
  return value;
}

static bool may_switch(Vm *vm) {
  const bool is_uninterruptible = vm->frame == vm->uninterruptible_frame;
  vm->uninterruptible_frame = NULL;
  return !is_uninterruptible && frame_routine(vm->frame)->marker != MARKER_UNWIND;
}

static Tier running_tier(const Vm *vm) {
  if (frame_is_optimized(vm->frame)) return TIER_OPTIMIZING;
  return vm->frame->resume == vm->resume_interpreter ? TIER_INTERPRETER : TIER_BASELINE;
}

Oop events_check(Vm *vm) {
  vm->statistics.event_checks++;
  bool can_switch = may_switch(vm);
  const uint32_t events = take(vm, EVENTS_WITHOUT_SWITCH);
  if ((events & EVENT_PROFILE) != 0) vm->statistics.tier_samples[running_tier(vm)]++;
  if ((events & EVENT_PRINT_STACKS) != 0) diagnostics_print_all_stacks(vm, stderr);
  if ((events & EVENT_OBSERVE) != 0) vm->observer->serve(vm);
  if ((events & EVENT_TERMINATE) != 0) vm_exit(vm, EXIT_TERMINATED);
  if ((events & EVENT_OPTIMIZER) != 0) vm->optimizer->serve(vm);
  if (spill_stack_if_full(vm)) {
    // A recursion through nothing but ensure: and its blocks has no other place to be stopped.
    can_switch |= (atomic_load(&vm->pending_events) & EVENT_LOW_SPACE) != 0;
  }
  if (depth_limit_is_due(vm) && depth_limit_measure(vm)) {
    blame_for_low_space(vm);
    events_request(vm, EVENT_LOW_SPACE);
    can_switch = true;
  }
  if (heap_collect_if_requested(&vm->heap)) {
    take(vm, EVENT_PROFILE);  // The collector times itself.
  }
  const Oop value = can_switch ? events_serve_switching(vm, vm_nil(vm)) : vm_nil(vm);
  stack_reset_limit(vm);
  return value;
}
