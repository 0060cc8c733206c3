#include "vm/memory/object/barrier.h"

void barrier_remember(Barrier *barrier, Oop object, Oop *slot) {
  uint64_t flag = HEADER_REMEMBERED;
  if (object_slot_count(object) >= CARD_MARKED_SLOTS) {
    *barrier_card(barrier, (uint64_t)slot) = 1;
    flag = HEADER_HAS_DIRTY_CARDS;
  }
  if (object_has_flag(object, HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS)) return;
  object_set_flag(object, flag);
  word_vector_push(&barrier->remembered, object);
  if (barrier->remembered.count == barrier->full_count) barrier->note_full(barrier);
}

void barrier_after_bulk_store(Barrier *barrier, Oop object, size_t first_index, size_t count) {
  Oop *slots = object_slots(object) + first_index;
  for (size_t i = 0; i < count && !object_has_flag(object, HEADER_REMEMBERED); i++) {
    if (barrier_notices(barrier, slots[i])) barrier_remember(barrier, object, slots + i);
  }
}
