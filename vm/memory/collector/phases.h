// The phases of a collection, for the files of this folder.
#ifndef VM_MEMORY_COLLECTOR_PHASES_H
#define VM_MEMORY_COLLECTOR_PHASES_H

#include "vm/memory/collector/collector.h"
#include "vm/memory/heap/state.h"

typedef struct ScavengeCost {
  size_t copied_bytes;
  size_t aged_bytes;  // At most so much of that had been copied before.
  size_t root_bytes;  // An allowance for the roots and the remembered set.
} ScavengeCost;

ScavengeCost scavenger_run(Heap *heap, size_t survivor_room, HeapCollection kind);
// After a scavenge of an eden in which `used` bytes had been allocated.
void eden_resize(HeapState *state, size_t used, ScavengeCost cost);
// Unless `is_thorough`, a little garbage is left as holes where that saves moving much.
void compactor_run(Heap *heap, const WordVector *pinned, bool is_thorough);

// ---- marker.c ----

// The whole of a marking. Nothing may be young. Appends the live pinned objects to `pinned`.
void marker_run(Heap *heap, WordVector *pinned);
// The same in steps, between which the image may run. A step does about `work` units.
void marker_start(Heap *heap);
void marker_step(Heap *heap, int64_t work);
static inline bool marker_has_work(const Marker *marker) { return marker->stack.count != 0; }
// Nothing may be young. False if the roots led to more than `work`: more steps must follow.
bool marker_try_to_end(Heap *heap, int64_t work);
void marker_abandon(Heap *heap);
// At the end of a scavenge: looks again at the slots in `written`.
void marker_review_writes(Heap *heap);
// Whether the marker has passed an old object, and so must hear of writes to it.
static inline bool marker_has_scanned(const HeapState *state, Oop object) {
  return marks_include(state, object + OBJECT_SLOT_BYTES);
}
// Zeroes the marks and the compactor's tables, for old space up to `end`, and frees their pages.
void marker_clear_tables(HeapState *state, uint64_t end);

// ---- pacer.c ----

// The kind of pause that would advance or start a cycle. Answers its cause, or NULL if none is due.
const char *pacer_next_pause(const Heap *heap, HeapCollection *kind);
void pacer_note_start(Heap *heap);
// Whether old space has grown so far that the marking or sweep must end now, however long it takes.
bool pacer_is_overrun(const Heap *heap);
// How much the next pause may do, in the marker's units.
int64_t pacer_work(const Heap *heap);
// Plans the next cycle, and starts this one's sweep.
void pacer_note_end_of_marking(Heap *heap);
// Old space has been collected, which took so long.
void pacer_note_collection(Heap *heap, int64_t now, uint64_t nanoseconds);
// After an idle image's cycle: whether much of its memory is in holes too small to give back.
bool pacer_wants_idle_compaction(const Heap *heap);
// After any pause: says after how much allocation the next increment comes.
void pacer_schedule(Heap *heap, HeapCollection last);

// ---- pauses.c ----

typedef struct Pause {
  HeapCollection kind;
  const char *cause;
  int64_t start;
  // These are for the trace.
  int64_t cpu_start;
  size_t young_bytes;
  size_t old_bytes;
} Pause;

// They call the client's hooks, and keep the statistics and the trace.
Pause pause_begin(Heap *heap, HeapCollection kind, const char *cause);
void pause_end(Heap *heap, const Pause *pause);

// ---- ephemerons.c ----

void ephemerons_await_key(Ephemerons *ephemerons, Oop ephemeron, Oop key);
// Makes ready those that wait for `key`, and clears its flag.
void ephemerons_key_reached(Ephemerons *ephemerons, Oop key);
// Fires and makes ready all that still wait. False, and the table is empty, if there were none.
bool ephemerons_fire(HeapState *state);

#endif
