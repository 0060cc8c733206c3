// The phases of a collection, for the files of this folder.
#ifndef VM_MEMORY_COLLECTOR_PHASES_H
#define VM_MEMORY_COLLECTOR_PHASES_H

#include "vm/memory/collector/collector.h"
#include "vm/memory/heap/state.h"

enum { CACHE_LINE_BYTES = 64 };

typedef struct ScavengePlan {
  size_t survivor_room;  // What does not fit is tenured.
  // Not where a marking is about to end, since the marker decides for old and young keys at once.
  bool fires_ephemerons;
  size_t most_work;  // After so much, it promotes eden whole. 0 if it never may.
} ScavengePlan;

typedef struct ScavengeCost {
  size_t copied_bytes;
  size_t aged_bytes;  // At most so much of that had been copied before.
  size_t root_bytes;  // An allowance for the roots and the remembered set.
  size_t work;        // The part that a smaller eden would lessen, in MOST_SCAVENGE_WORK's units.
  bool has_promoted;
} ScavengeCost;

ScavengeCost scavenger_run(Heap *heap, ScavengePlan plan);
// After a scavenge of an eden in which `used` bytes had been allocated.
void eden_resize(HeapState *state, size_t used, ScavengeCost cost);
// Unless `is_thorough`, a little garbage is left as holes where that saves moving much.
void compactor_run(Heap *heap, const WordVector *pinned, bool is_thorough);

// ---- cards.c ----

enum {
  CARD_BATCH = 48,  // So many are fetched at once, since a large array is seldom in the cache.
  CARD_RUN = 256,   // So many are searched at once.
};

typedef struct CardWalk {
  uint64_t card_base;
  AddressRange slots;
  uint8_t *next, *end;
} CardWalk;

// The written slots of an object in each of some cards, in the order of their addresses.
typedef struct CardBatch {
  AddressRange each[CARD_BATCH + CARD_RUN];
  size_t count;
} CardBatch;

CardWalk cards_start_walk(const Barrier *barrier, Oop object);
// Clears the cards that it takes. False if none were left.
bool cards_take_batch(CardWalk *walk, CardBatch *batch);

// ---- marker.c ----

// The whole of a marking. Nothing may be young. Appends the live pinned objects to `pinned`.
void marker_run(Heap *heap, WordVector *pinned);
// The same in steps, between which the image may run. A step does about `work` units.
void marker_start(Heap *heap, bool is_partial);
void marker_step(Heap *heap, int64_t work);
bool marker_has_work(const Marker *marker);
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

// For the compactor: the object refers to nothing higher.
static inline void region_note_referent(RegionSummary *regions, uint64_t offset, Oop highest) {
  RegionSummary *region = &regions[offset >> REGION_SHIFT];
  region->highest_referent = size_max(region->highest_referent, highest);
  region->first_referrer = size_max(region->first_referrer, ~offset);
}

// ---- settled.c ----

// Whether a marking that starts now may be partial.
bool settled_can_be_spared(const HeapState *state);
static inline bool settled_await_reading(const Marker *marker) {
  return marker->settled_span.start != marker->floor;
}
// The next below the marker's floor that may refer to an old object above it; 0 if there is none,
// or the marker's work is used up.
Oop settled_next_referrer(Marker *marker);

// ---- weak_slots.c ----

static inline bool weak_slots_await_review(const WeakSlots *weak) {
  return weak->next_object != weak->objects.count;
}
// Uses up the marker's work, or leaves none to review.
void weak_slots_review_some(Marker *marker);
void weak_slots_note_written(Marker *marker, Oop object, size_t first, size_t end);
// All that lives has been marked, and nothing is young.
void weak_slots_clear(Marker *marker);
void weak_slots_forget(WeakSlots *weak);

// ---- evacuator.c ----

// Whether so much of old space is in scattered holes that the next cycle should begin with this.
bool evacuator_is_worthwhile(const HeapState *state);
static inline bool evacuator_is_running(const Evacuator *evacuator) {
  return evacuator->stage != EVACUATION_NONE && evacuator->stage != EVACUATION_ENDED;
}
void evacuator_start(Heap *heap);
// These do about `work` of the marker's units: the first before EVACUATION_MOVING, and the second
// then, with nothing young.
void evacuator_prepare(Heap *heap, int64_t work);
void evacuator_move(Heap *heap, int64_t work);
// At the end of a scavenge: looks at the slots in `written`.
void evacuator_review_writes(HeapState *state);
// At any stage. What has been moved stays so.
void evacuator_end(Heap *heap);

// ---- pacer.c ----

// The kind of pause that would advance or start a cycle. Answers its cause, or NULL if none is due.
const char *pacer_next_pause(const Heap *heap, HeapCollection *kind);
// Whether the marking that is about to start is to be partial.
bool pacer_choose_partial(HeapState *state);
// An evacuation or a marking starts.
void pacer_note_start(Heap *heap, HeapCollection kind);
// How much the pause that now begins may do, in the marker's units.
int64_t pacer_grant_work(Heap *heap);
// Plans the next cycle, and starts this one's sweep.
void pacer_note_end_of_marking(Heap *heap);
// Old space has been collected, which took so long.
void pacer_note_collection(Heap *heap, int64_t now, uint64_t nanoseconds);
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
// The same for every key.
void ephemerons_release_all(Ephemerons *ephemerons);
static inline bool ephemerons_may_wait(const Ephemerons *ephemerons) {
  return ephemerons->first_unfired != ephemerons->entries.count;
}
// Fires and makes ready all that wait.
void ephemerons_fire_all(HeapState *state, Ephemerons *ephemerons);
// The same in a cycle, as far as the marker's work goes. Nothing else may be left to mark.
void ephemerons_fire_some(Marker *marker);
static inline bool ephemerons_are_within_round(const Ephemerons *ephemerons) {
  return ephemerons->first_unfired < ephemerons->round_end;
}
// No key may have the flag.
void ephemerons_forget(Ephemerons *ephemerons);

#endif
