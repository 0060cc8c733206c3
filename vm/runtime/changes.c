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

void primitive_note_watched_write(Vm *vm, Oop object, int64_t index) {
  if (oop_is_compiled_code(object)) {
    changes_discard_routines(vm, object);
    return;
  }
  searched_classes_note_write(vm, object);
  const bool is_needed = vm->optimizer != NULL && vm->optimizer->object_written(vm, object, index);
  if (oop_has_class_shape(object)) {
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
