// Making objects: instances, copies and points. Small ones of ordinary classes are made in line.
#include "vm/primitives/support.h"
#include "vm/runtime/frames/context.h"

static inline Oop new_filled(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                             Oop filler) {
  Oop object = heap_allocate_small(heap, class_index, format, slot_count);
  object_init_slot(object, 0, filler);
  for (size_t i = 1; i < slot_count; i++) object_init_slot(object, i, filler);
  return object;
}

static Oop instantiate(Vm *vm, Oop class_object, size_t count) {
  Oop result = 0;
  HeapStatus status = heap_instantiate(&vm->heap, class_object, count, HEAP_ANYWHERE, &result);
  return status == HEAP_OK ? result : primitive_fail((PrimitiveError)status);
}

PRIMITIVE(new_fixed) {
  Heap *heap = &vm->heap;
  Oop class_object = args[argument_count];
  uint32_t index = heap_fitting_class_index(heap, class_object);
  if (index != 0) {
    uint32_t format = class_instance_format(class_object);
    size_t slots = class_fixed_slot_count(class_object);
    if (format <= FORMAT_FIXED && heap_eden_has_room(heap, slots)) {
      return new_filled(heap, index, format, slots, heap->nil_object);
    }
  }
  if (!oop_has_class_shape(class_object) ||
      format_is_indexable(class_instance_format(class_object))) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  return instantiate(vm, class_object, 0);
}

PRIMITIVE(new_indexable) {
  Heap *heap = &vm->heap;
  Oop class_object = args[argument_count - 1];
  uint64_t count = 0;
  if (!support_to_uint64(args[argument_count], &count)) return primitive_fail(ERROR_BAD_ARGUMENT);
  uint32_t index = heap_fitting_class_index(heap, class_object);
  if (index != 0 && count <= (uint64_t)HEADER_SLOT_COUNT_OVERFLOW * OBJECT_SLOT_BYTES) {
    uint32_t format = class_instance_format(class_object);
    if (format == FORMAT_INDEXABLE && heap_eden_has_room(heap, count)) {
      return new_filled(heap, index, format, count, heap->nil_object);
    }
    const size_t all = class_fixed_slot_count(class_object) + count;
    if (format == FORMAT_FIXED_AND_INDEXABLE && heap_eden_has_room(heap, all))
      return new_filled(heap, index, format, all, heap->nil_object);
    size_t slots = (count + OBJECT_SLOT_BYTES - 1) / OBJECT_SLOT_BYTES;
    if (format == FORMAT_BYTES && heap_eden_has_room(heap, slots)) {
      return new_filled(heap, index, format + (uint32_t)(-count & 7), slots, 0);
    }
  }
  return instantiate(vm, class_object, count);
}

PRIMITIVE(shallow_copy) {
  Heap *heap = &vm->heap;
  Oop original = args[argument_count];
  if (oop_is_immediate(original)) return original;
  uint64_t header = object_header(original);
  uint32_t class_index = header_class_index(header);
  if (class_index == CLASS_INDEX_CONTEXT) return support_or_no_memory(context_clone(vm, original));
  size_t slots = header >> HEADER_SLOT_COUNT_SHIFT;
  if (!heap_eden_has_room(heap, slots) || format_is_compiled_code(header_format(header))) {
    return support_or_no_memory(heap_clone(heap, original));
  }
  Oop copy = heap_allocate_small(heap, class_index, header_format(header), slots);
  for (size_t i = 0; i < slots; i++) object_init_slot(copy, i, object_slot(original, i));
  return copy;
}

PRIMITIVE(make_point) {
  Oop y = args[argument_count];
  if (!oop_is_small_integer(y) && !oop_is_small_float(y) && !oop_is_boxed_float(y)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  uint32_t index =
      heap_index_for_special(&vm->heap, SPECIAL_CLASS_POINT, FORMAT_FIXED, POINT_SLOTS);
  if (index == 0 || class_fixed_slot_count(heap_class_at(&vm->heap, index)) != POINT_SLOTS)
    return primitive_fail(ERROR_GENERIC);
  Oop point = heap_allocate_small(&vm->heap, index, FORMAT_FIXED, POINT_SLOTS);
  object_init_slot(point, POINT_X, args[argument_count - 1]);
  object_init_slot(point, POINT_Y, y);
  return point;
}

// The bytes that an instance would take, with no argument or with that many elements.
PRIMITIVE(instance_bytes) {
  int64_t count = 0;
  if (argument_count == 1 && !support_to_range(args[1], 0, SMALL_INTEGER_MAX, &count)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!oop_has_class_shape(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  uint32_t format = class_instance_format(args[0]);
  bool is_bits = format >= FORMAT_WORDS_64;
  if ((!is_bits && !format_is_pointers(format)) ||
      (argument_count == 0 ? format_is_indexable(format)
                           : !format_is_indexable(format) && count != 0)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  size_t slots = is_bits ? (((size_t)count << format_element_shift(format)) + 7) / OBJECT_SLOT_BYTES
                         : class_fixed_slot_count(args[0]) + (size_t)count;
  return support_from_uint64(vm, object_bytes_for_slots(slots));
}

NUMBERED_PRIMITIVES({18, make_point, 1, 2, MAY_READ | MAY_ALLOCATE | FAILS_OFTEN, "make_point"},
                    {70, new_fixed, 0, 1, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE, "new"},
                    {71, new_indexable, 1, 2, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE,
                     "new_sized"},
                    {148, shallow_copy, 0, 1,
                     MAY_READ | MAY_ALLOCATE | MAY_OPEN_CONTEXT | ANSWERS_COPY, "shallow_copy"},
                    {181, instance_bytes, 0, 1, MAY_READ | MAY_ALLOCATE})
