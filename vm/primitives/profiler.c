// Sampling for the image's AndreasSystemProfiler: it asks for a signal after a short time, and then
// for the process that was running.
#include "vm/primitives/support.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/scheduler.h"

enum { TICKS_PER_MICROSECOND = 1000 };  // Of primitiveHighResClock.

PRIMITIVE(set_semaphore) {
  bool stops = args[1] == vm_nil(vm);
  if (!stops && !scheduler_is_semaphore(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  vm->sample_semaphore = stops ? 0 : args[1];
  vm->sampled_process = 0;
  return args[0];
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

PRIMITIVE(take_sample) {
  Oop process = vm->sampled_process;
  vm->sampled_process = 0;
  return process != 0 ? process : vm_nil(vm);
}

// Samples are never taken inside a primitive: its time goes to the code that runs next.
PRIMITIVE(sampled_primitive) { return vm_nil(vm); }

NAMED_PRIMITIVES("", {"primitiveProfilePrimitive", sampled_primitive, 0, 0},
                 {"primitiveProfileSample", take_sample, 0, 0},
                 {"primitiveProfileSemaphore", set_semaphore, 1, 1},
                 {"primitiveProfileStart", sample_after, 1, 1})
