#include "vm/cogit/optimizer/broker/assumptions.h"

#include <stdlib.h>

static bool class_is_as_viewed(const Capture *capture, uint32_t class_index) {
  Heap *heap = &capture->vm->heap;
  const ClassView *view =
      views_place_of(&capture->views, (Question){TOPIC_CLASS, class_index, 0})->view;
  // Its format may have changed and changed back, with other instances made meanwhile.
  return heap_class_at(heap, class_index) ==
             (view->object != 0 ? capture_object_of(capture, view->object) : 0) &&
         (view->shape.class_index == 0 || heap_instances_fit(heap, class_index));
}

const char *assumptions_check(const Assumptions *assumptions, const Capture *capture,
                              const Ref *pool) {
  Vm *vm = capture->vm;
  if (capture->views.has_few_classes && heap_class_index_end(&vm->heap) > HEAP_FEW_CLASSES)
    return "there are more classes";
  for (uint32_t i = 0; i < assumptions->watched_slots.count; i++) {
    const SlotDependency *slot = &assumptions->watched_slots.items[i];
    if (object_slot_followed(capture_object_of(capture, pool[slot->object]), slot->index) !=
        capture_object_of(capture, assumptions->slot_values.items[i])) {
      binding_note_variable(vm, capture_object_of(capture, pool[slot->object]));
      return "a global or a class changed";
    }
  }
  for (uint32_t i = 0; i < assumptions->class_indices.count; i++) {
    if (!class_is_as_viewed(capture, assumptions->class_indices.items[i]))
      return "a global or a class changed";
  }
  for (uint32_t i = 0; i < assumptions->lookups.count; i++) {
    const LookupDependency *lookup = &assumptions->lookups.items[i];
    if (dependency_look_up(vm, lookup, capture_object_of(capture, pool[lookup->selector])) !=
        lookup->target)
      return "a method changed";
  }
  return NULL;
}

void assumptions_move(Assumptions *assumptions, Arena *arena) {
  VECTOR_MOVE(arena, assumptions->routines);
  VECTOR_MOVE(arena, assumptions->class_indices);
  VECTOR_MOVE(arena, assumptions->lookups);
  VECTOR_MOVE(arena, assumptions->watched_slots);
  VECTOR_MOVE(arena, assumptions->slot_values);
}

// In order of falling alignment.
bool assumptions_copy_to(Code *code, Assumptions a) {
  char *next = malloc(VECTOR_BYTES(a.routines) + VECTOR_BYTES(a.lookups) +
                      VECTOR_BYTES(a.watched_slots) + VECTOR_BYTES(a.class_indices));
  if (next == NULL) return false;
  code->routines = VECTOR_COPY(&next, a.routines);
  code->lookups = VECTOR_COPY(&next, a.lookups);
  code->watched_slots = VECTOR_COPY(&next, a.watched_slots);
  code->class_indices = VECTOR_COPY(&next, a.class_indices);
  code->routine_count = a.routines.count;
  code->lookup_count = a.lookups.count;
  code->watched_slot_count = a.watched_slots.count;
  code->class_count = a.class_indices.count;
  return true;
}
