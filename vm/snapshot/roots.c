// Finds the roots of a heap that has just been read. Only the sizes of its objects have been
// checked, so every reference is doubted before it is followed.
#include <inttypes.h>

#include "vm/snapshot/format.h"

enum { LONGEST_FORWARDING_CHAIN = 64 };

Oop roots_resolve(const Heap *heap, Oop oop) {
  const OldSpace *old = &heap->state->old;
  for (size_t i = 0; i < LONGEST_FORWARDING_CHAIN; i++) {
    if (oop_is_immediate(oop) || oop < old->start || oop > old->top - OBJECT_MINIMUM_BYTES ||
        object_class_index(oop) == CLASS_INDEX_FREE ||
        object_slot_count(oop) >= (old->top - oop) / OBJECT_SLOT_BYTES) {
      return 0;
    }
    if (!object_is_forwarder(oop)) return oop;
    oop = object_slot(oop, 0);
  }
  return 0;
}

// The object in a slot, if it has pointers and at least `slot_count` of them; else 0.
static Oop part_of(const Heap *heap, Oop object, size_t index, size_t slot_count) {
  Oop part = object == 0 ? 0 : roots_resolve(heap, object_slot(object, index));
  return part != 0 && oop_has_pointers(part) && object_slot_count(part) >= slot_count ? part : 0;
}

static bool has_first_objects(const Heap *heap) {
  for (Oop object = heap->nil_object; object <= heap->true_object; object += OBJECT_MINIMUM_BYTES) {
    if (object_header(object) >> HEADER_SLOT_COUNT_SHIFT != 0 ||
        object_format(object) != FORMAT_EMPTY ||
        object_class_index(object) <= CLASS_INDEX_LAST_HIDDEN) {
      return false;
    }
  }
  Oop free_lists = heap->nil_object + FREE_LISTS_OFFSET;
  Oop hidden_roots = heap->nil_object + HIDDEN_ROOTS_OFFSET;
  return object_header(free_lists) >> HEADER_SLOT_COUNT_SHIFT == FREE_LISTS_SLOTS &&
         object_class_index(free_lists) != CLASS_INDEX_FREE &&
         *words_at(object_end(free_lists)) == (~OVERFLOW_SLOT_COUNT_MASK | HIDDEN_ROOTS_SLOTS) &&
         object_class_index(hidden_roots) != CLASS_INDEX_FREE && oop_is_array(hidden_roots);
}

static bool install_classes(Heap *heap, Oop hidden_roots, SnapshotError *error) {
  ClassTable *table = &heap->state->classes;
  for (uint32_t page_index = 0; page_index < CLASS_PAGES; page_index++) {
    if (object_slot(hidden_roots, page_index) == heap->nil_object) continue;
    Oop page = part_of(heap, hidden_roots, page_index, CLASS_PAGE_SLOTS);
    if (page == 0)
      return snapshot_fail_as_damaged(error, "page %" PRIu32 " of the class table is missing",
                                      page_index);
    for (uint32_t i = 0; i < CLASS_PAGE_SLOTS; i++) {
      if (i + 8 < CLASS_PAGE_SLOTS) __builtin_prefetch(words_at(object_slot(page, i + 8)));
      if (object_slot(page, i) == heap->nil_object) continue;
      uint32_t class_index = page_index * CLASS_PAGE_SLOTS + i;
      Oop class_object = part_of(heap, page, i, CLASS_MINIMUM_SLOTS);
      if (class_object == 0) {
        return snapshot_fail_as_damaged(error, "entry %" PRIu32 " of the class table is no class",
                                        class_index);
      }
      heap->class_table[class_index] = class_object;
      if (class_index >= table->end) table->end = class_index + 1;
      if (object_hash(class_object) != class_index) word_vector_push(&table->aliases, class_index);
    }
  }
  return true;
}

// The pages are raw words, so their addresses are still those of the file.
static bool install_mourners(Heap *heap, Oop page, const ImageOutline *outline) {
  if (page == heap->nil_object) return true;
  size_t most_pages = outline->header.heap_bytes / (STACK_PAGE_SLOTS * OBJECT_SLOT_BYTES);
  for (size_t pages = 0; pages < most_pages; pages++) {
    if (page == 0 || roots_resolve(heap, page) != page ||
        object_slot_count(page) != STACK_PAGE_SLOTS ||
        object_slot(page, STACK_COUNT) > STACK_PAGE_SLOTS - STACK_FIRST_ENTRY) {
      return false;
    }
    for (size_t i = 0; i < object_slot(page, STACK_COUNT); i++) {
      Oop mourner = roots_resolve(
          heap, loader_relocate(heap, outline, object_slot(page, STACK_FIRST_ENTRY + i)));
      if (mourner == 0) return false;
      word_vector_push(&heap->state->mourners.queue, mourner);
    }
    if (object_slot(page, STACK_NEXT_PAGE) == 0) return true;
    page = loader_relocate(heap, outline, object_slot(page, STACK_NEXT_PAGE));
  }
  return false;
}

static bool are_special_objects(const Heap *heap, Oop array) {
  if (array == 0 || !oop_is_array(array) ||
      object_slot_count(array) <= SPECIAL_SCHEDULER_ASSOCIATION)
    return false;
  for (size_t i = 0; i < object_slot_count(array); i++) {
    if (oop_is_pointer(object_slot(array, i)) && roots_resolve(heap, object_slot(array, i)) == 0)
      return false;
  }
  return object_slot(array, SPECIAL_NIL) == heap->nil_object &&
         object_slot(array, SPECIAL_FALSE) == heap->false_object &&
         object_slot(array, SPECIAL_TRUE) == heap->true_object;
}

static bool can_resume(const Heap *heap) {
  Oop association =
      part_of(heap, heap->special_objects, SPECIAL_SCHEDULER_ASSOCIATION, ASSOCIATION_VALUE + 1);
  Oop scheduler = part_of(heap, association, ASSOCIATION_VALUE, SCHEDULER_ACTIVE_PROCESS + 1);
  Oop process = part_of(heap, scheduler, SCHEDULER_ACTIVE_PROCESS, PROCESS_LIST + 1);
  Oop context = part_of(heap, process, PROCESS_SUSPENDED_CONTEXT, CONTEXT_FIXED_SLOTS);
  if (context == 0 || !oop_is_context(context) ||
      part_of(heap, scheduler, SCHEDULER_PROCESS_LISTS, 1) == 0)
    return false;
  Oop method = roots_resolve(heap, object_slot(context, CONTEXT_METHOD));
  return method != 0 && oop_is_compiled_code(method);
}

bool roots_install(Heap *heap, Oop special_objects, const ImageOutline *outline,
                   SnapshotError *error) {
  if (!has_first_objects(heap)) {
    return snapshot_fail_as_damaged(error,
                                    "it does not start with nil, false, true and the class table");
  }
  Oop hidden_roots = heap->nil_object + HIDDEN_ROOTS_OFFSET;
  if (!install_classes(heap, hidden_roots, error)) return false;
  if (!install_mourners(heap, object_slot(hidden_roots, MOURNER_STACK_ROOT), outline)) {
    return snapshot_fail_as_damaged(error, "the queue of objects to finalise is broken");
  }
  // The pages that they held are now garbage.
  heap_reset_hidden_objects(heap);
  heap->special_objects = roots_resolve(heap, special_objects);
  if (!are_special_objects(heap, heap->special_objects)) {
    return snapshot_fail_as_damaged(error, "the special objects array is broken");
  }
  return can_resume(heap) || snapshot_fail_as_damaged(error, "it has no process to resume");
}
