// Primitive 97: saving the image.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/spill.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/scheduler.h"

enum { SINGLE_FILE_FORMAT = 4 };

// The file cannot refer to the list of parked processes, so they go in as runnable.
static void make_parked_runnable(Vm *vm) {
  if (vm->parked_processes == 0) return;
  for (Oop process; (process = scheduler_remove_first(vm, vm->parked_processes)) != 0;) {
    scheduler_make_runnable(vm, process, false);
  }
}

static Oop save_or_rescue(Vm *vm, bool is_supported) {
  SnapshotError error = {"cannot save a composed image, only a single file; nothing was changed",
                         0};
  if (is_supported && snapshot_save(&vm->heap, &vm->settings, vm->image_path, &error)) {
    snapshot_end_rescue(&vm->rescue, vm->image_path, stderr);
    return vm->heap.false_object;
  }
  fprintf(stderr, "fresnel: %s: %s\n", vm->image_path, error.message);
  snapshot_rescue(&vm->rescue, &vm->heap, &vm->settings, vm->image_path, stderr);
  return is_supported ? primitive_fail_with_os_error(vm, error.os_error)
                      : primitive_fail(ERROR_UNSUPPORTED);
}

// The saved image finds true on its stack as this primitive's answer; the running one gets false.
PRIMITIVE(save_image) {
  const bool is_supported =
      argument_count == 0 || args[1] == small_integer_from(SINGLE_FILE_FORMAT);
  make_parked_runnable(vm);
  stack_flush_all(vm);
  spill_lengthen_all(vm);

  Frame *base = vm->frame;
  if (!context_is_well_formed(base->self)) return primitive_fail(ERROR_INAPPROPRIATE);
  const uint32_t stack_size = context_plain_stack_size(base->self);
  context_push(vm, base->self, vm->heap.true_object);
  heap_store(&vm->heap, scheduler_active_process(vm), PROCESS_SUSPENDED_CONTEXT, base->self);
  const Oop outcome = save_or_rescue(vm, is_supported);
  object_init_slot(scheduler_active_process(vm), PROCESS_SUSPENDED_CONTEXT, vm_nil(vm));
  object_init_slot(base->self, CONTEXT_STACK_POINTER, small_integer_from(stack_size));
  return outcome;
}

NUMBERED_PRIMITIVES({97, save_image, 0, 1})
