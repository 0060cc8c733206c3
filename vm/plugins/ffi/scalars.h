// Integers of 1, 2, 4 or 8 bytes and addresses, between C and the image.
#ifndef VM_PLUGINS_FFI_SCALARS_H_
#define VM_PLUGINS_FFI_SCALARS_H_

#include "vm/primitives/support.h"

// The low `size` bytes of `bits`, extended to a word.
static inline uint64_t scalar_extend(uint64_t bits, size_t size, bool is_signed) {
  unsigned unused = 64 - 8 * (unsigned)size;
  return is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused) : bits << unused >> unused;
}

static inline Oop scalar_to_integer(Vm *vm, uint64_t bits, size_t size, bool is_signed) {
  bits = scalar_extend(bits, size, is_signed);
  return is_signed ? support_from_int64(vm, (int64_t)bits) : support_from_uint64(vm, bits);
}

// False unless `oop` is an integer in the type's range.
static inline bool scalar_from_integer(Oop oop, size_t size, bool is_signed, uint64_t *bits) {
  bool is_integer =
      is_signed ? support_to_int64(oop, (int64_t *)bits) : support_to_uint64(oop, bits);
  return is_integer && scalar_extend(*bits, size, is_signed) == *bits;
}

// Unlike support_new_address it cannot run out of memory, so it may follow a foreign call.
// Nil in an image with no ExternalAddress.
static inline Oop scalar_to_address(Vm *vm, uint64_t bits) {
  uint32_t class_index =
      heap_index_for_special(&vm->heap, SPECIAL_CLASS_EXTERNAL_ADDRESS, FORMAT_BYTES, 1);
  if (class_index == 0) return vm_nil(vm);
  Oop address = heap_allocate_small(&vm->heap, class_index, FORMAT_BYTES, 1);
  object_init_slot(address, 0, bits);
  return address;
}

#endif  // VM_PLUGINS_FFI_SCALARS_H_
