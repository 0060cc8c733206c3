#include "vm/memory/object/barrier.h"

enum { SLOTS_WORTH_AN_OBJECT = 32 };  // They cost a scavenge about one miss in the cache.

void barrier_remember(Barrier *barrier, Oop object, Oop *slot) {
  const size_t count = object_slot_count(object);
  const bool has_cards = count >= CARD_MARKED_SLOTS;
  if (has_cards) {
    uint8_t *card = barrier_card(barrier, (uint64_t)slot);
    if (*card == 0) barrier->room -= BARRIER_CARD_COST;
    *card = *card == 0 ? barrier_card_for_only(slot) : CARD_WHOLE;
  }
  if (!object_has_flag(object, HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS)) {
    object_set_flag(object, has_cards ? HEADER_HAS_DIRTY_CARDS : HEADER_REMEMBERED);
    word_vector_push(&barrier->remembered, object);
    barrier->room -= 1 + (has_cards ? 0 : (int64_t)count / SLOTS_WORTH_AN_OBJECT);
  }
  if (barrier->room <= 0) barrier->note_full(barrier);
}

void barrier_after_bulk_store(Barrier *barrier, Oop object, size_t first_index, size_t count) {
  Oop *slots = object_slots(object) + first_index;
  for (size_t i = 0; i < count && !object_has_flag(object, HEADER_REMEMBERED); i++) {
    if (barrier_notices(barrier, slots[i])) barrier_remember(barrier, object, slots + i);
  }
}
