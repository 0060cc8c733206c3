// Reading and writing one element or slot. Indices from the image count from 1; all others from 0.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"

// ---- One element, at a checked position ----

static inline Oop fetch_element(Vm *vm, Oop object, uint32_t format, size_t position) {
  if (format_is_pointers(format)) {
    return oop_is_context(object) ? context_fetch(vm, object, (uint32_t)position)
                                  : heap_fetch(&vm->heap, object, position);
  }
  const uint8_t *bytes = object_bytes(object);
  if (format >= FORMAT_BYTES) return small_integer_from(bytes[position]);
  if (format >= FORMAT_WORDS_16) return small_integer_from(((const uint16_t *)bytes)[position]);
  if (format >= FORMAT_WORDS_32) return small_integer_from(((const uint32_t *)bytes)[position]);
  return support_from_uint64(vm, object_slot(object, position));
}

static inline void store_bits(Oop object, uint32_t shift, size_t position, uint64_t bits) {
  uint8_t *bytes = object_bytes(object);
  switch (shift) {
    case 0:
      bytes[position] = (uint8_t)bits;
      break;
    case 1:
      ((uint16_t *)bytes)[position] = (uint16_t)bits;
      break;
    case 2:
      ((uint32_t *)bytes)[position] = (uint32_t)bits;
      break;
    default:
      object_init_slot(object, position, bits);
  }
}

// The caller has seen that the object is not read-only. Answers `value` or a failure.
static inline Oop store_element(Vm *vm, Oop object, uint32_t format, size_t position, Oop value) {
  if (format_is_pointers(format)) {
    if (oop_is_context(object)) {
      return context_store(vm, object, (uint32_t)position, value)
                 ? value
                 : primitive_fail(ERROR_BAD_ARGUMENT);
    }
    primitive_prepare_write(vm, object, (int64_t)position);
    heap_store(&vm->heap, object, position, value);
    return value;
  }
  uint32_t shift = format_element_shift(format);
  uint64_t bits = 0;
  if (!support_to_uint64(value, &bits) || (shift < 3 && bits >> (8U << shift) != 0)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  primitive_prepare_write(vm, object, -1);
  store_bits(object, shift, position, bits);
  return value;
}

// ---- The indexable part (60-64) ----

// Finds the position of an element. The header and literals of compiled code count in the index,
// but are out of reach.
static inline PrimitiveError locate(Vm *vm, Oop object, uint32_t format, Oop index,
                                    size_t *position) {
  size_t offset = (size_t)small_integer_value(index) - 1;
  size_t size = object_element_count(object);
  *position = offset;
  if (format_is_compiled_code(format)) {
    if (offset < method_first_bytecode_offset(object)) return ERROR_BAD_INDEX;
  } else if (format_is_pointers(format) && format != FORMAT_INDEXABLE) {
    if (format <= FORMAT_FIXED) return ERROR_BAD_RECEIVER;
    bool is_context = oop_is_context(object);
    size_t fixed = is_context ? CONTEXT_FIXED_SLOTS : support_fixed_slot_count(vm, object);
    size = is_context ? context_stack_size(vm, object) : size - fixed;
    *position += fixed;
  }
  return offset < size ? NO_ERROR : ERROR_BAD_INDEX;
}

static inline Oop element_at(Vm *vm, Oop object, Oop index) {
  if (oop_is_immediate(object)) return primitive_fail(ERROR_INAPPROPRIATE);
  if (!oop_is_small_integer(index)) return primitive_fail(ERROR_BAD_ARGUMENT);
  uint32_t format = object_format(object);
  size_t position = 0;
  PrimitiveError error = locate(vm, object, format, index, &position);
  return error != NO_ERROR ? primitive_fail(error) : fetch_element(vm, object, format, position);
}

static inline PrimitiveError check_store_operands(Oop object, Oop index) {
  if (oop_is_immediate(object)) return ERROR_INAPPROPRIATE;
  if (!oop_is_small_integer(index)) return ERROR_BAD_ARGUMENT;
  return object_is_immutable(object) ? ERROR_NO_MODIFICATION : NO_ERROR;
}

static inline Oop element_at_put(Vm *vm, Oop object, Oop index, Oop value) {
  if (oop_is_context(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  uint32_t format = object_format(object);
  size_t position = 0;
  PrimitiveError error = locate(vm, object, format, index, &position);
  return error != NO_ERROR ? primitive_fail(error)
                           : store_element(vm, object, format, position, value);
}

PRIMITIVE(at) { return element_at(vm, args[argument_count - 1], args[argument_count]); }

PRIMITIVE(at_put) {
  const Oop *operands = args + argument_count - 2;
  PrimitiveError error = check_store_operands(operands[0], operands[1]);
  if (error != NO_ERROR) return primitive_fail(error);
  return element_at_put(vm, operands[0], operands[1], operands[2]);
}

PRIMITIVE(character_at) {
  Oop element = element_at(vm, args[argument_count - 1], args[argument_count]);
  if (!outcome_is_object(element)) return element;
  int64_t code = 0;
  return support_to_range(element, 0, CHARACTER_MAX, &code) ? character_from((uint32_t)code)
                                                            : primitive_fail(ERROR_BAD_RECEIVER);
}

PRIMITIVE(character_at_put) {
  const Oop *operands = args + argument_count - 2;
  PrimitiveError error = check_store_operands(operands[0], operands[1]);
  if (error != NO_ERROR) return primitive_fail(error);
  if (!oop_is_character(operands[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  Oop code = small_integer_from(character_value(operands[2]));
  Oop outcome = element_at_put(vm, operands[0], operands[1], code);
  return outcome_is_object(outcome) ? operands[2] : outcome;
}

PRIMITIVE(size) {
  Oop object = args[argument_count];
  if (oop_is_immediate(object) || object_format(object) <= FORMAT_FIXED) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  if (oop_is_context(object)) return small_integer_from(context_stack_size(vm, object));
  size_t fixed = oop_has_pointers(object) ? support_fixed_slot_count(vm, object) : 0;
  return small_integer_from((int64_t)(object_element_count(object) - fixed));
}

// ---- Named slots (73, 74), and any slot (173, 174) ----

static bool is_fixed_slot(const Vm *vm, Oop object, size_t position) {
  return oop_has_pointers(object) && position < support_fixed_slot_count(vm, object);
}

PRIMITIVE(fixed_slot_at) {
  Oop object = args[argument_count - 1];
  if (!oop_is_small_integer(args[argument_count])) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (oop_is_immediate(object)) return primitive_fail(ERROR_INAPPROPRIATE);
  size_t position = (size_t)small_integer_value(args[argument_count]) - 1;
  if (!is_fixed_slot(vm, object, position)) return primitive_fail(ERROR_BAD_INDEX);
  return fetch_element(vm, object, FORMAT_FIXED, position);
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
  return store_element(vm, operands[0], FORMAT_FIXED, position, operands[2]);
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
  return fetch_element(vm, object, object_format(object), position);
}

PRIMITIVE(slot_at_put) {
  const Oop *operands = args + argument_count - 2;
  size_t position = 0;
  PrimitiveError error = check_slot_store_operands(operands[0], operands[1]);
  if (error == NO_ERROR) error = locate_slot(operands[0], operands[1], &position);
  if (error != NO_ERROR) return primitive_fail(error);
  return store_element(vm, operands[0], object_format(operands[0]), position, operands[2]);
}

// ---- Signed elements: of 16 bits (143, 144), and of the object's own width (165, 166) ----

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
  store_bits(operands[0], shift, position, (uint64_t)value);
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

NUMBERED_PRIMITIVES({60, at, 1, 2}, {61, at_put, 2, 3}, {62, size, 0, 1}, {63, character_at, 1, 2},
                    {64, character_at_put, 2, 3}, {73, fixed_slot_at, 1, 2},
                    {74, fixed_slot_at_put, 2, 3}, {143, short_at, 1, 2}, {144, short_at_put, 2, 3},
                    {165, integer_at, 1, 2}, {166, integer_at_put, 2, 3}, {173, slot_at, 1, 2},
                    {174, slot_at_put, 2, 3})
