#include "vm/runtime/changes.h"

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/primitive.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/routine_space.h"

void changes_discard_routines(Vm *vm, Oop method) {
  Routine *first = routine_space_find(vm, method);
  if (first == NULL) return;
  method_set_vm_index(method, 0);
  object_clear_flag(method, HEADER_WATCHED);
  vm->lookups->changing = method;
  // Releasing optimised code may rebuild frames of any variant, so that comes first.
  for (Routine *routine = first; routine != NULL && vm->optimizer != NULL;
       routine = routine->next_variant) {
    vm->optimizer->release(vm, routine);
  }
  stack_flush_frames_of(vm, method);
  for (Routine *routine = first; routine != NULL; routine = routine->next_variant) {
    if (vm->baseline != NULL) vm->baseline->release(vm, routine);
    routine->kind = ROUTINE_DISCARDED;
    if (vm->baseline != NULL) vm->baseline->prepare(vm, routine);
    lookup_flush_routine(vm, routine);
  }
  vm->lookups->changing = 0;
}

HeapStatus changes_become(Vm *vm, Oop sources, Oop targets, HeapBecome kind) {
  if (oop_is_array(sources))
    frames_deoptimize_holding(vm, object_slots(sources), object_slot_count(sources));
  if (kind == HEAP_BECOME_SWAP && oop_is_array(targets))
    frames_deoptimize_holding(vm, object_slots(targets), object_slot_count(targets));
  WordVector *unfit = &vm->routine_space->unfit;
  word_vector_reset(unfit);
  const bool had_forwarded_to_constant = vm->heap.has_forwarded_to_constant;
  const HeapStatus status = heap_become(&vm->heap, sources, targets, kind);
  // Optimised code has been testing for nil, booleans and tags without following forwarders.
  if (vm->heap.has_forwarded_to_constant && !had_forwarded_to_constant && vm->optimizer != NULL)
    vm->optimizer->release_all(vm);
  while (unfit->count > 0)
    changes_discard_routines(vm, ((Routine *)word_vector_pop(unfit))->method);
  return status;
}

void primitive_note_watched_write(Vm *vm, Oop object, int64_t index) {
  if (oop_is_compiled_code(object)) {
    changes_discard_routines(vm, object);
    return;
  }
  searched_classes_note_write(vm, object);
  const bool is_needed = vm->optimizer != NULL && vm->optimizer->object_written(vm, object, index);
  if (heap_is_class(&vm->heap, object)) {
    if (index <= CLASS_FORMAT) lookup_flush_class(vm, object);
  } else if (!is_needed) {
    object_clear_flag(object, HEADER_WATCHED);
  }
}

void primitive_note_shape_change(Vm *vm, Oop object) {
  if (vm->optimizer != NULL && object_has_flag(object, HEADER_WATCHED | HEADER_KNOWN_TO_CODE)) {
    vm->optimizer->object_replaced(vm, object);
  }
}
