#include "vm/insight/sampler/sampler.h"

#include <stdlib.h>

#include "platform/alarm.h"
#include "platform/clock.h"
#include "vm/insight/sampler/resolve.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/foreign_call.h"

enum { MOST_PATIENT_WORDS = SAMPLE_BUFFER_WORDS / 8 };

typedef struct Sampler {
  Resolver resolver;
  SampleBuffer buffer;
  // In words of the buffer: the samples that are in no hurry come first, and some may be named.
  size_t named_end, patient_end;
  bool has_samples_of_freed_code;  // Their frames must not be taken for those of later code.
  int64_t start_microseconds;
  uint64_t noise;
  uint64_t next_allocation;
  uint32_t collector_ticks;
  PlatformAlarm *_Atomic clock;  // NULL for allocations.
  int64_t due_microseconds;
  uint64_t words[SAMPLE_BUFFER_WORDS];
} Sampler;

// A signal may outlast the sampler that sent it, so what it shares with the clock is apart.
static Sampler *_Atomic running;
static Vm *sampled_vm;
static pthread_t vm_thread;
static atomic_bool is_signal_due;
static _Atomic uint32_t foreign_ticks;
static bool is_signal_held;

void sampler_adopt_thread(Vm *vm) {
  sampled_vm = vm;
  vm_thread = pthread_self();
  capture_adopt_thread();
}

// From half the mean to one and a half, so that no period in the program is favoured.
static uint64_t next_gap(Sampler *sampler, uint64_t mean) {
  sampler->noise = sampler->noise * UINT64_C(6364136223846793005) + 1;
  return mean / 2 + (sampler->noise >> 33) % mean;
}

// ---- Time

// Contexts may have returned by the time that they are looked at, so a sample with others than the
// last had is named at once. The rest can wait: an event check costs more than the signal does.
static void take_sample(Sampler *sampler, const PlatformRegisters *registers) {
  SampleBuffer *buffer = &sampler->buffer;
  const bool are_all_patient = sampler->patient_end == buffer->used;
  capture_interrupted(sampler->resolver.vm, registers, buffer);
  if (are_all_patient && buffer->used < MOST_PATIENT_WORDS &&
      resolver_knows_start(&sampler->resolver, buffer->last)) {
    sampler->patient_end = buffer->used;
  } else {
    events_request(sampler->resolver.vm, EVENT_OBSERVE);
  }
}

static void on_interrupt(const PlatformRegisters *registers) {
  Vm *vm = sampled_vm;
  const Activity activity = atomic_load(&vm->activity);
  is_signal_due = false;
  if (activity >= ACTIVITY_FOREIGN) return;  // A borrower may be freeing the sampler.
  Sampler *sampler = running;
  if (sampler == NULL || sampler->resolver.profile->options.of_allocations) return;
  if (activity == ACTIVITY_COLLECTING) {
    sampler->collector_ticks++;
  } else if (activity == ACTIVITY_RUNNING || activity == ACTIVITY_COMPILING ||
             activity == ACTIVITY_OPTIMIZING) {
    take_sample(sampler, registers);
  }
}

// The clock says that a signal is due and then looks at the activity, and a foreign call does the
// reverse. So either no signal is sent, or the call knows to hold it back. While one is due the
// VM's thread is not getting a core, and the tick does not count.
static void tick(Vm *vm) {
  const bool was_due = atomic_exchange(&is_signal_due, true);
  const Activity activity = atomic_load(&vm->activity);
  if (activity == ACTIVITY_FOREIGN) foreign_ticks++;
  if (was_due) return;
  if (activity == ACTIVITY_IDLE || activity >= ACTIVITY_OBSERVING) {
    is_signal_due = false;
  } else {
    platform_interrupt(vm_thread);
  }
}

void sampler_entering_foreign_code(Vm *vm) {
  atomic_fetch_or(&vm->activity, 0);  // Orders the store of the activity before what follows.
  is_signal_held = is_signal_due;
  if (is_signal_held) platform_interrupt_hold(true);
}

static void ring(void *argument) {
  Sampler *sampler = argument;
  const uint64_t mean = 1000000 / sampler->resolver.profile->options.rate;
  const int64_t now = platform_monotonic_microseconds();
  sampler->due_microseconds += (int64_t)next_gap(sampler, mean);
  if (sampler->due_microseconds <= now) sampler->due_microseconds = now + (int64_t)mean / 2;
  platform_alarm_set(sampler->clock, sampler->due_microseconds - now);
  tick(sampler->resolver.vm);
}

// The handler leaves the buffer alone during any activity but the three that it samples. A borrower
// has no need to say so.
static Activity begin_observing(Vm *vm) {
  return foreign_call_is_running(vm) ? ACTIVITY_LENT : vm_set_activity(vm, ACTIVITY_OBSERVING);
}

static void end_observing(Vm *vm, Activity before) {
  if (before != ACTIVITY_LENT) vm_set_activity(vm, before);
}

static void resolve_up_to(Sampler *sampler, size_t end,
                          void (*add)(Resolver *, const RawSample *)) {
  while (sampler->named_end < end) {
    const RawSample *sample = (const RawSample *)(sampler->words + sampler->named_end);
    add(&sampler->resolver, sample);
    sampler->named_end += raw_sample_words(sample);
  }
  if (end != sampler->buffer.used) return;
  sampler->buffer = (SampleBuffer){.words = sampler->words};
  sampler->named_end = sampler->patient_end = 0;
}

// Adds `count` samples of the present stack, and names all that there are.
static void resolve_with(Sampler *sampler, Place place, uintptr_t subject, uint32_t count) {
  Vm *vm = sampler->resolver.vm;
  const Activity before = begin_observing(vm);
  resolve_up_to(sampler, sampler->patient_end, resolver_add_with_known_start);
  if (count != 0) capture_here(vm, place, subject, count, &sampler->buffer);
  resolve_up_to(sampler, sampler->buffer.used, resolver_add);
  if (sampler->has_samples_of_freed_code) resolver_note_freed_code(&sampler->resolver);
  sampler->has_samples_of_freed_code = false;
  end_observing(vm, before);
}

void sampler_before_freeing_code(Vm *vm) {
  Sampler *sampler = running;
  if (sampler == NULL) return;
  const Activity before = begin_observing(vm);
  resolve_up_to(sampler, sampler->patient_end, resolver_add_with_known_start);
  resolver_note_freed_code(&sampler->resolver);
  sampler->has_samples_of_freed_code = sampler->buffer.used != 0;
  end_observing(vm, before);
}

void sampler_resolve(void) {
  if (running != NULL) resolve_with(running, PLACE_RUNTIME, 0, 0);
}

static void resolve_foreign_ticks(Sampler *sampler) {
  resolve_with(sampler, PLACE_FOREIGN, (uintptr_t)sampler->resolver.vm->foreign_function,
               atomic_exchange(&foreign_ticks, 0));
}

void sampler_left_foreign_code(Vm *vm) {
  if (is_signal_held) platform_interrupt_hold(false);
  is_signal_held = false;
  if (running == NULL) {
    vm->is_sampled = false;
  } else if (foreign_ticks != 0) {
    resolve_foreign_ticks(running);
  }
}

void sampler_after_collection(HeapCollection kind) {
  Sampler *sampler = running;
  if (sampler == NULL) return;
  resolver_note_collection(&sampler->resolver, kind);
  const uint32_t ticks = sampler->collector_ticks;
  sampler->collector_ticks = 0;
  resolve_with(sampler, PLACE_COLLECTOR, kind, ticks);
}

// ---- Allocation

// An object gets a sample for each of the points that fall within it, so sizes come out unbiased.
void sampler_note_allocation(Vm *vm, uint32_t class_index) {
  Sampler *sampler = running;
  uint32_t count = 0;
  for (const uint64_t end = heap_statistics(&vm->heap).allocated_bytes;
       sampler->next_allocation < end; count++)
    sampler->next_allocation += next_gap(sampler, PROFILE_BYTES_PER_SAMPLE);
  heap_watch_allocation(&vm->heap, sampler->next_allocation);
  // The contexts that a collection makes would have moved before they were named.
  if (atomic_load(&vm->activity) == ACTIVITY_COLLECTING) return;
  capture_here(vm, PLACE_ALLOCATION, class_index, count, &sampler->buffer);
  events_request(vm, EVENT_OBSERVE);
}

// ---- Starting and stopping

static void discard(Sampler *sampler) {
  running = NULL;
  heap_watch_allocation(&sampler->resolver.vm->heap, 0);
  resolver_note_collection(&sampler->resolver, HEAP_FULL_COLLECTION);
  free(sampler);
}

const char *sampler_start(Vm *vm, Profile *profile) {
  if (running != NULL) return "the VM is already being profiled";
  Sampler *sampler = calloc(1, sizeof(Sampler));
  if (sampler == NULL) return "memory is short";
  sampler->resolver.vm = vm;
  sampler->resolver.profile = profile;
  sampler->buffer.words = sampler->words;
  sampler->start_microseconds = platform_monotonic_microseconds();
  sampler->noise = vm->session_id;
  const char *slash = strrchr(vm->image_path, '/');
  if (asprintf(&profile->title, "Profile of %s", slash != NULL ? slash + 1 : vm->image_path) < 0)
    profile->title = NULL;
  running = sampler;
  if (profile->options.of_allocations) {
    sampler->next_allocation =
        heap_statistics(&vm->heap).allocated_bytes + next_gap(sampler, PROFILE_BYTES_PER_SAMPLE);
    heap_watch_allocation(&vm->heap, sampler->next_allocation);
    return NULL;
  }
  foreign_ticks = 0;
  vm->is_sampled = true;
  platform_interrupt_handle(on_interrupt);
  sampler->clock = platform_alarm_create(ring, sampler);
  if (sampler->clock == NULL) {
    discard(sampler);
    return "no thread or descriptor is left for its clock";
  }
  platform_alarm_set(sampler->clock, 1000000 / profile->options.rate);
  return NULL;
}

// vm->is_sampled stays until the next foreign call ends, since the last signal may still be due.
void sampler_stop(Vm *vm) {
  Sampler *sampler = running;
  if (sampler == NULL) return;
  const Activity before = begin_observing(vm);
  if (sampler->clock != NULL) platform_alarm_destroy(sampler->clock);
  if (before != ACTIVITY_LENT) foreign_ticks = 0;
  resolve_foreign_ticks(sampler);
  sampler->resolver.profile->microseconds =
      platform_monotonic_microseconds() - sampler->start_microseconds;
  discard(sampler);
  end_observing(vm, before);
}

void sampler_note_fork(void) {
  is_signal_due = false;
  vm_thread = pthread_self();
  if (running == NULL) return;
  if (running->clock != NULL) platform_alarm_abandon(running->clock);
  discard(running);
}
