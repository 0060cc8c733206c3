// What an object is: identity, hash, class, and whether it is read-only.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/stack.h"

PRIMITIVE(identical) { return vm_boolean(vm, args[argument_count - 1] == args[argument_count]); }

PRIMITIVE(not_identical) {
  return vm_boolean(vm, args[argument_count - 1] != args[argument_count]);
}

PRIMITIVE(class_of) { return heap_class_at(&vm->heap, oop_class_index(args[argument_count])); }

// ---- Hashes and immediates ----

PRIMITIVE(identity_hash) {
  Oop object = args[argument_count];
  if (oop_is_immediate(object)) return primitive_fail(ERROR_GENERIC);
  return small_integer_from(heap_identity_hash(&vm->heap, object));
}

// A class's hash is its index in the class table.
PRIMITIVE(class_hash) {
  Oop object = args[argument_count];
  if (oop_is_immediate(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  uint32_t hash = object_hash(object);
  if (hash != 0) return small_integer_from(hash);
  if (!oop_has_pointers(object) || object_slot_count(object) < CLASS_MINIMUM_SLOTS ||
      oop_is_context(object)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  hash = heap_enter_class(&vm->heap, object);
  return hash != 0 ? small_integer_from(hash) : primitive_fail(ERROR_LIMIT_EXCEEDED);
}

PRIMITIVE(largest_hash) { return small_integer_from(HEADER_HASH_MASK); }

PRIMITIVE(as_character) {
  int64_t code = 0;
  if (!support_to_range(args[argument_count], 0, CHARACTER_MAX, &code)) {
    return primitive_fail(argument_count == 0 ? ERROR_BAD_RECEIVER : ERROR_BAD_ARGUMENT);
  }
  return character_from((uint32_t)code);
}

PRIMITIVE(immediate_as_integer) {
  Oop value = args[argument_count];
  if (oop_is_small_integer(value)) return value;
  if (oop_is_character(value)) return small_integer_from(character_value(value));
  if (!oop_is_small_float(value)) return primitive_fail(ERROR_BAD_RECEIVER);
  // The float's sign, which is the payload's lowest bit, becomes the integer's.
  bool negative = ((value >> TAG_BITS) & 1) != 0;
  return small_integer_from((int64_t)(value >> (TAG_BITS + 1)) +
                            (negative ? SMALL_INTEGER_MIN : 0));
}

// ---- Changing class ----

// The format that `object` would have as an instance of the class.
static PrimitiveError find_new_format(Oop object, Oop class_object, uint32_t *format) {
  uint32_t old_format = object_format(object);
  *format = class_instance_format(class_object);
  if (format_is_pointers(*format)) {
    if (!format_is_pointers(old_format)) return ERROR_INAPPROPRIATE;
    size_t slots = object_slot_count(object);
    size_t fixed = class_fixed_slot_count(class_object);
    bool fits = format_is_indexable(*format) ? slots >= fixed : slots == fixed;
    return fits && (*format != FORMAT_EPHEMERON || slots > 0) ? NO_ERROR : ERROR_BAD_RECEIVER;
  }
  if (*format == FORMAT_COMPILED_CODE && format_is_compiled_code(old_format)) {
    *format = old_format;
    return NO_ERROR;
  }
  if (!format_is_bits(*format) || !format_is_bits(old_format)) return ERROR_INAPPROPRIATE;
  if (format_unused_elements(*format) != 0) return ERROR_BAD_ARGUMENT;
  uint32_t shift = format_element_shift(*format);
  size_t unused_bytes = -object_byte_count(object) % OBJECT_SLOT_BYTES;
  if (unused_bytes % (1U << shift) != 0) return ERROR_BAD_RECEIVER;
  *format += (uint32_t)(unused_bytes >> shift);
  return NO_ERROR;
}

// Its slots above the stack pointer hold garbage, which the collector would then trace.
static void stop_being_context(Vm *vm, Oop context) {
  context_make_plain(vm, context);
  for (size_t i = object_pointer_slot_count(context); i < object_slot_count(context); i++) {
    object_init_slot(context, i, vm_nil(vm));
  }
}

// An integer as sender would tie it to a frame, and the VM writes to contexts without telling what
// watches them. Methods that are running on it will check their fields when they go on.
static bool start_being_context(Vm *vm, Oop object) {
  if (oop_is_small_integer(object_slot_followed(object, CONTEXT_SENDER)) ||
      object_has_flag(object, HEADER_WATCHED) || object == vm->heap.special_objects ||
      heap_class_at(&vm->heap, object_hash(object)) == object) {
    return false;
  }
  stack_flush_suspended(vm);
  stack_flush(vm, vm->stacks->current);
  return true;
}

static PrimitiveError change_class(Vm *vm, Oop object, Oop class_object) {
  if (object_is_immutable(object)) return ERROR_NO_MODIFICATION;
  if (class_object == 0 || !oop_has_class_shape(class_object)) return ERROR_BAD_ARGUMENT;
  uint32_t format = 0;
  PrimitiveError error = find_new_format(object, class_object, &format);
  if (error != NO_ERROR) return error;
  if (heap_class_index(&vm->heap, class_object) == 0) return ERROR_LIMIT_EXCEEDED;
  uint32_t index =
      heap_index_for_instance(&vm->heap, class_object, format, object_slot_count(object));
  if (index == 0) return ERROR_INAPPROPRIATE;
  if (index == object_class_index(object) && format == object_format(object)) return NO_ERROR;
  // As become does: no image outlives it, and compiled code takes these three for constants.
  if (object == vm_nil(vm) || object == vm_boolean(vm, true) || object == vm_boolean(vm, false)) {
    return ERROR_INAPPROPRIATE;
  }
  if (index == CLASS_INDEX_CONTEXT && !start_being_context(vm, object)) return ERROR_INAPPROPRIATE;
  if (oop_is_context(object)) stop_being_context(vm, object);
  primitive_note_shape_change(vm, object);
  frames_deoptimize_holding(vm, &object, 1);
  heap_change_class(&vm->heap, object, index, format);
  return NO_ERROR;
}

PRIMITIVE(change_class_to_that_of) {
  Oop object = args[argument_count - 1];
  Oop example = args[argument_count];
  if (oop_is_immediate(object) || oop_is_immediate(example)) return primitive_fail(ERROR_GENERIC);
  PrimitiveError error = change_class(vm, object, heap_class_of(&vm->heap, example));
  return error == NO_ERROR ? args[0] : primitive_fail(error);
}

PRIMITIVE(adopt_instance) {
  Oop object = args[argument_count];
  if (oop_is_immediate(object) || (argument_count > 1 && !oop_has_class_shape(args[1]))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  // Here the class is the receiver and the object the argument.
  PrimitiveError error = change_class(vm, object, args[argument_count - 1]);
  if (error == ERROR_BAD_RECEIVER) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (error == ERROR_BAD_ARGUMENT) return primitive_fail(ERROR_BAD_RECEIVER);
  return error == NO_ERROR ? args[0] : primitive_fail(error);
}

// ---- Read-only objects ----

// nil if there is no such slot.
static Oop slot_or_nil(const Vm *vm, Oop object, size_t index) {
  return oop_has_pointers(object) && index < object_slot_count(object)
             ? object_slot_followed(object, index)
             : vm_nil(vm);
}

// The VM writes to these without asking.
static bool must_stay_writable(Vm *vm, Oop object) {
  uint32_t format = object_format(object);
  if (!format_is_pointers(format)) return false;
  if (oop_is_context(object) || format == FORMAT_WEAK || format == FORMAT_EPHEMERON ||
      heap_class_of(&vm->heap, object) == vm_special(vm, SPECIAL_CLASS_SEMAPHORE)) {
    return true;
  }
  Oop scheduler = slot_or_nil(vm, vm_special(vm, SPECIAL_SCHEDULER_ASSOCIATION), ASSOCIATION_VALUE);
  if (scheduler == vm_nil(vm)) return false;
  Oop lists = slot_or_nil(vm, scheduler, SCHEDULER_PROCESS_LISTS);
  uint32_t index = object_class_index(object);
  return object == scheduler || object == lists ||
         index == oop_class_index(slot_or_nil(vm, lists, 0)) ||
         index == oop_class_index(slot_or_nil(vm, scheduler, SCHEDULER_ACTIVE_PROCESS));
}

PRIMITIVE(is_read_only) {
  Oop object = args[argument_count];
  return vm_boolean(vm, oop_is_immediate(object) || object_is_immutable(object));
}

// Answers the previous state.
PRIMITIVE(set_read_only) {
  Oop object = args[argument_count - 1];
  bool read_only = false;
  if (oop_is_immediate(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!support_to_boolean(vm, args[argument_count], &read_only)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (read_only && must_stay_writable(vm, object)) return primitive_fail(ERROR_INAPPROPRIATE);
  bool was_read_only = object_is_immutable(object);
  if (read_only != was_read_only) {
    primitive_note_shape_change(vm, object);
    object_set_header(object, object_header(object) ^ HEADER_IMMUTABLE);
  }
  return vm_boolean(vm, was_read_only);
}

NUMBERED_PRIMITIVES(
    {75, identity_hash, 0, 1, ANSWERS_SMALL_INTEGER, "identity_hash"},
    {110, identical, 1, 2, ANSWERS_BOOLEAN, "identity", OPERATOR_EQUAL},
    {111, class_of, 0, 1, NO_EFFECTS, "class"},
    {115, change_class_to_that_of, 1, 2,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {160, adopt_instance, 1, 2, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {163, is_read_only, 0, 1, MAY_READ | ANSWERS_BOOLEAN},
    {164, set_read_only, 1, 2, MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_USE_FRAMES},
    {169, not_identical, 1, 2, ANSWERS_BOOLEAN, "identity", OPERATOR_NOT_EQUAL},
    {170, as_character, 0, 1, NO_EFFECTS, "as_character"},
    {171, immediate_as_integer, 0, 1, ANSWERS_SMALL_INTEGER, "immediate_value"},
    {175, class_hash, 0, 1, MAY_WRITE_OUTSIDE | ANSWERS_SMALL_INTEGER, "identity_hash"},
    {176, largest_hash, 0, 1, ANSWERS_SMALL_INTEGER})
