// Primitives of the object memory: become, enumeration, collection, space and pinning.
#include "vm/primitives/support.h"
#include "vm/runtime/changes.h"
#include "vm/runtime/frames/frame.h"

static Oop answer_status(HeapStatus status, Oop result) {
  return status == HEAP_OK ? result : primitive_fail((PrimitiveError)status);
}

// ---- become ----

static Oop become(Vm *vm, Oop *args, HeapBecome kind) {
  HeapStatus status = changes_become(vm, args[0], args[1], kind);
  if (status == HEAP_CLASS_HAS_INSTANCES) {
    heap_collect_full(&vm->heap);
    status = changes_become(vm, args[0], args[1], kind);
  }
  if (status == HEAP_CLASS_HAS_INSTANCES) status = HEAP_INAPPROPRIATE;
  return answer_status(status, args[0]);
}

PRIMITIVE(become_swap) { return become(vm, args, HEAP_BECOME_SWAP); }

PRIMITIVE(become_forward) { return become(vm, args, HEAP_BECOME_FORWARD_COPY_HASH); }

PRIMITIVE(become_forward_choosing_hash) {
  bool copies_hash = false;
  if (!support_to_boolean(vm, args[2], &copies_hash)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return become(vm, args, copies_hash ? HEAP_BECOME_FORWARD_COPY_HASH : HEAP_BECOME_FORWARD);
}

// ---- Enumeration ----

static Oop answer_found(Oop object) { return object != 0 ? object : primitive_fail(ERROR_GENERIC); }

// Optimised code keeps objects that do not escape out of the heap, where they must now be found.
static void allocate_virtual_objects(Vm *vm) { frames_deoptimize_matching(vm, NULL); }

PRIMITIVE(first_instance) {
  allocate_virtual_objects(vm);
  return answer_found(heap_next_instance(&vm->heap, args[argument_count], 0));
}

PRIMITIVE(next_instance) {
  Oop object = args[argument_count];
  if (oop_is_immediate(object)) return primitive_fail(ERROR_GENERIC);
  return answer_found(heap_next_instance(&vm->heap, heap_class_of(&vm->heap, object), object));
}

PRIMITIVE(all_instances) {
  allocate_virtual_objects(vm);
  return support_or_no_memory(heap_all_instances(&vm->heap, args[argument_count]));
}

PRIMITIVE(first_object) {
  allocate_virtual_objects(vm);
  return heap_first_object(&vm->heap);
}

PRIMITIVE(next_object) {
  if (oop_is_immediate(args[argument_count])) return primitive_fail(ERROR_BAD_RECEIVER);
  Oop next = heap_next_object(&vm->heap, args[argument_count]);
  return next != 0 ? next : small_integer_from(0);
}

PRIMITIVE(all_objects) {
  allocate_virtual_objects(vm);
  return support_or_no_memory(heap_all_objects(&vm->heap));
}

// ---- Collection and space ----

PRIMITIVE(bytes_left) { return small_integer_from((int64_t)heap_available_bytes(&vm->heap)); }

PRIMITIVE(collect_fully) {
  heap_collect_for_image(&vm->heap);
  return bytes_left(vm, args, 0);
}

PRIMITIVE(collect_young) {
  heap_scavenge(&vm->heap);
  return bytes_left(vm, args, 0);
}

PRIMITIVE(grow) {
  uint64_t bytes = 0;
  if (!support_to_uint64(args[1], &bytes)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return heap_grow(&vm->heap, bytes) ? args[1] : primitive_fail(ERROR_NO_OBJECT_MEMORY);
}

PRIMITIVE(set_low_space_semaphore) {
  Heap *heap = &vm->heap;
  if (args[1] != heap->nil_object && !support_is_kind_of(vm, args[1], SPECIAL_CLASS_SEMAPHORE)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (object_slot_count(heap->special_objects) <= SPECIAL_LOW_SPACE_SEMAPHORE)
    return primitive_fail(ERROR_UNSUPPORTED);
  heap_store(heap, heap->special_objects, SPECIAL_LOW_SPACE_SEMAPHORE, args[1]);
  return args[0];
}

PRIMITIVE(set_low_space_threshold) {
  int64_t bytes = 0;
  if (!support_to_range(args[1], 0, SMALL_INTEGER_MAX, &bytes))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  heap_set_low_space_threshold(&vm->heap, (size_t)bytes);
  return args[0];
}

PRIMITIVE(next_mourner) {
  Oop mourner = heap_next_mourner(&vm->heap);
  return mourner != 0 ? mourner : primitive_fail(ERROR_NOT_FOUND);
}

// ---- Pinning, and allocation in old space ----

PRIMITIVE(is_pinned) {
  Oop object = args[argument_count];
  return oop_is_immediate(object) ? primitive_fail(ERROR_BAD_RECEIVER)
                                  : vm_boolean(vm, object_is_pinned(object));
}

// Answers the previous state.
PRIMITIVE(set_pinned) {
  Oop object = args[argument_count - 1];
  bool pins = false;
  if (oop_is_immediate(object)) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!support_to_boolean(vm, args[argument_count], &pins))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  bool was_pinned = object_is_pinned(object);
  if (!pins) {
    heap_unpin(object);
  } else if (heap_pin(&vm->heap, object) == 0) {
    return primitive_fail(ERROR_NO_OBJECT_MEMORY);
  }
  return vm_boolean(vm, was_pinned);
}

static Oop instantiate(Vm *vm, Oop class_object, size_t count, HeapPlacement placement) {
  Oop result = 0;
  HeapStatus status = heap_instantiate(&vm->heap, class_object, count, placement, &result);
  return answer_status(status, result);
}

static Oop new_fixed(Vm *vm, Oop class_object, HeapPlacement placement) {
  if (!oop_has_class_shape(class_object) ||
      format_is_indexable(class_instance_format(class_object))) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  return instantiate(vm, class_object, 0, placement);
}

static Oop new_indexable(Vm *vm, const Oop *class_and_count, HeapPlacement placement) {
  uint64_t count = 0;
  if (!support_to_uint64(class_and_count[1], &count)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return instantiate(vm, class_and_count[0], count, placement);
}

PRIMITIVE(new_old) { return new_fixed(vm, args[argument_count], HEAP_OLD); }
PRIMITIVE(new_old_indexable) { return new_indexable(vm, args + argument_count - 1, HEAP_OLD); }
PRIMITIVE(new_pinned) { return new_fixed(vm, args[argument_count], HEAP_PINNED); }
PRIMITIVE(new_pinned_indexable) {
  return new_indexable(vm, args + argument_count - 1, HEAP_PINNED);
}

NUMBERED_PRIMITIVES(
    {72, become_forward, 1, 1}, {77, first_instance, 0, 1}, {78, next_instance, 0, 1},
    {112, bytes_left, 0, 1, MAY_READ_OUTSIDE | ANSWERS_SMALL_INTEGER},
    {124, set_low_space_semaphore, 1, 1}, {125, set_low_space_threshold, 1, 1},
    {128, become_swap, 1, 1},
    {130, collect_fully, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_COLLECT | MAY_USE_FRAMES | MAY_READ_OUTSIDE},
    {131, collect_young, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_COLLECT | MAY_USE_FRAMES | MAY_READ_OUTSIDE},
    {138, first_object, 0, 1}, {139, next_object, 0, 1}, {172, next_mourner, 0, 0},
    {177, all_instances, 0, 1}, {178, all_objects, 0, 0}, {180, grow, 1, 1},
    {183, is_pinned, 0, 1, MAY_READ | ANSWERS_BOOLEAN}, {184, set_pinned, 1, 2},
    {249, become_forward_choosing_hash, 2, 2},
    {596, new_old, 0, 1, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE},
    {597, new_old_indexable, 1, 2, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE},
    {598, new_pinned, 0, 1, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE},
    {599, new_pinned_indexable, 1, 2, MAY_READ | MAY_ALLOCATE | ANSWERS_INSTANCE})
