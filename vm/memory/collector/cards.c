// Finds the written slots of a large object. Where few of its cards are dirty, a branch on each
// would be mispredicted once for every store, so the dirty words of cards are listed without one.
#include "vm/memory/collector/phases.h"

enum { CARDS_PER_WORD = sizeof(uint64_t) };

CardWalk cards_start_walk(const Barrier *barrier, Oop object) {
  const uint64_t start = (uint64_t)object_slots(object);
  const uint64_t end = start + object_pointer_slot_count(object) * OBJECT_SLOT_BYTES;
  uint8_t *first = barrier_card(barrier, start);
  uint8_t *last = barrier_card(barrier, end - 1);
  // A neighbour that shares one of these may have cleared it.
  *first = *last = CARD_WHOLE;
  return (CardWalk){barrier->card_base, {start, end}, first, last + 1};
}

static AddressRange take_card(const CardWalk *walk, uint8_t *card) {
  const uint64_t start = ((uint64_t)card - walk->card_base) << CARD_SHIFT;
  const uint64_t slot = start + (*card & (CARD_BYTES - 1));
  const AddressRange slots = *card == CARD_WHOLE
                                 ? (AddressRange){size_max(start, walk->slots.start),
                                                  size_min(start + CARD_BYTES, walk->slots.end)}
                                 : (AddressRange){slot, slot + OBJECT_SLOT_BYTES};
  *card = 0;
  __builtin_prefetch(words_at(slots.start), 1);
  __builtin_prefetch(words_at(slots.end - 1), 1);
  return slots;
}

static uint64_t word_at(const uint8_t *cards) {
  uint64_t word;
  memcpy(&word, cards, sizeof word);
  return word;
}

static void take_run(const CardWalk *walk, CardBatch *batch) {
  static const uint8_t clean[CARD_RUN];
  if (memcmp(walk->next, clean, CARD_RUN) == 0) return;
  uint8_t *dirty[CARD_RUN / CARDS_PER_WORD];
  size_t count = 0;
  for (uint8_t *cards = walk->next; cards != walk->next + CARD_RUN; cards += CARDS_PER_WORD) {
    dirty[count] = cards;
    count += word_at(cards) != 0;
  }
  for (size_t i = 0; i < count; i++) {
    for (uint64_t word = word_at(dirty[i]); word != 0;) {
      const uint32_t index = (uint32_t)__builtin_ctzll(word) / 8;
      word &= ~(UINT64_C(0xFF) << (index * 8));
      batch->each[batch->count++] = take_card(walk, dirty[i] + index);
    }
  }
}

bool cards_take_batch(CardWalk *walk, CardBatch *batch) {
  batch->count = 0;
  for (; batch->count < CARD_BATCH && walk->end - walk->next >= CARD_RUN; walk->next += CARD_RUN)
    take_run(walk, batch);
  for (; batch->count < CARD_BATCH && walk->next != walk->end; walk->next++) {
    if (*walk->next != 0) batch->each[batch->count++] = take_card(walk, walk->next);
  }
  return batch->count != 0;
}
