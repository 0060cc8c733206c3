// Ephemerons wait in a table under their keys, and a collector that reaches a flagged key looks it
// up. Each ephemeron is so handled once, however they are chained.
//
// A cycle fires them in rounds, each of all that were waiting at a moment when nothing else was
// left to mark. A large round takes many such moments, so a key that the image takes hold of
// meanwhile still saves its ephemerons. The image can also end a wait unseen, by storing nil as the
// key, and the value may hold other keys. So a round fires only after all its entries have been
// checked.
#include "vm/memory/collector/phases.h"

// An entry is three words. Links are offsets plus one; the ephemeron is 0 once it is ready.
enum { ENTRY_KEY, ENTRY_EPHEMERON, ENTRY_NEXT, ENTRY_WORDS };

enum {
  CHECK_WORK = 32,   // In the marker's units.
  FIRING_WORK = 64,  // With the tracing of the ephemeron itself.
  // Those that fire together do not keep each other's keys alive until the next cycle.
  LEAST_FIRED = 1024,
};

static uint64_t *head_of(Ephemerons *ephemerons, Oop key) {
  return &ephemerons->heads[(key - ephemerons->start) >> BLOCK_SHIFT];
}

void ephemerons_await_key(Ephemerons *ephemerons, Oop ephemeron, Oop key) {
  uint64_t *head = head_of(ephemerons, key);
  const size_t offset = ephemerons->entries.count;
  word_vector_push(&ephemerons->entries, key);
  word_vector_push(&ephemerons->entries, ephemeron);
  word_vector_push(&ephemerons->entries, *head);
  *head = offset + 1;
  object_set_flag(key, HEADER_COLLECTOR);
}

void ephemerons_key_reached(Ephemerons *ephemerons, Oop key) {
  object_clear_flag(key, HEADER_COLLECTOR);
  for (uint64_t *link = head_of(ephemerons, key); *link != 0;) {
    uint64_t *entry = ephemerons->entries.words + *link - 1;
    if (entry[ENTRY_KEY] != key) {
      link = &entry[ENTRY_NEXT];
      continue;
    }
    if (entry[ENTRY_EPHEMERON] != 0) word_vector_push(&ephemerons->ready, entry[ENTRY_EPHEMERON]);
    entry[ENTRY_EPHEMERON] = 0;
    *link = entry[ENTRY_NEXT];
  }
}

void ephemerons_release_all(Ephemerons *ephemerons) {
  for (size_t i = 0; i < ephemerons->entries.count; i += ENTRY_WORDS) {
    const Oop key = ephemerons->entries.words[i + ENTRY_KEY];
    if (object_has_flag(key, HEADER_COLLECTOR)) ephemerons_key_reached(ephemerons, key);
  }
}

void ephemerons_forget(Ephemerons *ephemerons) {
  word_vector_reset(&ephemerons->entries);
  word_vector_reset(&ephemerons->ready);
  ephemerons->first_unfired = ephemerons->round_end = 0;
}

static void fire(HeapState *state, Ephemerons *ephemerons, uint64_t *entry) {
  const Oop ephemeron = entry[ENTRY_EPHEMERON];
  entry[ENTRY_EPHEMERON] = 0;
  if (ephemeron == 0 || object_format(ephemeron) != FORMAT_EPHEMERON) return;
  object_set_format(ephemeron, FORMAT_FIXED);
  word_vector_push(&state->mourners.queue, ephemeron);
  word_vector_push(&ephemerons->ready, ephemeron);
  state->needs_finalization = true;
}

void ephemerons_fire_all(HeapState *state, Ephemerons *ephemerons) {
  for (; ephemerons_may_wait(ephemerons); ephemerons->first_unfired += ENTRY_WORDS)
    fire(state, ephemerons, ephemerons->entries.words + ephemerons->first_unfired);
}

// Whether the entry still tells the truth. If not, all that wait for its key are looked at anew.
static bool check(Marker *marker, const uint64_t *entry) {
  const Oop ephemeron = entry[ENTRY_EPHEMERON];
  marker->work_left -= ephemeron == 0 ? 1 : CHECK_WORK;
  if (ephemeron == 0 || (object_format(ephemeron) == FORMAT_EPHEMERON &&
                         object_slot_followed(ephemeron, EPHEMERON_KEY) == entry[ENTRY_KEY])) {
    return true;
  }
  ephemerons_key_reached(&marker->ephemerons, entry[ENTRY_KEY]);
  return false;
}

void ephemerons_fire_some(Marker *marker) {
  Ephemerons *table = &marker->ephemerons;
  if (!ephemerons_are_within_round(table)) {
    table->round_end = table->entries.count;
    table->checked_end = table->first_unfired;
    table->is_round_spoiled = false;
  }
  for (; table->checked_end < table->round_end; table->checked_end += ENTRY_WORDS) {
    if (marker->work_left <= 0) return;
    table->is_round_spoiled |= !check(marker, table->entries.words + table->checked_end);
  }
  if (table->is_round_spoiled) {
    table->round_end = table->first_unfired;
    marker->tries_to_end++;
    return;
  }
  for (; ephemerons_are_within_round(table); table->first_unfired += ENTRY_WORDS) {
    if (marker->work_left <= 0 && table->ready.count >= LEAST_FIRED) return;
    uint64_t *entry = table->entries.words + table->first_unfired;
    if (!check(marker, entry) || entry[ENTRY_EPHEMERON] == 0) continue;
    marker->work_left -= FIRING_WORK;
    fire(marker->state, table, entry);
  }
}

Oop heap_next_mourner(Heap *heap) {
  Mourners *mourners = &heap->state->mourners;
  if (mourners->first == mourners->queue.count) return 0;
  Oop mourner = mourners->queue.words[mourners->first++];
  if (mourners->first == mourners->queue.count) {
    mourners->first = mourners->first_young = 0;
    word_vector_reset(&mourners->queue);
  }
  return mourner;
}
