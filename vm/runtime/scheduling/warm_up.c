#include "vm/runtime/scheduling/warm_up.h"

#include "vm/runtime/scheduling/event_source.h"
#include "vm/runtime/sends/routine_space.h"

enum { WARM_CALLS = 2, CODE_ZONE_FRACTION = 4 };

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
  while (may_compile(vm) && vm->warm_up.next_routine < vm->routine_space->end) {
    Routine *routine = vm->routines[vm->warm_up.next_routine++];
    if (!is_warm(vm, routine)) continue;
    vm->warm_up.is_compiling = true;
    vm->baseline->compile(vm, routine);
    vm->warm_up.is_compiling = false;
    return true;
  }
  return false;
}

bool warm_up_step(Vm *vm) {
  if (vm->warm_up.is_done || !event_source_is_watching(vm->event_source)) return false;
  vm->warm_up.is_done = !heap_warm_up(&vm->heap) && !compile_next_warm_routine(vm);
  return !vm->warm_up.is_done;
}
