// Primitives that run other code: blocks, perform:, given methods, and other primitives.
#include "vm/primitives/support.h"
#include "vm/runtime/changes.h"
#include "vm/runtime/frames/context.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/routine_space.h"
#include "vm/runtime/sends/send.h"

enum {
  MAX_SPREAD_ARGUMENTS = 64,
  MAX_NESTED_TRIES = 512,
};

static bool is_argument_array(Oop oop) {
  return oop_is_array(oop) && object_slot_count(oop) <= MAX_SPREAD_ARGUMENTS;
}

static uint32_t spread(Oop *args, Oop receiver, Oop array) {
  const uint32_t count = (uint32_t)object_slot_count(array);
  args[0] = receiver;
  for (uint32_t i = 0; i < count; i++) args[1 + i] = object_slot_followed(array, i);
  return count;
}

PRIMITIVE(value) {
  Routine *routine = routine_to_evaluate(vm, args[0], argument_count);
  if (routine == NULL) return primitive_fail(ERROR_GENERIC);
  return send_call(vm, routine, args, OUTCOME_CALL_BODY);
}

PRIMITIVE(value_without_switch) {
  const Oop outcome = value(vm, args, argument_count);
  if (outcome == OUTCOME_CALL_BODY) vm->uninterruptible_frame = vm->callee_frame;
  return outcome;
}

PRIMITIVE(value_with_arguments) {
  Routine *routine =
      oop_is_array(args[1]) ? routine_to_evaluate(vm, args[0], object_slot_count(args[1])) : NULL;
  if (routine == NULL) return primitive_fail(ERROR_GENERIC);
  spread(args, args[0], args[1]);
  return send_call(vm, routine, args, OUTCOME_CALL_BODY);
}

// Calls what the lookup found; with no routine, sends doesNotUnderstand: or its kin.
static Oop perform_found(Vm *vm, Routine *routine, uint32_t class_index, Oop selector, Oop *args,
                         uint32_t argument_count) {
  if (routine != NULL) {
    return send_call(vm, routine_for_receiver(vm, routine, args[0]), args, OUTCOME_CALL);
  }
  return send_from_class(vm, heap_class_at(&vm->heap, class_index), selector, args, argument_count);
}

PRIMITIVE(perform) {
  const Oop selector = args[1];
  const uint32_t class_index = oop_class_index(args[0]);
  const uint32_t count = argument_count - 1;
  Routine *routine = lookup_routine(vm, class_index, selector);
  if (routine != NULL && routine->argument_count != count) {
    return primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  }
  for (uint32_t i = 1; i <= count; i++) args[i] = args[i + 1];
  return perform_found(vm, routine, class_index, selector, args, count);
}

// `operands` are the receiver, the selector and the argument array.
static Oop perform_array(Vm *vm, Oop *args, const Oop *operands, uint32_t class_index) {
  const Oop selector = operands[1];
  if (!is_argument_array(operands[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  Routine *routine = lookup_routine(vm, class_index, selector);
  if (routine != NULL && routine->argument_count != object_slot_count(operands[2])) {
    return primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  }
  return perform_found(vm, routine, class_index, selector, args,
                       spread(args, operands[0], operands[2]));
}

PRIMITIVE(perform_with_arguments) {
  const Oop *operands = args + argument_count - 2;
  return perform_array(vm, args, operands, oop_class_index(operands[0]));
}

PRIMITIVE(perform_in_superclass) {
  const Oop *operands = args + argument_count - 3;
  Oop ancestor = heap_class_of(&vm->heap, operands[0]);
  for (int depth = 0;
       ancestor != operands[3] && heap_is_class(&vm->heap, ancestor) && depth < LOOKUP_MAX_CLASSES;
       depth++) {
    ancestor = object_slot_followed(ancestor, CLASS_SUPERCLASS);
  }
  if (ancestor != operands[3] || !heap_is_class(&vm->heap, ancestor)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const uint32_t class_index = heap_class_index(&vm->heap, ancestor);
  if (class_index == 0) return primitive_fail(ERROR_LIMIT_EXCEEDED);
  return perform_array(vm, args, operands, class_index);
}

static Oop run_method(Vm *vm, Oop method, Oop *args) {
  return send_call(vm, routine_for_receiver(vm, routine_of_method(vm, method), args[0]), args,
                   OUTCOME_CALL);
}

PRIMITIVE(execute_method_with_array) {
  const Oop method = args[argument_count];
  const Oop array = args[argument_count - 1];
  if (!oop_is_compiled_code(method) || !oop_is_array(array))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  if (method_argument_count(method) != object_slot_count(array)) {
    return primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  }
  spread(args, args[argument_count - 2], array);
  return run_method(vm, method, args);
}

PRIMITIVE(execute_method) {
  const Oop method = args[argument_count];
  if (!oop_is_compiled_code(method)) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (method_argument_count(method) != argument_count - 1) {
    return primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  }
  return run_method(vm, method, args);
}

// The operands go above the trying primitive's own, which stay intact for a failure.
static Oop try_function(Vm *vm, PrimitiveFunction function, Oop receiver, Oop array) {
  const uint32_t outer_spread = vm->primitive_spread;
  if (outer_spread > MAX_NESTED_TRIES) return primitive_fail(ERROR_LIMIT_EXCEEDED);
  Oop *operands = (Oop *)vm->primitive_frame + outer_spread;
  const uint32_t count = spread(operands, receiver, array);
  vm->primitive_spread += count + 1;
  const Oop outcome = function(vm, operands, count);
  vm->primitive_spread = outer_spread;
  return outcome;
}

static Oop try_quick_answer(Vm *vm, QuickAnswer answer, Oop receiver) {
  if (answer.kind == ROUTINE_QUICK_SELF) return receiver;
  if (answer.kind == ROUTINE_QUICK_CONSTANT) return answer.constant;
  if (!oop_has_pointers(receiver) || answer.field >= object_slot_count(receiver)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  return oop_is_context(receiver) ? context_fetch(vm, receiver, answer.field)
                                  : object_slot(receiver, answer.field);
}

PRIMITIVE(try_numbered_primitive) {
  const Oop receiver = args[argument_count - 2];
  const Oop array = args[argument_count];
  int64_t number = 0;
  if (!support_to_range(args[argument_count - 1], 0, UINT16_MAX, &number) ||
      !is_argument_array(array)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const size_t count = object_slot_count(array);
  const QuickAnswer answer = primitive_quick_answer(vm, (uint32_t)number);
  if (answer.kind != ROUTINE_PLAIN) {
    return count == 0 ? try_quick_answer(vm, answer, receiver)
                      : primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  }
  const Primitive *primitive = primitive_find_numbered((uint32_t)number);
  if (primitive == NULL) return primitive_fail(ERROR_GENERIC);
  if (!primitive_takes(primitive, count)) return primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  return try_function(vm, primitive->function, receiver, array);
}

// A nil error would mean that this primitive is missing, so the tried one's becomes -1. Lower
// numbers are faults in these operands.
static Oop fail_to_try(Vm *vm, int64_t code) {
  vm->os_error = code;
  return OUTCOME_FAILURE_WITH_NUMBER;
}

PRIMITIVE(try_named_primitive) {
  const Oop method = args[1];
  if (!oop_is_compiled_code(method) || !is_argument_array(args[3])) return fail_to_try(vm, -2);
  const Routine *routine = routine_of_method(vm, method);
  if (!routine->names_primitive) return fail_to_try(vm, -3);
  if (routine->argument_count != object_slot_count(args[3])) return fail_to_try(vm, -2);
  const Oop outcome = try_function(vm, routine->primitive->function, args[2], args[3]);
  return outcome == primitive_fail(ERROR_GENERIC) || outcome == OUTCOME_PARK ? fail_to_try(vm, -1)
                                                                             : outcome;
}

PRIMITIVE(flush_all_caches) {
  lookup_flush_stale_classes(vm);
  return args[0];
}

PRIMITIVE(flush_method) {
  if (!oop_is_compiled_code(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  for (const Routine *routine = routine_space_find(vm, args[0]); routine != NULL;
       routine = routine->next_variant) {
    lookup_flush_routine(vm, routine);
  }
  return args[0];
}

PRIMITIVE(flush_selector) {
  lookup_flush_selector(vm, args[0]);
  return args[0];
}

// Baseline code assumes nothing, so only optimised code has anything to forget.
PRIMITIVE(drop_machine_code) {
  if (vm->optimizer != NULL) vm->optimizer->release_all(vm);
  lookup_flush_stale_classes(vm);
  return args[0];
}

PRIMITIVE(drop_method_code) {
  if (!oop_is_compiled_code(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  changes_discard_routines(vm, args[0]);
  return args[0];
}

NUMBERED_PRIMITIVES(
    {83, perform, 1, 15, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES, "perform"},
    {84, perform_with_arguments, 2, 3, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {89, flush_all_caches, 0, 0},
    {100, perform_in_superclass, 3, 4, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {116, flush_method, 0, 0}, {118, try_numbered_primitive, 2, 3}, {119, flush_selector, 0, 0},
    {188, execute_method_with_array, 2, 4,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {189, execute_method, 1, 15, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {201, value, 0, 0, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {202, value, 1, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {203, value, 2, 2, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {204, value, 3, 3, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {205, value, 4, 15, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {206, value_with_arguments, 1, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {207, value, 0, 15, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES, "block_value",
     BLOCK_MAY_BE_INTERRUPTED},
    {208, value_with_arguments, 1, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {209, value_without_switch, 0, 15, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES,
     "block_value", BLOCK_STARTS_UNINTERRUPTED},
    {214, drop_machine_code, 0, 0}, {215, drop_method_code, 0, 0}, {218, try_named_primitive, 3, 3},
    {221, value_without_switch, 0, 0, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {222, value_without_switch, 1, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES})
