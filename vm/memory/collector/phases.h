// The phases of a collection, for the files of this folder.
#ifndef VM_MEMORY_COLLECTOR_PHASES_H
#define VM_MEMORY_COLLECTOR_PHASES_H

#include "vm/memory/collector/collector.h"
#include "vm/memory/heap/state.h"

// Answers the cost, as bytes copied plus an allowance for the roots.
size_t scavenger_run(Heap *heap, size_t survivor_room, HeapCollection kind);
// Nothing may be young. Appends the live pinned objects to `pinned`.
void marker_run(Heap *heap, WordVector *pinned);
// Unless `is_thorough`, a little garbage is left as holes where that saves moving much.
void compactor_run(Heap *heap, const WordVector *pinned, bool is_thorough);

static inline bool marker_is_marked(const HeapState *state, Oop object) {
  size_t word = (object - state->old.start) / OBJECT_SLOT_BYTES;
  return (state->side.mark_bits[word / 64] >> (word % 64)) & 1;
}

// ---- ephemerons.c ----

void ephemerons_await_key(Ephemerons *ephemerons, Oop ephemeron, Oop key);
// Makes ready those that wait for `key`, and clears its flag.
void ephemerons_key_reached(Ephemerons *ephemerons, Oop key);
// Fires and makes ready all that still wait. False, and the table is empty, if there were none.
bool ephemerons_fire(HeapState *state);

#endif
