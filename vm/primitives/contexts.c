// Primitives on contexts: their stacks, and the searches behind exceptions.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/spill.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/frames/unwind.h"

static bool is_context_or_nil(const Vm *vm, Oop oop) {
  return oop == vm_nil(vm) || context_is_well_formed(oop);
}

PRIMITIVE(set_stack_pointer) {
  if (!context_is_well_formed(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!oop_is_small_integer(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  const uint64_t size = (uint64_t)small_integer_value(args[1]);
  if (context_set_stack_size(vm, args[0], size)) return args[0];
  const Oop longer = spill_lengthen(vm, args[0], size);
  if (longer == 0) return primitive_fail(ERROR_BAD_ARGUMENT);
  context_set_stack_size(vm, longer, size);
  return longer;
}

static PrimitiveError check_stack_index(Vm *vm, Oop context, Oop index) {
  if (!context_is_well_formed(context)) return ERROR_BAD_RECEIVER;
  if (!oop_is_small_integer(index)) return ERROR_BAD_ARGUMENT;
  const uint64_t offset = (uint64_t)small_integer_value(index) - 1;
  return offset < context_stack_size(vm, context) ? NO_ERROR : ERROR_BAD_INDEX;
}

static size_t slot_named(Oop index) {
  return (size_t)small_integer_value(index) - 1 + CONTEXT_FIXED_SLOTS;
}

static Oop *live_temporary(Vm *vm, Oop context, Oop index) {
  return oop_is_small_integer(index)
             ? context_live_temporary(vm, context, (uint64_t)small_integer_value(index) - 1)
             : NULL;
}

PRIMITIVE(stack_at) {
  const Oop context = args[argument_count - 1];
  const Oop index = args[argument_count];
  const Oop *temporary = live_temporary(vm, context, index);
  if (temporary != NULL) return *temporary;
  const PrimitiveError error = check_stack_index(vm, context, index);
  return error != NO_ERROR ? primitive_fail(error)
                           : context_fetch(vm, context, (uint32_t)slot_named(index));
}

PRIMITIVE(stack_at_put) {
  const Oop context = args[argument_count - 2];
  const Oop index = args[argument_count - 1];
  const Oop value = args[argument_count];
  Oop *temporary = live_temporary(vm, context, index);
  if (temporary != NULL) return *temporary = value;
  const PrimitiveError error = check_stack_index(vm, context, index);
  if (error != NO_ERROR) return primitive_fail(error);
  context_store(vm, context, (uint32_t)slot_named(index), value);
  return value;
}

PRIMITIVE(stack_size) {
  if (!context_is_well_formed(args[argument_count])) return primitive_fail(ERROR_BAD_RECEIVER);
  return small_integer_from(context_stack_size(vm, args[argument_count]));
}

PRIMITIVE(find_unwind_context) {
  if (!context_is_well_formed(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!is_context_or_nil(vm, args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  return unwind_find_protected(vm, args[0], args[1]);
}

PRIMITIVE(terminate_to) {
  if (!context_is_well_formed(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!is_context_or_nil(vm, args[1]) || args[0] == args[1])
    return primitive_fail(ERROR_BAD_ARGUMENT);
  unwind_terminate_to(vm, args[0], args[1]);
  return args[0];
}

PRIMITIVE(find_handler_context) {
  if (!context_is_well_formed(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  return unwind_find_handler(vm, args[0]);
}

PRIMITIVE(copy_v3_closure) {
  const Oop count = args[1];
  const Oop copied = args[2];
  const uint32_t class_index = heap_index_for_special(
      &vm->heap, SPECIAL_CLASS_BLOCK_CLOSURE, FORMAT_FIXED_AND_INDEXABLE, V3_CLOSURE_FIRST_COPIED);
  if (!context_is_well_formed(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!oop_is_small_integer(count) || !oop_has_pointers(copied) || oop_is_context(copied)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const Oop pc = context_fetch(vm, args[0], CONTEXT_PC);
  if (class_index == 0 || !oop_is_small_integer(pc)) return primitive_fail(ERROR_GENERIC);
  const size_t copied_count = object_slot_count(copied);
  const Oop closure = heap_new_pointers(&vm->heap, class_index, FORMAT_FIXED_AND_INDEXABLE,
                                        V3_CLOSURE_FIRST_COPIED + copied_count);
  if (closure == 0) return primitive_fail(ERROR_NO_OBJECT_MEMORY);
  object_init_slot(closure, CLOSURE_OUTER_CONTEXT, args[0]);
  // The body starts after the two-byte jump that follows the send.
  object_init_slot(closure, V3_CLOSURE_START_PC, small_integer_from(small_integer_value(pc) + 2));
  object_init_slot(closure, CLOSURE_ARGUMENT_COUNT, count);
  memcpy(object_slots(closure) + V3_CLOSURE_FIRST_COPIED, object_slots(copied),
         copied_count * sizeof(Oop));
  return closure;
}

NUMBERED_PRIMITIVES(
    {76, set_stack_pointer, 1, 1, .primitive.form = "set_stack_size"},
    {195, find_unwind_context, 1, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {196, terminate_to, 1, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {197, find_handler_context, 0, 0, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {200, copy_v3_closure, 2, 2, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {210, stack_at, 1, 2, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES, "stack_at"},
    {211, stack_at_put, 2, 3, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES,
     "stack_at_put"},
    {212, stack_size, 0, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES})
