// Making compiled code, and reading and writing its header and literals. The VM's own bits of the
// header never pass in either direction.
#include "vm/primitives/support.h"

static inline PrimitiveError locate_literal(Oop method, Oop index, size_t *slot) {
  if (!oop_is_compiled_code(method)) return ERROR_BAD_RECEIVER;
  if (!oop_is_small_integer(index)) return ERROR_BAD_ARGUMENT;
  *slot = (size_t)small_integer_value(index) - 1;
  return *slot == 0 || *slot < object_pointer_slot_count(method) ? NO_ERROR : ERROR_BAD_INDEX;
}

PRIMITIVE(object_at) {
  Oop method = args[argument_count - 1];
  size_t slot = 0;
  PrimitiveError error = locate_literal(method, args[argument_count], &slot);
  if (error != NO_ERROR) return primitive_fail(error);
  return slot == 0 ? method_header(method) : heap_fetch(&vm->heap, method, slot);
}

PRIMITIVE(object_at_put) {
  Oop method = args[argument_count - 2];
  Oop value = args[argument_count];
  size_t slot = 0;
  PrimitiveError error = locate_literal(method, args[argument_count - 1], &slot);
  if (error != NO_ERROR) return primitive_fail(error);
  // Another literal count would turn bytes into pointers, or the reverse.
  if (slot == 0 && (!oop_is_small_integer(value) ||
                    method_header_literal_count(value) != method_literal_count(method))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, method, (int64_t)slot)) {
    return primitive_fail(ERROR_NO_MODIFICATION);
  }
  if (slot == 0) {
    Oop own_bits = object_slot(method, 0) & METHOD_VM_INDEX_BITS;
    object_init_slot(method, 0, (value & ~METHOD_VM_INDEX_BITS) | own_bits);
  } else {
    heap_store(&vm->heap, method, slot, value);
  }
  return value;
}

PRIMITIVE(new_method) {
  Oop class_object = args[argument_count - 2];
  Oop header = args[argument_count];
  int64_t byte_count = 0;
  if (!oop_is_small_integer(header) ||
      !support_to_range(args[argument_count - 1], 0, SMALL_INTEGER_MAX, &byte_count)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!oop_has_class_shape(class_object) ||
      class_instance_format(class_object) != FORMAT_COMPILED_CODE) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  uint32_t class_index = heap_index_for_instance(&vm->heap, class_object, FORMAT_COMPILED_CODE, 0);
  if (class_index == 0) return primitive_fail(ERROR_BAD_RECEIVER);
  size_t slots = (size_t)method_header_literal_count(header) + METHOD_FIRST_LITERAL_SLOT;
  Oop method = heap_new_bits(&vm->heap, class_index, FORMAT_COMPILED_CODE,
                             slots * OBJECT_SLOT_BYTES + (size_t)byte_count);
  if (method == 0) return primitive_fail(ERROR_NO_OBJECT_MEMORY);
  object_init_slot(method, 0, header & ~METHOD_VM_INDEX_BITS);
  for (size_t i = METHOD_FIRST_LITERAL_SLOT; i < slots; i++)
    object_init_slot(method, i, vm_nil(vm));
  return method;
}

NUMBERED_PRIMITIVES({68, object_at, 1, 2, MAY_READ, "code_at"},
                    {69, object_at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS | MAY_WRITE_FIELDS},
                    {79, new_method, 2, 3, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE})
