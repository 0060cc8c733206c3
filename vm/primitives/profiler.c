// Sampling for the image's AndreasSystemProfiler: it asks for a signal after a short time, and then
// for the process that was running. Meanwhile there is no optimised code, which would hide callees.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/scheduler.h"

enum { TICKS_PER_MICROSECOND = 1000 };  // Of primitiveHighResClock.

// Unlike release_all, eviction is not held against the routines. The first marks all code as
// unused.
static void drop_optimized_code(Vm *vm) {
  frames_deoptimize_matching(vm, NULL);
  vm->optimizer->evict_unused(vm);
  vm->optimizer->evict_unused(vm);
}

PRIMITIVE(set_semaphore) {
  bool stops = args[1] == vm_nil(vm);
  if (!stops && !scheduler_is_semaphore(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  const Oop receiver = args[0];
  vm->sample_semaphore = stops ? 0 : args[1];
  vm->sampled_process = vm->sampled_primitive = 0;
  if (!stops && vm->optimizer != NULL) drop_optimized_code(vm);
  return receiver;
}

PRIMITIVE(sample_after) {
  int64_t ticks = 0;
  if (!support_to_range(args[1], 0, SMALL_INTEGER_MAX, &ticks)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return events_sample_after(vm, ticks / TICKS_PER_MICROSECOND)
             ? args[0]
             : primitive_fail(ERROR_LIMIT_EXCEEDED);
}

static Oop take(const Vm *vm, Oop *sample) {
  Oop object = *sample;
  *sample = 0;
  return object != 0 ? object : vm_nil(vm);
}

PRIMITIVE(take_sample) { return take(vm, &vm->sampled_process); }
PRIMITIVE(sampled_primitive) { return take(vm, &vm->sampled_primitive); }

NAMED_PRIMITIVES("", {"primitiveProfilePrimitive", sampled_primitive, 0, 0},
                 {"primitiveProfileSample", take_sample, 0, 0},
                 {"primitiveProfileSemaphore", set_semaphore, 1, 1},
                 {"primitiveProfileStart", sample_after, 1, 1})
