// Reading and writing C values, in objects (checked) and through addresses (not).
#include <stdlib.h>

#include "vm/plugins/ffi/registry.h"
#include "vm/plugins/ffi/scalars.h"
#include "vm/primitives/singles.h"

// Where `size` bytes at `offset` of an object without pointers are.
static inline PrimitiveError locate_in_object(Oop object, int64_t offset, size_t size,
                                              uint8_t **at) {
  if (!oop_is_bits(object)) return ERROR_BAD_ARGUMENT;
  if (offset < 0 || (uint64_t)offset + size > object_byte_count(object)) return ERROR_BAD_INDEX;
  *at = object_bytes(object) + offset;
  return NO_ERROR;
}

static inline bool first_word(Oop object, uint64_t *word) {
  if (!oop_is_bits(object) || object_byte_count(object) < sizeof *word) return false;
  *word = object_slot(object, 0);
  return true;
}

static inline PrimitiveError locate(Oop object, bool through, Oop offset, size_t size,
                                    uint8_t **at) {
  if (!oop_is_small_integer(offset)) return ERROR_BAD_ARGUMENT;
  if (!through) return locate_in_object(object, small_integer_value(offset), size, at);
  uint64_t address;
  if (!first_word(object, &address) || address == 0) return ERROR_BAD_ARGUMENT;
  *at = (uint8_t *)(address + (uint64_t)small_integer_value(offset));
  return NO_ERROR;
}

// ---- Primitives 600 to 659: a zero-based offset, and a value to store ----

static inline Oop load(Vm *vm, const Oop *args, bool through, ScalarKind kind, size_t size) {
  uint8_t *at;
  PrimitiveError error = locate(args[0], through, args[1], size, &at);
  if (error != NO_ERROR) return primitive_fail(error);
  uint64_t bits = 0;
  float single;
  memcpy(&bits, at, size);
  switch (kind) {
    case SCALAR_BOOLEAN:
      return vm_boolean(vm, bits != 0);
    case SCALAR_POINTER:
      return support_or_no_memory(support_new_address(vm, (void *)bits));
    case SCALAR_CHARACTER:
      return bits <= CHARACTER_MAX ? character_from((uint32_t)bits)
                                   : primitive_fail(ERROR_INAPPROPRIATE);
    case SCALAR_FLOAT:
      memcpy(&single, &bits, sizeof single);
      return support_from_double(
          vm, size == sizeof single ? single_to_double(single) : double_from_bits(bits));
    default:
      return scalar_to_integer(vm, bits, size, kind == SCALAR_SIGNED);
  }
}

static inline bool to_bits(const Vm *vm, Oop value, ScalarKind kind, size_t size, uint64_t *bits) {
  bool flag;
  double number;
  switch (kind) {
    case SCALAR_BOOLEAN:
      *bits = value == vm_boolean(vm, true);
      return support_to_boolean(vm, value, &flag);
    case SCALAR_POINTER:
      return first_word(value, bits);
    case SCALAR_CHARACTER:
      *bits = character_value(value);
      return oop_is_character(value);
    case SCALAR_FLOAT: {
      if (!support_to_double(value, &number)) return false;
      float single = single_from_double(number);
      memcpy(bits, size == sizeof single ? (void *)&single : (void *)&number, size);
      return true;
    }
    default:
      if (size >= 4) return scalar_from_integer(value, size, kind == SCALAR_SIGNED, bits);
      // The narrow stores truncate, as images expect.
      *bits = (uint64_t)small_integer_value(value);
      return oop_is_small_integer(value);
  }
}

static inline Oop store(Vm *vm, const Oop *args, bool through, ScalarKind kind, size_t size) {
  uint8_t *at;
  uint64_t bits = 0;
  if (!to_bits(vm, args[2], kind, size, &bits)) return primitive_fail(ERROR_BAD_ARGUMENT);
  PrimitiveError error = locate(args[0], through, args[1], size, &at);
  if (error != NO_ERROR) return primitive_fail(error);
  if (!through && !primitive_prepare_write(vm, args[0], -1))
    return primitive_fail(ERROR_NO_MODIFICATION);
  memcpy(at, &bits, size);
  return args[2];
}

// clang-format off
#define ACCESSES(X) \
  X(0, BOOLEAN, 1) X(1, UNSIGNED, 1) X(2, SIGNED, 1) X(3, UNSIGNED, 2) X(4, SIGNED, 2) \
  X(5, UNSIGNED, 4) X(6, SIGNED, 4) X(7, UNSIGNED, 8) X(8, SIGNED, 8) X(9, POINTER, 8) \
  X(10, CHARACTER, 1) X(11, CHARACTER, 2) X(12, CHARACTER, 4) X(13, FLOAT, 4) X(14, FLOAT, 8)

#define DEFINE(n, kind, size) \
  PRIMITIVE(load_##n) { return load(vm, args, false, SCALAR_##kind, size); } \
  PRIMITIVE(store_##n) { return store(vm, args, false, SCALAR_##kind, size); } \
  PRIMITIVE(load_through_##n) { return load(vm, args, true, SCALAR_##kind, size); } \
  PRIMITIVE(store_through_##n) { return store(vm, args, true, SCALAR_##kind, size); }

#define NUMBER(n, kind, size) \
  {600 + n, load_##n, 1, 1, MAY_READ | MAY_ALLOCATE, "load", SCALAR(SCALAR_##kind, size)}, \
  {615 + n, store_##n, 2, 2, MAY_READ | MAY_WRITE_ELEMENTS, "store", SCALAR(SCALAR_##kind, size)}, \
  {630 + n, load_through_##n, 1, 1, MAY_READ | MAY_ALLOCATE | MAY_READ_OUTSIDE}, \
  {645 + n, store_through_##n, 2, 2, MAY_READ | MAY_WRITE_OUTSIDE},

ACCESSES(DEFINE)
NUMBERED_PRIMITIVES(ACCESSES(NUMBER))
// clang-format on

// ---- Named primitives, which take an address or an object alike ----

static PrimitiveError locate_either(Vm *vm, Oop subject, int64_t offset, size_t size, bool writes,
                                    uint8_t **at) {
  void *address;
  if (support_to_address(vm, subject, &address)) {
    *at = (uint8_t *)((uintptr_t)address + (uintptr_t)offset);
    return address != NULL ? NO_ERROR : ERROR_BAD_ARGUMENT;
  }
  if (locate_in_object(subject, offset, size, at) != NO_ERROR) return ERROR_BAD_ARGUMENT;
  return !writes || primitive_prepare_write(vm, subject, -1) ? NO_ERROR : ERROR_NO_MODIFICATION;
}

typedef struct IntegerField {
  int64_t offset, size;
  bool is_signed;
} IntegerField;

// `format` points to the size and the signedness; `index` is one-based.
static bool to_integer_field(const Vm *vm, Oop index, const Oop *format, IntegerField *field) {
  if (!support_to_range(index, 1, SMALL_INTEGER_MAX, &field->offset)) return false;
  field->offset--;
  return support_to_range(format[0], 1, 8, &field->size) &&
         (field->size & (field->size - 1)) == 0 &&
         support_to_boolean(vm, format[1], &field->is_signed);
}

// (subject, index, size, signed); the subject may be the receiver.
PRIMITIVE(integer_at) {
  const Oop *operands = args + argument_count - 3;
  IntegerField field;
  uint8_t *at;
  uint64_t bits = 0;
  if (!to_integer_field(vm, operands[1], operands + 2, &field) ||
      locate_either(vm, operands[0], field.offset, (size_t)field.size, false, &at) != NO_ERROR) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  memcpy(&bits, at, (size_t)field.size);
  return scalar_to_integer(vm, bits, (size_t)field.size, field.is_signed);
}

// (subject, index, value, size, signed)
PRIMITIVE(integer_at_put) {
  const Oop *operands = args + argument_count - 4;
  IntegerField field;
  uint8_t *at;
  uint64_t bits;
  if (!to_integer_field(vm, operands[1], operands + 3, &field) ||
      !scalar_from_integer(operands[2], (size_t)field.size, field.is_signed, &bits)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  PrimitiveError error =
      locate_either(vm, operands[0], field.offset, (size_t)field.size, true, &at);
  if (error != NO_ERROR) return primitive_fail(error);
  memcpy(at, &bits, (size_t)field.size);
  return operands[2];
}

// (from, to, size)
PRIMITIVE(copy) {
  int64_t size;
  uint8_t *from, *to;
  if (!support_to_range(args[3], 0, SMALL_INTEGER_MAX, &size))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  if (size == 0) return args[0];
  PrimitiveError error = locate_either(vm, args[1], 0, (size_t)size, false, &from);
  if (error == NO_ERROR) error = locate_either(vm, args[2], 0, (size_t)size, true, &to);
  if (error != NO_ERROR) return primitive_fail(error);
  memmove(to, from, (size_t)size);
  return args[0];
}

PRIMITIVE(allocate) {
  int64_t size;
  if (!support_to_range(args[1], 0, SMALL_INTEGER_MAX, &size)) return primitive_fail(ERROR_GENERIC);
  void *memory = calloc(size == 0 ? 1 : (size_t)size, 1);
  if (memory == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  Oop address = support_new_address(vm, memory);
  if (address == 0) free(memory);
  return support_or_no_memory(address);
}

PRIMITIVE(release) {
  Oop address = args[argument_count];
  void *memory;
  if (!support_to_address(vm, address, &memory) || memory == NULL ||
      (uintptr_t)memory % sizeof memory != 0 || !foreign_prepare_address(vm, address)) {
    return primitive_fail(ERROR_GENERIC);
  }
  free(memory);
  foreign_set_address(address, NULL);
  return address;
}

PRIMITIVE(address_of_object) {
  if (!oop_is_pointer(args[1]) || !object_is_pinned(args[1])) return primitive_fail(ERROR_GENERIC);
  return support_from_uint64(vm, (uintptr_t)object_bytes(args[1]));
}

// The argument must be what address_of_object answered, for an object that is still pinned.
PRIMITIVE(object_at_address) {
  uint64_t address;
  if (!support_to_uint64(args[1], &address) || address <= sizeof(Oop) || !oop_is_pointer(address))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  Oop object = object_follow(address - sizeof(Oop));
  return oop_is_pointer(object) && object_is_pinned(object)
             ? object
             : primitive_fail(ERROR_OBJECT_NOT_PINNED);
}

NAMED_PRIMITIVES(
    "", {"primitiveFFIIntegerAt", integer_at, 3, 4, MAY_READ | MAY_ALLOCATE | MAY_READ_OUTSIDE},
    {"primitiveFFIIntegerAtPut", integer_at_put, 4, 5,
     MAY_READ | MAY_WRITE_ELEMENTS | MAY_WRITE_OUTSIDE},
    {"primitiveCopyFromTo", copy, 3, 3,
     MAY_READ | MAY_WRITE_OTHERS | MAY_READ_OUTSIDE | MAY_WRITE_OUTSIDE},
    {"primitiveFFIAllocate", allocate, 1, 1,
     MAY_READ | MAY_ALLOCATE | MAY_READ_OUTSIDE | MAY_WRITE_OUTSIDE},
    {"primitiveFFIFree", release, 0, 1, MAY_READ | MAY_WRITE_OTHERS | MAY_WRITE_OUTSIDE},
    {"primitiveGetAddressOfOOP", address_of_object, 1, 1, MAY_READ | MAY_ALLOCATE},
    {"primitiveGetObjectFromAddress", object_at_address, 1, 1})
