// Ephemerons wait in a hash table under their keys, and a collector that reaches a flagged key
// looks it up. Each ephemeron is so handled once, however they are chained.
#include "vm/memory/collector/phases.h"

// An entry is three words. Links are offsets plus one; the ephemeron is 0 once it is ready.
enum { ENTRY_KEY, ENTRY_EPHEMERON, ENTRY_NEXT, ENTRY_WORDS };

// Pages are scattered, but keys within one stay in order, since neighbours are reached together.
static uint64_t *bucket_of(Ephemerons *ephemerons, Oop key) {
  uint64_t hash = (((key >> 12) * UINT64_C(0x9E3779B97F4A7C15)) >> 32) + key / OBJECT_MINIMUM_BYTES;
  return &ephemerons->buckets.words[hash & (ephemerons->buckets.count - 1)];
}

static void link_entry(Ephemerons *ephemerons, size_t offset) {
  uint64_t *entry = ephemerons->entries.words + offset;
  uint64_t *bucket = bucket_of(ephemerons, entry[ENTRY_KEY]);
  entry[ENTRY_NEXT] = *bucket;
  *bucket = offset + 1;
}

static void grow_buckets(Ephemerons *ephemerons) {
  size_t count = size_max(ephemerons->buckets.count * 4, 64);
  ephemerons->buckets.count = 0;
  for (size_t i = 0; i < count; i++) word_vector_push(&ephemerons->buckets, 0);
  for (size_t i = ephemerons->first_unfired; i < ephemerons->entries.count; i += ENTRY_WORDS) {
    if (ephemerons->entries.words[i + ENTRY_EPHEMERON] != 0) link_entry(ephemerons, i);
  }
}

void ephemerons_await_key(Ephemerons *ephemerons, Oop ephemeron, Oop key) {
  size_t offset = ephemerons->entries.count;
  if (offset / ENTRY_WORDS >= ephemerons->buckets.count) grow_buckets(ephemerons);
  word_vector_push(&ephemerons->entries, key);
  word_vector_push(&ephemerons->entries, ephemeron);
  word_vector_push(&ephemerons->entries, 0);
  link_entry(ephemerons, offset);
  object_set_flag(key, HEADER_COLLECTOR);
}

void ephemerons_key_reached(Ephemerons *ephemerons, Oop key) {
  object_clear_flag(key, HEADER_COLLECTOR);
  for (uint64_t *link = bucket_of(ephemerons, key); *link != 0;) {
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

bool ephemerons_fire(HeapState *state) {
  Ephemerons *ephemerons = &state->ephemerons;
  for (size_t i = ephemerons->first_unfired; i < ephemerons->entries.count; i += ENTRY_WORDS) {
    Oop ephemeron = ephemerons->entries.words[i + ENTRY_EPHEMERON];
    if (ephemeron == 0) continue;
    ephemerons->entries.words[i + ENTRY_EPHEMERON] = 0;
    if (object_format(ephemeron) != FORMAT_EPHEMERON) continue;  // A cycle may list one twice.
    object_set_format(ephemeron, FORMAT_FIXED);
    word_vector_push(&state->mourners.queue, ephemeron);
    word_vector_push(&ephemerons->ready, ephemeron);
    state->needs_finalization = true;
  }
  ephemerons->first_unfired = ephemerons->entries.count;
  if (ephemerons->ready.count != 0) return true;
  ephemerons->first_unfired = 0;
  word_vector_reset(&ephemerons->entries);
  word_vector_reset(&ephemerons->buckets);
  word_vector_reset(&ephemerons->ready);
  return false;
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
