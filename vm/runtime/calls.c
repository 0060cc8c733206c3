#include "vm/runtime/calls.h"

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/primitive.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/lookup.h"

enum { OS_ERROR_CODE_SLOT = 1 };

// An optimised frame's super send may be an inlined method's.
static Routine *sending_routine(Vm *vm) {
  if (!frame_is_optimized(vm->frame)) return vm->frame->routine;
  ActivationCursor innermost;
  vm->optimizer->innermost_activation(vm, vm->frame, &innermost);
  return innermost.routine;
}

Oop send_through_site(Vm *vm, SendSite *site, Frame *callee) {
  Oop *args = send_operands(callee, site->argument_count);
  args[0] = object_follow(args[0]);
  const uint32_t start_index = site->operation == OP_SEND_SUPER
                                   ? lookup_super_class_index(vm, sending_routine(vm))
                                   : oop_class_index(args[0]);
  return send_from_index(vm, site, args, start_index, true);
}

void primitive_wake_parked(Vm *vm) { events_request(vm, EVENT_WAKE_PARKED); }

bool primitive_offer_turn(Vm *vm) {
  const bool is_simulated = !vm->primitive_routine->names_primitive;
  if (is_simulated || !scheduler_should_give_way(vm)) return false;
  primitive_wake_parked(vm);
  return true;
}

static Oop error_object(Vm *vm, Oop failure) {
  if (failure == OUTCOME_FAILURE_WITH_NUMBER) return small_integer_from(vm->os_error);
  const uint32_t code = (uint32_t)(failure >> TAG_BITS);
  const Oop table = vm_special(vm, SPECIAL_PRIMITIVE_ERROR_TABLE);
  if (!oop_is_array(table) || code == 0 || code > object_slot_count(table)) {
    return code == ERROR_GENERIC ? vm_nil(vm) : small_integer_from(code);
  }
  const Oop error = object_slot_followed(table, code - 1);
  if (code != ERROR_OPERATING_SYSTEM || !oop_has_pointers(error) ||
      object_slot_count(error) <= OS_ERROR_CODE_SLOT) {
    return error;
  }
  const Oop copy = heap_clone(&vm->heap, error);
  if (copy == 0) return error;
  object_init_slot(copy, OS_ERROR_CODE_SLOT, small_integer_from(vm->os_error));
  return copy;
}

// The method gets a frame that stands at its CALL_PRIMITIVE, so resuming it tries again.
static Oop park(Vm *vm, Routine *routine, Frame *callee) {
  if (!routine->names_primitive) {
    return send_after_primitive(vm, routine, callee, primitive_fail(ERROR_INAPPROPRIATE));
  }
  Oop *args = send_operands(callee, routine->argument_count);
  frame_rebuild(vm, callee, vm->frame, routine, args[0], 0, routine->instructions, false);
  for (int32_t slot = routine->argument_count; slot < routine->temp_count; slot++) {
    *frame_slot(callee, routine, slot) = vm_nil(vm);
  }
  vm->frame = callee;
  return scheduler_park(vm);
}

Oop send_after_primitive(Vm *vm, Routine *routine, Frame *callee, Oop outcome) {
  if (outcome == OUTCOME_PARK) return park(vm, routine, callee);
  if (outcome > OUTCOME_FAILURE_WITH_NUMBER) return outcome;
  if (outcome == primitive_fail(ERROR_NO_OBJECT_MEMORY) && vm->observer != NULL)
    vm->observer->note_shortage(vm, true);
  Oop *args = send_operands(callee, routine->argument_count);
  if (routine->kind == ROUTINE_DISCARDED) {
    send_to_replacement(vm, routine, callee);
    routine = vm->callee_routine;
  }
  // A callback may have replaced the receiver.
  routine = routine_for_receiver(vm, routine, args[0]);
  if (routine->error_temp != NO_ERROR_TEMP) vm->primitive_error = error_object(vm, outcome);
  return send_call(vm, routine, args, OUTCOME_CALL_BODY);
}
