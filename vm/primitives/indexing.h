// at:, at:put: and size, for their primitives and for the interpreter to run in line. Indices from
// the image count from 1; all others from 0.
#ifndef VM_PRIMITIVES_INDEXING_H_
#define VM_PRIMITIVES_INDEXING_H_

#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"

// So that a caller that knows the format is left with that case alone.
#define INDEXING_INLINE __attribute__((always_inline)) static inline

// ---- One element, at a checked position ----

INDEXING_INLINE Oop indexing_fetch(Vm *vm, Oop object, uint32_t format, size_t position) {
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

INDEXING_INLINE void indexing_store_bits(Oop object, uint32_t shift, size_t position,
                                         uint64_t bits) {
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
INDEXING_INLINE Oop indexing_store(Vm *vm, Oop object, uint32_t format, size_t position,
                                   Oop value) {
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
  indexing_store_bits(object, shift, position, bits);
  return value;
}

// ---- The indexable part ----

// Finds the position of an element. The header and literals of compiled code count in the index,
// but are out of reach.
INDEXING_INLINE PrimitiveError indexing_locate(Vm *vm, Oop object, uint32_t format, Oop index,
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

INDEXING_INLINE Oop indexing_at(Vm *vm, Oop object, Oop index) {
  if (oop_is_immediate(object)) return primitive_fail(ERROR_INAPPROPRIATE);
  if (!oop_is_small_integer(index)) return primitive_fail(ERROR_BAD_ARGUMENT);
  uint32_t format = object_format(object);
  size_t position = 0;
  PrimitiveError error = indexing_locate(vm, object, format, index, &position);
  return error != NO_ERROR ? primitive_fail(error) : indexing_fetch(vm, object, format, position);
}

INDEXING_INLINE PrimitiveError indexing_check_store(Oop object, Oop index) {
  if (oop_is_immediate(object)) return ERROR_INAPPROPRIATE;
  if (!oop_is_small_integer(index)) return ERROR_BAD_ARGUMENT;
  return object_is_immutable(object) ? ERROR_NO_MODIFICATION : NO_ERROR;
}

INDEXING_INLINE Oop indexing_at_put(Vm *vm, Oop object, Oop index, Oop value) {
  PrimitiveError error = indexing_check_store(object, index);
  if (error != NO_ERROR) return primitive_fail(error);
  if (oop_is_context(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  uint32_t format = object_format(object);
  size_t position = 0;
  error = indexing_locate(vm, object, format, index, &position);
  return error != NO_ERROR ? primitive_fail(error)
                           : indexing_store(vm, object, format, position, value);
}

INDEXING_INLINE Oop indexing_size(Vm *vm, Oop object) {
  if (oop_is_immediate(object) || object_format(object) <= FORMAT_FIXED) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  if (oop_is_context(object)) return small_integer_from(context_stack_size(vm, object));
  size_t fixed = oop_has_pointers(object) ? support_fixed_slot_count(vm, object) : 0;
  return small_integer_from((int64_t)(object_element_count(object) - fixed));
}

#endif  // VM_PRIMITIVES_INDEXING_H_
