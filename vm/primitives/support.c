#include "vm/primitives/support.h"

#include <string.h>

// Ends the walk up a superclass chain that is a cycle.
enum { DEEPEST_HIERARCHY = 4096 };

bool support_to_magnitude(Oop oop, uint64_t *magnitude, bool *negative) {
  if (oop_is_small_integer(oop)) {
    int64_t value = small_integer_value(oop);
    *negative = value < 0;
    *magnitude = (uint64_t)(value < 0 ? -value : value);
    return true;
  }
  if (!support_is_large_integer(oop)) return false;
  size_t size = object_element_count(oop);
  if (size > sizeof *magnitude) return false;
  *magnitude = size == 0 ? 0 : object_slot(oop, 0) & (UINT64_MAX >> (64 - 8 * size));
  *negative = object_class_index(oop) == CLASS_INDEX_LARGE_NEGATIVE_INTEGER;
  return true;
}

Oop support_from_magnitude(Vm *vm, uint64_t magnitude, bool negative) {
  if (magnitude <= (uint64_t)SMALL_INTEGER_MAX + negative) {
    return small_integer_from(negative ? -(int64_t)magnitude : (int64_t)magnitude);
  }
  // Whatever is too big for a SmallInteger needs all eight bytes.
  Oop result = heap_allocate_small(
      &vm->heap, negative ? CLASS_INDEX_LARGE_NEGATIVE_INTEGER : CLASS_INDEX_LARGE_POSITIVE_INTEGER,
      FORMAT_BYTES, 1);
  object_init_slot(result, 0, magnitude);
  return result;
}

bool support_to_int64(Oop oop, int64_t *value) {
  uint64_t magnitude = 0;
  bool negative = false;
  if (!support_to_magnitude(oop, &magnitude, &negative)) return false;
  *value = (int64_t)(negative ? -magnitude : magnitude);
  return magnitude <= (uint64_t)INT64_MAX + negative;
}

bool support_to_element_range(Oop oop, Oop start, Oop count, Bytes *bytes) {
  if (!oop_is_bits(oop)) return false;
  int64_t size = (int64_t)object_element_count(oop);
  int64_t first = 0;
  int64_t length = 0;
  if (!support_to_range(start, 1, size + 1, &first) ||
      !support_to_range(count, 0, size + 1 - first, &length)) {
    return false;
  }
  uint32_t shift = format_element_shift(object_format(oop));
  *bytes = (Bytes){object_bytes(oop) + ((size_t)(first - 1) << shift), (size_t)length << shift};
  return true;
}

int64_t support_compare_bytes(Bytes left, Bytes right, const uint8_t *order) {
  size_t common = left.size < right.size ? left.size : right.size;
  size_t i = 0;
  while (i + 8 <= common && memcmp(left.data + i, right.data + i, 8) == 0) i += 8;
  for (; i < common; i++) {
    if (left.data[i] == right.data[i]) continue;
    int difference =
        order == NULL ? left.data[i] - right.data[i] : order[left.data[i]] - order[right.data[i]];
    if (difference != 0) return difference;
  }
  return (int64_t)left.size - (int64_t)right.size;
}

bool support_to_c_string(Oop oop, char *buffer, size_t buffer_size) {
  Bytes text;
  if (!support_to_bytes(oop, &text) || text.size >= buffer_size ||
      memchr(text.data, 0, text.size) != NULL) {
    return false;
  }
  memcpy(buffer, text.data, text.size);
  buffer[text.size] = 0;
  return true;
}

static Oop new_special_bytes(Vm *vm, SpecialObject class_entry, const void *bytes, size_t size) {
  uint32_t class_index = heap_index_for_special(&vm->heap, class_entry, FORMAT_BYTES, 0);
  if (class_index == 0) return 0;
  return bytes == NULL ? heap_new_bits(&vm->heap, class_index, FORMAT_BYTES, size)
                       : heap_new_bytes(&vm->heap, class_index, bytes, size);
}

Oop support_new_string(Vm *vm, const char *text) {
  return support_new_string_of_size(vm, text, strlen(text));
}

Oop support_new_string_of_size(Vm *vm, const void *text, size_t size) {
  return new_special_bytes(vm, SPECIAL_CLASS_BYTE_STRING, text, size);
}

Oop support_new_byte_array(Vm *vm, const void *bytes, size_t size) {
  return new_special_bytes(vm, SPECIAL_CLASS_BYTE_ARRAY, bytes, size);
}

Oop support_new_array(Vm *vm, const Oop *elements, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (elements[i] == 0) return 0;
  }
  Oop array = heap_new_array(&vm->heap, count);
  if (array != 0 && count != 0) memcpy(object_slots(array), elements, count * sizeof(Oop));
  return array;
}

bool support_is_kind_of(Vm *vm, Oop oop, SpecialObject class_entry) {
  Oop wanted = vm_special(vm, class_entry);
  Oop class_object = heap_class_of(&vm->heap, oop);
  for (int depth = 0; depth < DEEPEST_HIERARCHY; depth++) {
    if (class_object == 0 || !heap_is_class(&vm->heap, class_object)) return false;
    if (class_object == wanted) return true;
    class_object = object_slot_followed(class_object, CLASS_SUPERCLASS);
  }
  return false;
}

bool support_to_address(Vm *vm, Oop oop, void **address) {
  Bytes bytes;
  if (!support_to_bytes(oop, &bytes) || bytes.size != sizeof *address ||
      !support_is_kind_of(vm, oop, SPECIAL_CLASS_EXTERNAL_ADDRESS)) {
    return false;
  }
  memcpy(address, bytes.data, sizeof *address);
  return true;
}

Oop support_new_address(Vm *vm, const void *address) {
  return new_special_bytes(vm, SPECIAL_CLASS_EXTERNAL_ADDRESS, &address, sizeof address);
}
