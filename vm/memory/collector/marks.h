// What the marker's loop shares with its two-threaded form (shared_marking.c).
#ifndef VM_MEMORY_COLLECTOR_MARKS_H
#define VM_MEMORY_COLLECTOR_MARKS_H

#include "vm/memory/collector/phases.h"

enum {
  QUEUE_SIZE = 32,
  READ_AHEAD_BYTES = 4096,  // The scavenger leaves objects much in the order of their marking.
  SLICE_SLOTS = 256,  // A large object is scanned this much at a time, to keep the stack short.
  SLICE_TAG = 1,      // On the stack: the object is below, and this word says where to go on.
};

static inline uint64_t slice_from(size_t slot) { return slot << TAG_BITS | SLICE_TAG; }

// The values of class_marks, once an instance has been reached.
enum { CLASS_ORDINARY = 1, CLASS_UNUSUAL };

static inline uint8_t class_mark_for(uint32_t class_index) {
  return class_index == CLASS_INDEX_CONTEXT ? CLASS_UNUSUAL : CLASS_ORDINARY;
}

// Whether such an object needs more than the marking of its words and of what its slots hold.
ALWAYS_INLINE bool header_is_rare(uint64_t header) {
  const uint32_t formats = 1U << FORMAT_WEAK | 1U << FORMAT_EPHEMERON | 1U << FORMAT_FORWARDER;
  return (header & (HEADER_PINNED | HEADER_COLLECTOR)) || (formats >> header_format(header) & 1);
}

// What the inner loop needs, held in registers.
typedef struct Tables {
  uint64_t start;
  uint64_t floor;
  uint64_t extent;  // From there.
  uint64_t *bits;
  const uint8_t *forwarder_regions;
} Tables;

ALWAYS_INLINE Tables tables_of(const HeapState *state) {
  return (Tables){state->old.start, state->marker.floor, state->old.top - state->marker.floor,
                  state->side.mark_bits, state->side.forwarder_regions};
}

ALWAYS_INLINE void prefetch_mark(Tables tables, Oop object) {
  __builtin_prefetch(&tables.bits[(object - tables.start) >> BLOCK_SHIFT], 1);
}

// Objects wait here while they are fetched.
typedef struct Queue {
  Oop objects[QUEUE_SIZE];
  size_t added;
  size_t taken;
  Oop previous;
} Queue;

// From a stack, as far as its first slice. Answers the new top.
ALWAYS_INLINE uint64_t *queue_fill(Queue *queue, Tables tables, const uint64_t *bottom,
                                   uint64_t *top) {
  while (queue->added - queue->taken < QUEUE_SIZE && top != bottom && !(top[-1] & SLICE_TAG)) {
    const Oop object = *--top;
    __builtin_prefetch(words_at(object));
    __builtin_prefetch(words_at(object + CACHE_LINE_BYTES));
    prefetch_mark(tables, object);
    // Among scattered objects, reading ahead would only double the misses.
    if (object - queue->previous + READ_AHEAD_BYTES < 2 * (uint64_t)READ_AHEAD_BYTES)
      __builtin_prefetch(words_at(object + READ_AHEAD_BYTES));
    queue->previous = object;
    queue->objects[queue->added++ % QUEUE_SIZE] = object;
  }
  return top;
}

static inline size_t regions_up_to(const HeapState *state, uint64_t end) {
  return ((end - state->old.start) >> REGION_SHIFT) + 1;
}

// Scans, on two threads, most of what the stack of a complete marking leads to, and leaves the rest
// there. Nothing may be young, and no ephemeron may be waiting yet.
void shared_marking_run(Marker *marker);

#endif
