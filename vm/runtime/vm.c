// The start and the end of a run.
#include "vm/runtime/vm.h"

#include <stdlib.h>
#include <unistd.h>

#include "platform/clock.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/heap_client.h"
#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/process_registry.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/routine_space.h"
#include "vm/runtime/statistics.h"

enum {
  BASELINE_THRESHOLD = 100,
  BATCH_THRESHOLD = 50,
  OPTIMIZER_THRESHOLD = 1500,
  STRESSED_OPTIMIZER_THRESHOLD = 3
};

static Thresholds thresholds_for(const VmOptions *options) {
  Thresholds thresholds = {BASELINE_THRESHOLD, BATCH_THRESHOLD, OPTIMIZER_THRESHOLD, 0};
  if ((options->stress & (STRESS_COMPILE | STRESS_OPTIMIZE)) != 0)
    thresholds.baseline = thresholds.batch = 0;
  if ((options->stress & STRESS_OPTIMIZE) != 0) thresholds.optimizer = STRESSED_OPTIMIZER_THRESHOLD;
  thresholds.renewal = thresholds.optimizer / 2 + 1;
  return thresholds;
}

Vm *vm_create(const VmOptions *options) {
  // Without machine code the four ways to resume need only be told apart.
  static const char resume_marks[4];
  Vm *vm = calloc(1, sizeof(Vm));
  if (vm == NULL) return NULL;
  vm->options = *options;
  vm->thresholds = thresholds_for(options);
  vm->print_stack = diagnostics_print_stack;
  vm->print_statistics = statistics_print;
  vm->busy_queue_bound = SIZE_MAX;
  vm->resume_interpreter_with_value = &resume_marks[0];
  vm->resume_interpreter = &resume_marks[1];
  vm->resume_base_with_value = &resume_marks[2];
  vm->resume_base = &resume_marks[3];
  vm->statistics.start_microseconds = events_clock();
  const uint64_t noise = (uint64_t)platform_high_resolution_nanoseconds() ^ events_clock();
  vm->session_id =
      (uint32_t)((noise + (uint64_t)getpid()) * UINT64_C(0x9E3779B97F4A7C15) >> 33) | 1;
  vm->image_path = strdup(options->image_path != NULL ? options->image_path : "");
  if (vm->image_path == NULL || !lookups_create(vm) || !events_create(vm) || !stack_create(vm) ||
      !routine_space_create(vm)) {
    vm_destroy(vm);
    return NULL;
  }
  return vm;
}

static bool has_class_at(const Vm *vm, uint32_t index) {
  const Oop class_object = heap_class_at(&vm->heap, index);
  return class_object != 0 && oop_has_class_shape(class_object);
}

const char *vm_boot(Vm *vm) {
  if (!oop_is_array(vm->heap.special_objects) ||
      object_slot_count(vm->heap.special_objects) <= SPECIAL_PRIMITIVE_ERROR_TABLE) {
    return "its special objects array is missing or too short";
  }
  if (!has_class_at(vm, CLASS_INDEX_SMALL_INTEGER) || !has_class_at(vm, CLASS_INDEX_CONTEXT) ||
      !has_class_at(vm, CLASS_INDEX_ARRAY)) {
    return "its class table lacks SmallInteger, Context or Array";
  }
  if (scheduler_object(vm) == 0) return "it has no process scheduler";
  const Oop context = object_slot_followed(scheduler_active_process(vm), PROCESS_SUSPENDED_CONTEXT);
  if (!context_is_well_formed(context)) return "its active process has nothing to run";
  vm->primitive_error = vm_nil(vm);
  process_registry_add_loaded(vm, scheduler_active_process(vm));
  heap_client_install(vm);
  if (vm->options.print_statistics) statistics_start_sampling(vm);
  return NULL;
}

void vm_destroy(Vm *vm) {
  routine_space_destroy(vm);
  stack_destroy(vm);
  events_destroy(vm);
  if (vm->heap.state != NULL) heap_destroy(&vm->heap);
  lookups_destroy(vm->lookups);
  process_registry_destroy(vm);
  word_vector_free(&vm->forwarded);
  free(vm->image_path);
  free(vm);
}
