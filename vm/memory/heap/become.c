// Changing what references denote. An object is replaced by making it a forwarder, so the cost is
// that of mending the roots; slots in the heap are mended when read, or by the next collection.
#include "vm/memory/heap/state.h"

#define CLIENT_FLAGS (HEADER_WATCHED | HEADER_KNOWN_TO_CODE)

static void visit_root(HeapVisitor *visitor __attribute__((unused)), Oop *slot) {
  *slot = object_follow(*slot);
}

static bool visit_weak_root(HeapVisitor *visitor, Oop *slot) {
  visit_root(visitor, slot);
  return true;
}

void become_mend_roots(Heap *heap) {
  HeapVisitor visitor = {HEAP_PASS_BECOME, visit_root, visit_weak_root};
  heap_visit_roots(heap, &visitor);
  heap_visit_weak_roots(heap, &visitor);
}

static bool is_constant(const Heap *heap, Oop oop) {
  return oop_is_immediate(oop) || oop - heap->nil_object <= heap->true_object - heap->nil_object;
}

void heap_remove_forwarders(Heap *heap) {
  AddressRange ranges[HEAP_RANGES];
  heap_ranges(heap, ranges);
  for (size_t i = 0; i < HEAP_RANGES; i++) {
    for (uint64_t address = ranges[i].start; address < ranges[i].end;) {
      Oop object = object_starting_at(address);
      address = object_end(object);
      if (object_class_index(object) == CLASS_INDEX_FREE) continue;
      size_t count = object_pointer_slot_count(object);
      for (size_t slot = 0; slot < count; slot++) {
        Oop value = object_slot(object, slot);
        if (oop_is_forwarder(value)) heap_store(heap, object, slot, object_follow(value));
      }
    }
  }
  heap->has_forwarders = heap->state->has_old_forwarders = false;
}

static void forward(Heap *heap, Oop object, Oop target) {
  HeapState *state = heap->state;
  WordVector indices = {0};
  class_table_indices_of(heap, object, &indices);
  for (size_t i = 0; i < indices.count; i++) {
    class_table_put(heap, (uint32_t)indices.words[i], oop_has_class_shape(target) ? target : 0);
  }
  word_vector_free(&indices);
  if (is_constant(heap, target)) {
    heap->has_forwarded_to_constant = true;
  } else {
    object_set_flag(target, object_header(object) & CLIENT_FLAGS);
  }
  if (object_has_flag(object, HEADER_KNOWN_TO_CODE) && heap->client.note_forwarded != NULL)
    heap->client.note_forwarded(heap, object);
  object_forward(object, target);
  barrier_after_bulk_store(&heap->barrier, object, 0, 1);
  heap->has_forwarders = true;
  if (!heap_is_young(heap, object)) {
    state->side.forwarder_regions[(object - state->old.start) >> REGION_SHIFT] = 1;
    state->has_old_forwarders = state->marker.has_new_forwarders = true;
    state->has_settled_forwarders |= object < state->old.settled_end;
  }
}

void heap_replace(Heap *heap, Oop object, Oop replacement) {
  object_set_hash(replacement, object_hash(object));
  object_set_flag(replacement, object_header(object) & HEADER_IMMUTABLE);
  forward(heap, object, replacement);
  become_mend_roots(heap);
}

Oop heap_pin(Heap *heap, Oop object) {
  if (heap_is_young(heap, object)) {
    size_t bytes = object_bytes_for_slots(object_slot_count(object));
    Oop copy = budget_allows(heap, bytes) ? allocation_copy(heap, object, HEAP_OLD) : 0;
    if (copy == 0) return 0;
    heap_replace(heap, object, copy);
    object = copy;
  }
  object_set_flag(object, HEADER_PINNED);
  return object;
}

// ---- Swapping ----

// What describes an object's contents, and so goes where they go.
#define CONTENT_BITS \
  ((uint64_t)HEADER_CLASS_INDEX_MASK | ((uint64_t)HEADER_FORMAT_MASK << HEADER_FORMAT_SHIFT))

// Only if whatever held one finds the same slots there afterwards, since nobody is told.
static bool can_swap_in_place(const Heap *heap, Oop first, Oop second) {
  return object_slot_count(first) == object_slot_count(second) &&
         oop_has_pointers(first) == oop_has_pointers(second) &&
         oop_is_bits(first) == oop_is_bits(second) && !oop_is_compiled_code(first) &&
         !oop_is_context(first) && !oop_is_context(second) && !class_table_contains(heap, first) &&
         !class_table_contains(heap, second);
}

static void note_new_contents(Heap *heap, Oop object) {
  instance_index_note_change(heap->state, object);
  marks_note_new_class(heap, object);
  barrier_after_bulk_store(&heap->barrier, object, 0, object_pointer_slot_count(object));
}

static void swap_in_place(Heap *heap, Oop first, Oop second) {
  uint64_t difference = (object_header(first) ^ object_header(second)) & CONTENT_BITS;
  object_set_header(first, object_header(first) ^ difference);
  object_set_header(second, object_header(second) ^ difference);
  for (size_t i = object_slot_count(first); i-- > 0;) {
    Oop value = object_slot(first, i);
    object_init_slot(first, i, object_slot(second, i));
    object_init_slot(second, i, value);
  }
  note_new_contents(heap, first);
  note_new_contents(heap, second);
}

// A copy of `contents` to stand for `identity`.
static Oop copy_for(Heap *heap, Oop contents, Oop identity) {
  Oop copy = allocation_copy(heap, contents, HEAP_ANYWHERE);
  if (copy == 0) heap_die_of_exhaustion(heap);
  object_clear_flag(copy, CLIENT_FLAGS);
  object_set_hash(copy, object_hash(identity));
  if (oop_is_compiled_code(copy)) method_set_vm_index(copy, 0);
  return copy;
}

// Answers whether it made forwarders.
static bool swap(Heap *heap, Oop first, Oop second) {
  if (can_swap_in_place(heap, first, second)) {
    swap_in_place(heap, first, second);
    return false;
  }
  Oop new_first = copy_for(heap, second, first);
  Oop new_second = copy_for(heap, first, second);
  forward(heap, first, new_first);
  forward(heap, second, new_second);
  return true;
}

// ---- become ----

static void copy_hash(Heap *heap, Oop source, Oop target) {
  uint32_t old_hash = object_hash(target);
  // A class that took the hash of a plain object could not be found by it.
  bool is_class = heap_class_at(heap, old_hash) == target;
  if (is_class && !class_table_contains(heap, source)) return;
  object_set_hash(target, object_hash(source));
  if (is_class) class_table_put(heap, old_hash, target);
}

static bool has_reserved_index(const Heap *heap, Oop class_object) {
  WordVector indices = {0};
  class_table_indices_of(heap, class_object, &indices);
  bool found = false;
  for (size_t i = 0; i < indices.count; i++) found |= indices.words[i] < CLASS_INDEX_FIRST_FREE;
  word_vector_free(&indices);
  return found;
}

// The VM stores into it without looking at its size.
static bool can_be_special_objects(const Heap *heap, Oop oop) {
  return oop_is_array(oop) &&
         object_slot_count(oop) >=
             size_min(object_slot_count(heap->special_objects), SPECIAL_PRIMITIVE_ERROR_TABLE + 1);
}

static HeapStatus check_replaceable(Heap *heap, Oop object, Oop replacement) {
  if (is_constant(heap, object)) return HEAP_INAPPROPRIATE;
  if (object_is_pinned(object)) return HEAP_OBJECT_IS_PINNED;
  if (object_is_immutable(object)) return HEAP_NO_MODIFICATION;
  if ((object == heap->special_objects && !can_be_special_objects(heap, replacement)) ||
      (heap->client.may_replace != NULL && !heap->client.may_replace(heap, object, replacement))) {
    return HEAP_INAPPROPRIATE;
  }
  if (oop_has_class_shape(replacement) || !class_table_contains(heap, object)) return HEAP_OK;
  if (has_reserved_index(heap, object)) return HEAP_INAPPROPRIATE;
  return heap_next_instance(heap, object, 0) != 0 ? HEAP_CLASS_HAS_INSTANCES : HEAP_OK;
}

static HeapStatus check_pair(Heap *heap, Oop source, Oop target, HeapBecome kind) {
  HeapStatus status = check_replaceable(heap, source, target);
  return status == HEAP_OK && kind == HEAP_BECOME_SWAP ? check_replaceable(heap, target, source)
                                                       : status;
}

static HeapStatus check_pairs(Heap *heap, const WordVector *pairs, HeapBecome kind) {
  size_t copied_bytes = 0;
  for (size_t i = 0; i < pairs->count; i += 2) {
    Oop source = pairs->words[i];
    Oop target = pairs->words[i + 1];
    HeapStatus status = check_pair(heap, source, target, kind);
    if (status != HEAP_OK) return status;
    if (kind == HEAP_BECOME_FORWARD_COPY_HASH &&
        (oop_is_immediate(target) || object_is_immutable(target))) {
      return HEAP_INAPPROPRIATE;
    }
    if (kind == HEAP_BECOME_SWAP && !can_swap_in_place(heap, source, target)) {
      copied_bytes += object_bytes_for_slots(object_slot_count(source)) +
                      object_bytes_for_slots(object_slot_count(target));
    }
  }
  return copied_bytes <= SMALL_OBJECT_BYTES || budget_allows(heap, copied_bytes) ? HEAP_OK
                                                                                 : HEAP_NO_MEMORY;
}

static void tell_client(Heap *heap, Oop object) {
  object = object_follow(object);
  if (heap->client.before_become != NULL && oop_is_pointer(object) &&
      (object_has_flag(object, CLIENT_FLAGS) || oop_is_context(object) ||
       class_table_contains(heap, object))) {
    heap->client.before_become(heap, object);
  }
}

static void replace_pairs(Heap *heap, const WordVector *pairs, HeapBecome kind) {
  for (size_t i = 0; i < pairs->count; i += 2) {
    tell_client(heap, pairs->words[i]);
    // The client may know the target by its hash, too.
    if (kind != HEAP_BECOME_FORWARD) tell_client(heap, pairs->words[i + 1]);
  }
  bool has_forwarded = false;
  for (size_t i = 0; i < pairs->count; i += 2) {
    // An object may be in several pairs, and an earlier one may have replaced it or given it a part
    // to play. What could then no longer be allowed is left out.
    Oop source = object_follow(pairs->words[i]);
    Oop target = object_follow(pairs->words[i + 1]);
    if (source == target || check_pair(heap, source, target, kind) != HEAP_OK) continue;
    if (kind == HEAP_BECOME_SWAP) {
      has_forwarded |= swap(heap, source, target);
      continue;
    }
    if (kind == HEAP_BECOME_FORWARD_COPY_HASH && !is_constant(heap, target))
      copy_hash(heap, source, target);
    forward(heap, source, target);
    has_forwarded = true;
  }
  if (has_forwarded) become_mend_roots(heap);
  heap->state->statistics.becomes++;
}

HeapStatus heap_become(Heap *heap, Oop sources, Oop targets, HeapBecome kind) {
  if (!oop_is_array(sources)) return HEAP_BAD_RECEIVER;
  if (!oop_is_array(targets) || object_slot_count(targets) != object_slot_count(sources))
    return HEAP_BAD_ARGUMENT;
  // Copied out, because either array may be among the objects replaced.
  WordVector pairs = {0};
  for (size_t i = 0; i < object_slot_count(sources); i++) {
    word_vector_push(&pairs, object_slot_followed(sources, i));
    word_vector_push(&pairs, object_slot_followed(targets, i));
  }
  HeapStatus status = check_pairs(heap, &pairs, kind);
  if (status == HEAP_OK) replace_pairs(heap, &pairs, kind);
  word_vector_free(&pairs);
  return status;
}
