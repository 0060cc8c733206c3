// Copying, filling, comparing and searching many elements at once.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"

// The format without its count of unused elements.
static inline uint32_t format_family(uint32_t format) {
  return format - format_unused_elements(format);
}

// As a loop from first to last would: where the target overlaps the source's end, the first
// elements repeat. Decompressors rely on that.
static inline void copy_ascending(uint8_t *to, const uint8_t *from, size_t size) {
  size_t distance = (uintptr_t)to - (uintptr_t)from;
  if (__builtin_expect(distance != 0 && distance < size, 0)) {
    for (size_t i = 0; i < size; i++) to[i] = from[i];
  } else {
    memmove(to, from, size);
  }
}

static inline size_t count_in_family(Oop object, uint32_t family) {
  const uint32_t unused = format_is_pointers(family) ? 0 : object_format(object) - family;
  return (object_slot_count(object) << (3 - format_element_shift(family))) - unused;
}

static Oop replace_elements(Vm *vm, const Oop *operands, uint32_t format) {
  Oop target = operands[0];
  Oop source = operands[3];
  int64_t to = small_integer_value(operands[1]) - 1;
  int64_t count = small_integer_value(operands[2]) - to;
  int64_t from = small_integer_value(operands[4]) - 1;
  if (count > 0 && object_is_immutable(target)) return primitive_fail(ERROR_NO_MODIFICATION);
  if ((to | count | from) < 0) return primitive_fail(ERROR_BAD_INDEX);
  if (format_is_pointers(format) && format != FORMAT_INDEXABLE) {
    if (oop_is_context(target) || oop_is_context(source))
      return primitive_fail(ERROR_INAPPROPRIATE);
    to += (int64_t)support_fixed_slot_count(vm, target);
    from += (int64_t)support_fixed_slot_count(vm, source);
  }
  if ((size_t)(to + count) > count_in_family(target, format) ||
      (size_t)(from + count) > count_in_family(source, format)) {
    return primitive_fail(ERROR_BAD_INDEX);
  }
  if (count == 0) return target;
  primitive_prepare_write(vm, target, -1);
  uint32_t shift = format_element_shift(format);
  copy_ascending(object_bytes(target) + (to << shift), object_bytes(source) + (from << shift),
                 (size_t)count << shift);
  if (format_is_pointers(format) && !object_has_flag(target, HEADER_REMEMBERED)) {
    barrier_after_bulk_store(&vm->heap.barrier, target, (size_t)to, (size_t)count);
  }
  return target;
}

OUT_OF_LINE Oop replace_generally(Vm *vm, const Oop *operands) {
  const Oop target = operands[0];
  const Oop source = operands[3];
  if (!oop_is_small_integer(operands[1] & operands[2] & operands[4]) || oop_is_immediate(source)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (oop_is_immediate(target)) return primitive_fail(ERROR_BAD_RECEIVER);
  const uint32_t format = format_family(object_format(target));
  if (format == format_family(object_format(source)) && !format_is_compiled_code(format))
    return replace_elements(vm, operands, format);
  const bool would_write = small_integer_value(operands[2]) >= small_integer_value(operands[1]);
  return primitive_fail(would_write && object_is_immutable(target) ? ERROR_NO_MODIFICATION
                                                                   : ERROR_INAPPROPRIATE);
}

// Most copies are short, and between strings or into a new Array. This is all that those need.
ALWAYS_INLINE Oop replace_plainly(Vm *vm, const Oop *operands, uint32_t family) {
  const Oop target = operands[0];
  const Oop source = operands[3];
  const int64_t to = small_integer_value(operands[1]) - 1;
  const int64_t count = small_integer_value(operands[2]) - to;
  const int64_t from = small_integer_value(operands[4]) - 1;
  if ((to | count | from) < 0 || (size_t)(to + count) > count_in_family(target, family) ||
      (size_t)(from + count) > count_in_family(source, family) ||
      (target == source && from < to && to < from + count))
    return replace_generally(vm, operands);
  const uint32_t shift = format_element_shift(family);
  memmove(object_bytes(target) + (to << shift), object_bytes(source) + (from << shift),
          (size_t)count << shift);
  return target;
}

PRIMITIVE(replace) {
  const Oop *operands = args + argument_count - 4;
  const Oop target = operands[0];
  const Oop source = operands[3];
  if (oop_is_small_integer(operands[1] & operands[2] & operands[4]) &&
      oop_is_pointer(target | source) && !object_has_flag(target, HEADER_STORE_CHECK)) {
    if (oop_is_bytes(target) && oop_is_bytes(source))
      return replace_plainly(vm, operands, FORMAT_BYTES);
    if (oop_is_array(target) && oop_is_array(source) && object_has_flag(target, HEADER_REMEMBERED))
      return replace_plainly(vm, operands, FORMAT_INDEXABLE);
  }
  return replace_generally(vm, operands);
}

PRIMITIVE(fill) {
  Oop object = args[argument_count - 1];
  uint64_t value = 0;
  if (!oop_is_bits(object) || !support_to_uint64(args[argument_count], &value)) {
    return primitive_fail(ERROR_GENERIC);
  }
  uint32_t width = 8U << format_element_shift(object_format(object));
  if (width < 64 && value >> width != 0) return primitive_fail(ERROR_GENERIC);
  if (!primitive_prepare_write(vm, object, -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  for (; width < 64; width *= 2) value |= value << width;
  size_t size = object_byte_count(object);
  size_t whole_slots = size / OBJECT_SLOT_BYTES;
  for (size_t i = 0; i < whole_slots; i++) object_init_slot(object, i, value);
  memcpy(object_slots(object) + whole_slots, &value, size % OBJECT_SLOT_BYTES);
  return object;
}

// Gives the receiver the contents of an object of the same class and size.
PRIMITIVE(copy_state) {
  Oop target = args[argument_count - 1];
  Oop source = args[argument_count];
  if (oop_is_immediate(target)) return primitive_fail(ERROR_BAD_RECEIVER);
  if (oop_class_index(source) != object_class_index(target)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (oop_is_context(target) || oop_is_compiled_code(target)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  size_t slots = object_slot_count(target);
  if (object_format(source) != object_format(target) || object_slot_count(source) != slots) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, target, -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  memmove(object_slots(target), object_slots(source), slots * OBJECT_SLOT_BYTES);
  if (oop_has_pointers(target)) barrier_after_bulk_store(&vm->heap.barrier, target, 0, slots);
  return target;
}

PRIMITIVE(bytes_equal) {
  Oop left = args[argument_count - 1];
  Oop right = args[argument_count];
  if (!oop_is_bits(left) || !oop_is_bits(right)) return primitive_fail(ERROR_GENERIC);
  // Collections of other classes may still be equal, by their species: the image decides.
  if (object_class_index(left) != object_class_index(right)) return primitive_fail(ERROR_GENERIC);
  size_t size = object_byte_count(left);
  return vm_boolean(vm, size == object_byte_count(right) &&
                            memcmp(object_bytes(left), object_bytes(right), size) == 0);
}

PRIMITIVE(compare_strings) {
  Bytes left;
  Bytes right;
  Bytes order = {NULL, 0};
  if (!support_to_bytes(args[0], &left) || !support_to_bytes(args[1], &right) ||
      (argument_count == 2 && (!support_to_bytes(args[2], &order) || order.size != 256))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return small_integer_from(support_compare_bytes(left, right, order.data));
}

PRIMITIVE(points_to) {
  Oop object = args[argument_count - 1];
  Oop wanted = args[argument_count];
  if (oop_is_immediate(object)) return vm_boolean(vm, false);
  if (oop_is_context(object)) {
    uint32_t count = CONTEXT_FIXED_SLOTS + context_stack_size(vm, object);
    for (uint32_t i = 0; i < count && i < object_slot_count(object); i++) {
      if (context_fetch(vm, object, i) == wanted) return vm_boolean(vm, true);
    }
    return vm_boolean(vm, false);
  }
  size_t first = 0;
  if (oop_is_compiled_code(object)) {
    if (method_header(object) == wanted) return vm_boolean(vm, true);
    first = METHOD_FIRST_LITERAL_SLOT;
  }
  size_t count = object_pointer_slot_count(object);
  bool may_be_forwarded = vm->heap.has_forwarders;
  for (size_t i = first; i < count; i++) {
    Oop slot = may_be_forwarded ? object_slot_followed(object, i) : object_slot(object, i);
    if (slot == wanted) return vm_boolean(vm, true);
  }
  return vm_boolean(vm, false);
}

NUMBERED_PRIMITIVES({105, replace, 4, 5, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
                    {132, points_to, 1, 2, MAY_READ | MAY_OPEN_CONTEXT | ANSWERS_BOOLEAN},
                    {145, fill, 1, 2, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
                    {156, bytes_equal, 1, 2, MAY_READ | ANSWERS_BOOLEAN},
                    {158, compare_strings, 1, 2, MAY_READ | ANSWERS_SMALL_INTEGER, "compare_bytes"},
                    {168, copy_state, 1, 2,
                     MAY_READ | MAY_WRITE_ELEMENTS | MAY_WRITE_FIELDS | ANSWERS_SUBJECT})
