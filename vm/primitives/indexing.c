// Reading and writing one element or slot.
#include "vm/primitives/indexing.h"

PRIMITIVE(at) { return indexing_at(vm, args[argument_count - 1], args[argument_count]); }

PRIMITIVE(at_put) {
  const Oop *operands = args + argument_count - 2;
  return indexing_at_put(vm, operands[0], operands[1], operands[2]);
}

PRIMITIVE(character_at) {
  Oop element = indexing_at(vm, args[argument_count - 1], args[argument_count]);
  if (!outcome_is_object(element)) return element;
  int64_t code = 0;
  return support_to_range(element, 0, CHARACTER_MAX, &code) ? character_from((uint32_t)code)
                                                            : primitive_fail(ERROR_BAD_RECEIVER);
}

PRIMITIVE(character_at_put) {
  const Oop *operands = args + argument_count - 2;
  PrimitiveError error = indexing_check_store(operands[0], operands[1]);
  if (error != NO_ERROR) return primitive_fail(error);
  if (!oop_is_character(operands[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  Oop code = small_integer_from(character_value(operands[2]));
  Oop outcome = indexing_at_put(vm, operands[0], operands[1], code);
  return outcome_is_object(outcome) ? operands[2] : outcome;
}

PRIMITIVE(size) { return indexing_size(vm, args[argument_count]); }

// ---- Named slots, and any slot ----

static bool is_fixed_slot(const Vm *vm, Oop object, size_t position) {
  return oop_has_pointers(object) && position < support_fixed_slot_count(vm, object);
}

PRIMITIVE(fixed_slot_at) {
  Oop object = args[argument_count - 1];
  if (!oop_is_small_integer(args[argument_count])) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (oop_is_immediate(object)) return primitive_fail(ERROR_INAPPROPRIATE);
  size_t position = (size_t)small_integer_value(args[argument_count]) - 1;
  if (!is_fixed_slot(vm, object, position)) return primitive_fail(ERROR_BAD_INDEX);
  return indexing_fetch(vm, object, FORMAT_FIXED, position);
}

static PrimitiveError check_slot_store_operands(Oop object, Oop index) {
  if (!oop_is_small_integer(index)) return ERROR_BAD_ARGUMENT;
  if (oop_is_immediate(object)) return ERROR_BAD_RECEIVER;
  return object_is_immutable(object) ? ERROR_NO_MODIFICATION : NO_ERROR;
}

PRIMITIVE(fixed_slot_at_put) {
  const Oop *operands = args + argument_count - 2;
  PrimitiveError error = check_slot_store_operands(operands[0], operands[1]);
  if (error != NO_ERROR) return primitive_fail(error);
  size_t position = (size_t)small_integer_value(operands[1]) - 1;
  if (!is_fixed_slot(vm, operands[0], position)) return primitive_fail(ERROR_BAD_INDEX);
  return indexing_store(vm, operands[0], FORMAT_FIXED, position, operands[2]);
}

static PrimitiveError locate_slot(Oop object, Oop index, size_t *position) {
  if (oop_is_compiled_code(object)) return ERROR_UNSUPPORTED;
  *position = (size_t)small_integer_value(index) - 1;
  return *position < object_element_count(object) ? NO_ERROR : ERROR_BAD_INDEX;
}

PRIMITIVE(slot_at) {
  Oop object = args[argument_count - 1];
  if (!oop_is_small_integer(args[argument_count])) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (oop_is_immediate(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  size_t position = 0;
  PrimitiveError error = locate_slot(object, args[argument_count], &position);
  if (error != NO_ERROR) return primitive_fail(error);
  return indexing_fetch(vm, object, object_format(object), position);
}

PRIMITIVE(slot_at_put) {
  const Oop *operands = args + argument_count - 2;
  size_t position = 0;
  PrimitiveError error = check_slot_store_operands(operands[0], operands[1]);
  if (error == NO_ERROR) error = locate_slot(operands[0], operands[1], &position);
  if (error != NO_ERROR) return primitive_fail(error);
  return indexing_store(vm, operands[0], object_format(operands[0]), position, operands[2]);
}

// ---- Signed elements: of 16 bits, and of the object's own width ----

static PrimitiveError locate_signed(Oop object, Oop index, uint32_t shift, size_t *position) {
  if (!oop_is_small_integer(index)) return ERROR_BAD_ARGUMENT;
  *position = (size_t)small_integer_value(index) - 1;
  return *position < object_byte_count(object) >> shift ? NO_ERROR : ERROR_BAD_INDEX;
}

static Oop signed_at(Vm *vm, Oop object, Oop index, uint32_t shift) {
  size_t position = 0;
  PrimitiveError error = locate_signed(object, index, shift, &position);
  if (error != NO_ERROR) return primitive_fail(error);
  uint64_t bits = 0;
  memcpy(&bits, object_bytes(object) + (position << shift), (size_t)1 << shift);
  uint32_t unused_bits = 64 - (8U << shift);
  return support_from_int64(vm, (int64_t)(bits << unused_bits) >> unused_bits);
}

static Oop signed_at_put(Vm *vm, const Oop *operands, uint32_t shift) {
  int64_t value = 0;
  uint32_t unused_bits = 64 - (8U << shift);
  if (!support_to_int64(operands[2], &value) ||
      (int64_t)((uint64_t)value << unused_bits) >> unused_bits != value) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (object_is_immutable(operands[0])) return primitive_fail(ERROR_NO_MODIFICATION);
  size_t position = 0;
  PrimitiveError error = locate_signed(operands[0], operands[1], shift, &position);
  if (error != NO_ERROR) return primitive_fail(error);
  primitive_prepare_write(vm, operands[0], -1);
  indexing_store_bits(operands[0], shift, position, (uint64_t)value);
  return operands[2];
}

PRIMITIVE(short_at) {
  Oop object = args[argument_count - 1];
  if (!oop_is_bits(object)) return primitive_fail(ERROR_INAPPROPRIATE);
  return signed_at(vm, object, args[argument_count], 1);
}

PRIMITIVE(short_at_put) {
  const Oop *operands = args + argument_count - 2;
  if (!oop_is_bits(operands[0])) return primitive_fail(ERROR_INAPPROPRIATE);
  return signed_at_put(vm, operands, 1);
}

PRIMITIVE(integer_at) {
  Oop object = args[argument_count - 1];
  if (!oop_is_bits(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  return signed_at(vm, object, args[argument_count], format_element_shift(object_format(object)));
}

PRIMITIVE(integer_at_put) {
  const Oop *operands = args + argument_count - 2;
  if (!oop_is_bits(operands[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  return signed_at_put(vm, operands, format_element_shift(object_format(operands[0])));
}

NUMBERED_PRIMITIVES(
    {60, at, 1, 2, MAY_READ | MAY_ALLOCATE | MAY_OPEN_CONTEXT, "at", TAG_SMALL_INTEGER},
    {61, at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS, "at_put", TAG_SMALL_INTEGER},
    {62, size, 0, 1, MAY_READ | MAY_OPEN_CONTEXT | ANSWERS_SMALL_INTEGER, "size"},
    {63, character_at, 1, 2, MAY_READ | MAY_ALLOCATE | MAY_OPEN_CONTEXT, "at", TAG_CHARACTER},
    {64, character_at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS, "at_put", TAG_CHARACTER},
    {73, fixed_slot_at, 1, 2, MAY_READ | MAY_OPEN_CONTEXT, "field_at"},
    {74, fixed_slot_at_put, 2, 3, MAY_READ | MAY_WRITE_FIELDS | MAY_OPEN_CONTEXT, "field_at_put"},
    {143, short_at, 1, 2, MAY_READ | ANSWERS_SMALL_INTEGER},
    {144, short_at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS},
    {165, integer_at, 1, 2, MAY_READ | MAY_ALLOCATE, "word_at", SCALAR(SCALAR_SIGNED, 4)},
    {166, integer_at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS, "word_at_put",
     SCALAR(SCALAR_SIGNED, 4)},
    {173, slot_at, 1, 2, MAY_READ | MAY_ALLOCATE | MAY_OPEN_CONTEXT, "field_at"},
    {174, slot_at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS | MAY_WRITE_FIELDS | MAY_OPEN_CONTEXT,
     "field_at_put"})
