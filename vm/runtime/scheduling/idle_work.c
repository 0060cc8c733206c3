#include "vm/runtime/scheduling/idle_work.h"

#include "vm/runtime/scheduling/event_source.h"
#include "vm/runtime/sends/routine_space.h"

enum { WARM_CALLS = 2, CODE_ZONE_FRACTION = 4, WATCHED_SLEEPS = 32 };
// With shorter sleeps than this the server is at work, and the counters serve it well.
enum { RESTFUL_SLEEP_MICROSECONDS = 4000 };

static bool is_warm(const Vm *vm, const Routine *routine) {
  return routine != NULL && routine->baseline == NULL &&
         routine->budget <= vm->thresholds.baseline - WARM_CALLS;
}

// Under stress, what gets compiled must not depend on the clock.
static bool may_compile(const Vm *vm) {
  return vm->baseline != NULL && vm->options.stress == 0 &&
         vm->statistics.machine_code_bytes < vm->statistics.code_zone_bytes / CODE_ZONE_FRACTION;
}

static bool compile_next_warm_routine(Vm *vm) {
  while (may_compile(vm) && vm->idle_work.next_routine < vm->routine_space->end) {
    Routine *routine = vm->routines[vm->idle_work.next_routine++];
    if (!is_warm(vm, routine)) continue;
    vm->baseline->compile(vm, routine);
    return true;
  }
  return false;
}

static void start_watching(Vm *vm) {
  IdleWork *idle_work = &vm->idle_work;
  idle_work->stage = vm->optimizer != NULL && may_compile(vm) ? IDLE_WORK_WATCHING : IDLE_WORK_DONE;
  idle_work->watching_since = vm->statistics.idle_microseconds;
  for (uint32_t i = 0; idle_work->stage == IDLE_WORK_WATCHING && i < vm->routine_space->end; i++) {
    const Routine *routine = vm->routines[i];
    word_vector_push(&idle_work->budgets, routine != NULL ? (uint64_t)routine->budget : 0);
  }
}

static bool optimize_next_regular_routine(Vm *vm) {
  IdleWork *idle_work = &vm->idle_work;
  while (may_compile(vm) && idle_work->next_routine < vm->routine_space->end) {
    const uint32_t index = idle_work->next_routine++;
    Routine *routine = vm->routines[index];
    const int64_t before = index < idle_work->budgets.count
                               ? (int64_t)idle_work->budgets.words[index]
                               : vm->thresholds.baseline;
    if (routine == NULL || before - routine->budget < WATCHED_SLEEPS / 2) continue;
    if (routine->baseline == NULL) vm->baseline->compile(vm, routine);
    if (routine->baseline != NULL) vm->optimizer->hot_entry(vm, routine);
    return true;
  }
  return false;
}

bool idle_work_step(Vm *vm) {
  IdleWork *idle_work = &vm->idle_work;
  if (idle_work->stage == IDLE_WORK_DONE || !event_source_is_watching(vm->event_source))
    return false;
  if (idle_work->stage == IDLE_WORK_PREPARING) {
    if (heap_warm_up(&vm->heap) || compile_next_warm_routine(vm)) return true;
    start_watching(vm);
    return false;
  }
  if (idle_work->stage == IDLE_WORK_WATCHING) {
    if (++idle_work->sleeps < WATCHED_SLEEPS) return false;
    const uint64_t slept = vm->statistics.idle_microseconds - idle_work->watching_since;
    const bool has_rested = slept >= (uint64_t)WATCHED_SLEEPS * RESTFUL_SLEEP_MICROSECONDS;
    idle_work->next_routine = has_rested ? 0 : UINT32_MAX;
    idle_work->stage = IDLE_WORK_OPTIMIZING;
  }
  if (optimize_next_regular_routine(vm)) return true;
  idle_work->stage = IDLE_WORK_DONE;
  word_vector_free(&idle_work->budgets);
  return false;
}
