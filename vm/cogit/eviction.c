#include "vm/cogit/eviction.h"

#include "platform/clock.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/sends/routine_space.h"
#include "vm/runtime/sends/send.h"

// Debts are in the units of a budget: calls and loop turns. Each is some ten times what the thing
// itself costs.
enum {
  SWEEP_DEBT_PER_ZONE_BYTE = 1,
  SWEEP_DEBT_PER_ROUTINE = 64,
  RECOMPILATION_DEBT_PER_BYTE = 128,
  LEAST_BUDGET = 100,  // A stress mode's thresholds may be 0.
};

static BaselineHeader *baseline_of(const Routine *routine) {
  return (BaselineHeader *)routine->baseline;
}

static void mark_running_code(Vm *vm) {
  for (uint32_t i = 0; i < vm->stacks->segment_count; i++) {
    Frame *frame = stack_top_of(vm, &vm->stacks->segments[i]);
    for (; frame != NULL && !frame_is_sentinel(frame); frame = frame->caller) {
      if (frame_is_optimized(frame)) {
        frame_optimized_header(frame)->is_used = true;
      } else if (frame->routine->baseline != NULL) {
        baseline_of(frame->routine)->is_used = true;
      }
    }
  }
}

static void sweep_routine(Cogit *cogit, Routine *routine) {
  BaselineHeader *baseline = baseline_of(routine);
  if (baseline != NULL && baseline->is_used) {
    baseline->is_used = false;
  } else if (baseline != NULL) {
    eviction_note_evicted(routine, TIER_BASELINE);
    cogit->vm->baseline->release(cogit->vm, routine);
  }
  if (routine->tier != TIER_INTERPRETER)
    routine_set_body_entry(routine, cogit->stubs.wake, routine->tier);
}

static void sweep(Cogit *cogit) {
  Vm *vm = cogit->vm;
  const int64_t start = platform_high_resolution_nanoseconds();
  mark_running_code(vm);
  if (vm->optimizer != NULL) vm->optimizer->evict_unused(vm);
  for (uint32_t i = 1; i < vm->routine_space->end; i++) {
    if (vm->routines[i] != NULL) sweep_routine(cogit, vm->routines[i]);
  }
  cogit->zone_is_full = false;
  cogit->sweep_debt =
      (int64_t)code_zone_usage(cogit->zone).code_capacity * SWEEP_DEBT_PER_ZONE_BYTE +
      (int64_t)vm->routine_space->end * SWEEP_DEBT_PER_ROUTINE;
  vm->statistics.code_reclamations++;
  vm->statistics.code_reclamation_nanoseconds +=
      (uint64_t)(platform_high_resolution_nanoseconds() - start);
}

// Baseline code leaves some room, or a zone full of it could never be traded for optimised code.
static bool has_room(const Cogit *cogit, Tier tier) {
  enum { OPTIMIZER_FRACTION = 8 };
  if (cogit->zone_is_full) return false;
  if (tier == TIER_OPTIMIZING || cogit->vm->optimizer == NULL) return true;
  const CodeZoneUsage usage = code_zone_usage(cogit->zone);
  return usage.code_capacity - usage.code_used > usage.code_capacity / OPTIMIZER_FRACTION;
}

bool eviction_refuses(Cogit *cogit, Routine *routine, Tier tier) {
  if (!has_room(cogit, tier) && cogit->sweep_debt <= 0) sweep(cogit);
  if (has_room(cogit, tier)) return false;
  const Thresholds *thresholds = &cogit->vm->thresholds;
  const int32_t threshold = tier == TIER_BASELINE ? thresholds->baseline : thresholds->optimizer;
  routine->budget = threshold;
  cogit->sweep_debt -= threshold > LEAST_BUDGET ? threshold : LEAST_BUDGET;
  return true;
}

void eviction_note_evicted(Routine *routine, Tier tier) { routine->evicted_tiers |= 1U << tier; }

void eviction_note_compiled(Cogit *cogit, Routine *routine, Tier tier, size_t bytes) {
  if ((routine->evicted_tiers & 1U << tier) == 0) return;
  routine->evicted_tiers &= ~(1U << tier);
  cogit->sweep_debt += (int64_t)bytes * RECOMPILATION_DEBT_PER_BYTE;
}

Oop eviction_wake(Vm *vm, Routine *routine, Frame *callee) {
  const void *optimized = vm->optimizer != NULL ? vm->optimizer->use_entry(routine) : NULL;
  if (optimized != NULL) {
    routine_set_body_entry(routine, optimized, TIER_OPTIMIZING);
  } else {
    cogit_use_unoptimized_body(vm->cogit, routine);
  }
  return send_call(vm, routine, send_operands(callee, routine->argument_count), OUTCOME_CALL_BODY);
}
