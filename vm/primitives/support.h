// Converting between objects and C values, for primitives.
//
// A `support_to_*` function takes any value but a forwarder, and answers false if it is not of the
// kind or does not fit. A `support_from_*` function always succeeds. A `support_new_*` function
// answers 0 at the memory limit: a primitive returns it through support_or_no_memory.
#ifndef VM_PRIMITIVES_SUPPORT_H_
#define VM_PRIMITIVES_SUPPORT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/runtime/primitive.h"

// From the image's epoch, 1901, to Unix's.
#define SECONDS_FROM_1901_TO_1970 INT64_C(2177452800)

// For helpers that answer a PrimitiveError.
#define NO_ERROR ((PrimitiveError)0)

static inline Oop support_or_no_memory(Oop object) {
  return object != 0 ? object : primitive_fail(ERROR_NO_OBJECT_MEMORY);
}

// ---- Integers ----

static inline bool support_is_large_integer(Oop oop) {
  uint32_t index = oop_class_index(oop);
  return (index == CLASS_INDEX_LARGE_NEGATIVE_INTEGER ||
          index == CLASS_INDEX_LARGE_POSITIVE_INTEGER) &&
         oop_is_bytes(oop);
}

// Any integer from -(2^64 - 1) to 2^64 - 1.
bool support_to_magnitude(Oop oop, uint64_t *magnitude, bool *negative);
Oop support_from_magnitude(Vm *vm, uint64_t magnitude, bool negative);

static inline bool support_to_uint64(Oop oop, uint64_t *value) {
  if (oop_is_small_integer(oop)) {
    *value = (uint64_t)small_integer_value(oop);
    return small_integer_value(oop) >= 0;
  }
  bool negative = false;
  return support_to_magnitude(oop, value, &negative) && !negative;
}

bool support_to_int64(Oop oop, int64_t *value);

// A SmallInteger from `lowest` to `highest`, both included.
static inline bool support_to_range(Oop oop, int64_t lowest, int64_t highest, int64_t *value) {
  *value = small_integer_value(oop);
  return oop_is_small_integer(oop) && *value >= lowest && *value <= highest;
}

static inline Oop support_from_uint64(Vm *vm, uint64_t value) {
  return value <= (uint64_t)SMALL_INTEGER_MAX ? small_integer_from((int64_t)value)
                                              : support_from_magnitude(vm, value, false);
}

static inline Oop support_from_int64(Vm *vm, int64_t value) {
  if (small_integer_fits(value)) return small_integer_from(value);
  return support_from_magnitude(vm, value < 0 ? -(uint64_t)value : (uint64_t)value, value < 0);
}

// The step of Pharo's hash functions is a product modulo 2^28.
enum { HASH_MULTIPLIER = 1664525, HASH_MASK = (1 << 28) - 1 };

// ---- Floats and booleans ----

// An immediate or boxed float; not an integer.
static inline bool support_to_double(Oop oop, double *value) {
  if (oop_is_small_float(oop)) {
    *value = small_float_value(oop);
    return true;
  }
  if (!oop_is_boxed_float(oop) || !oop_is_bits(oop) || object_slot_count(oop) != 1) return false;
  *value = boxed_float_value(oop);
  return true;
}

// A float, or a SmallInteger, which is rounded.
static inline bool support_number_to_double(Oop oop, double *value) {
  if (!oop_is_small_integer(oop)) return support_to_double(oop, value);
  *value = (double)small_integer_value(oop);
  return true;
}

static inline Oop support_from_double(Vm *vm, double value) {
  return heap_new_float(&vm->heap, value);
}

static inline bool support_to_boolean(const Vm *vm, Oop oop, bool *value) {
  *value = oop == vm->heap.true_object;
  return *value || oop == vm->heap.false_object;
}

// ---- Strings, bytes and arrays ----

// The inside of an object: good until objects move.
typedef struct Bytes {
  uint8_t *data;
  size_t size;
} Bytes;

// Any object of plain bytes.
static inline bool support_to_bytes(Oop oop, Bytes *bytes) {
  if (!oop_is_bytes(oop)) return false;
  *bytes = (Bytes){object_bytes(oop), object_element_count(oop)};
  return true;
}

static inline bool support_is_bits_of_size(Oop oop, size_t byte_count) {
  return oop_is_bits(oop) && object_byte_count(oop) == byte_count;
}

// The bytes of `count` elements from the one-based `start`, in any object without pointers.
bool support_to_element_range(Oop oop, Oop start, Oop count, Bytes *bytes);

// Negative, zero or positive: the first difference, else that of the sizes. `order`, if not NULL,
// has 256 entries and gives each byte its rank.
int64_t support_compare_bytes(Bytes left, Bytes right, const uint8_t *order);

// Copies an object of bytes and ends it with a zero. False too if it holds a zero.
bool support_to_c_string(Oop oop, char *buffer, size_t buffer_size);

Oop support_new_string(Vm *vm, const char *text);
Oop support_new_string_of_size(Vm *vm, const void *text, size_t size);
// The same, as a primitive's answer.
static inline Oop support_answer_string(Vm *vm, const char *text) {
  return support_or_no_memory(support_new_string(vm, text));
}
// Filled with zeros if `bytes` is NULL.
Oop support_new_byte_array(Vm *vm, const void *bytes, size_t size);
// Answers 0 too if one of the elements is 0.
Oop support_new_array(Vm *vm, const Oop *elements, size_t count);

// How many slots of an object of pointers come before the indexable ones.
static inline size_t support_fixed_slot_count(const Vm *vm, Oop object) {
  uint32_t format = object_format(object);
  if (format == FORMAT_INDEXABLE) return 0;
  size_t slots = object_slot_count(object);
  if (!format_is_indexable(format)) return slots;
  // The image can change a class's format word while it has instances.
  Oop class_object = heap_class_at(&vm->heap, object_class_index(object));
  if (class_object == 0 || !oop_has_class_shape(class_object)) return slots;
  size_t fixed = class_fixed_slot_count(class_object);
  return fixed < slots ? fixed : slots;
}

// ---- External addresses ----

// An ExternalAddress, or an instance of a subclass.
bool support_to_address(Vm *vm, Oop oop, void **address);
// Answers 0 too if the image has no such class.
Oop support_new_address(Vm *vm, const void *address);

// Whether `oop` is an instance of the special class or of a subclass.
bool support_is_kind_of(Vm *vm, Oop oop, SpecialObject class_entry);

#endif  // VM_PRIMITIVES_SUPPORT_H_
