// The heap's private state, shared by this folder, the collector and vm/snapshot.
//
//   young:  [ survivor | eden ............ slack | survivor ]
//   old:    [ nil false true, two hidden objects | objects and free chunks ) top ... end
//
// Eden lies between the survivor spaces so that it forms one range with whichever is in use.
// Old space can always be walked from its start to its top, except during a collection. Until a
// sweep has ended, such a walk also meets dead objects, whose slots and classes mean nothing.
#ifndef VM_MEMORY_HEAP_STATE_H
#define VM_MEMORY_HEAP_STATE_H

#include "vm/memory/heap/heap.h"

#define KILOBYTE ((size_t)1 << 10)
#define MEGABYTE ((size_t)1 << 20)
#define LARGE_PAGE (2 * MEGABYTE)

// Where the Pharo VM puts old space, and so where most images expect to be.
#define USUAL_OLD_START (UINT64_C(1) << 40)

enum {
  // The five objects that start every image. In memory the last two hold nothing.
  FREE_LISTS_OFFSET = 3 * OBJECT_MINIMUM_BYTES,
  FREE_LISTS_SLOTS = 64,
  HIDDEN_ROOTS_OFFSET = FREE_LISTS_OFFSET + (1 + FREE_LISTS_SLOTS + 1) * OBJECT_SLOT_BYTES,
  HIDDEN_ROOTS_SLOTS = 4096 + 8,
  FIRST_OBJECTS_BYTES = HIDDEN_ROOTS_OFFSET + (1 + HIDDEN_ROOTS_SLOTS) * OBJECT_SLOT_BYTES,

  BLOCK_SHIFT = 9,    // One word of mark bits, and one entry of the forwarding table.
  REGION_SHIFT = 15,  // The unit of evacuation, and of the side tables named for it.
  REGION_BYTES = 1 << REGION_SHIFT,
  RELEASED_HOLE_BYTES = 128 * 1024,  // From here on a hole's pages are worth giving back.
  LARGE_HOLE_BYTES = 1024,           // From here on a hole is worth using for a run of objects.
  SMALL_HOLE_BINS = LARGE_HOLE_BYTES / OBJECT_SLOT_BYTES,
  RECENT_HOLES = 8,
  HOLE_BINS = 7 * 64,
  MOST_SCAVENGE_WORK = 3200 * 1000,  // A unit takes a nanosecond or two.
  PAUSE_BUCKETS = 64 * 8,
  SPAN_BYTES = 64 * 1024,
  SPAN_FILTER_WORDS = 16,
  SMALL_OBJECT_BYTES = 64 * 1024,  // Up to here, allocation at the limit draws on the reserve.
};

typedef struct AddressRange {
  uint64_t start;
  uint64_t end;
} AddressRange;

typedef struct Nursery {
  uint64_t eden_start;
  uint64_t eden_end;     // Slack included.
  uint64_t touched_end;  // Eden has no pages above this or young_top.
  size_t eden_bytes;     // A scavenge is requested once this much is in use.
  size_t min_eden_bytes;
  size_t max_eden_bytes;      // What can be afforded now.
  size_t largest_eden_bytes;  // What the range allows.
  size_t survivor_bytes;
  AddressRange survivors;  // The objects that have lived through one scavenge.
  bool tenures_at_once;    // Most objects survive, so ageing would only copy them twice.
  uint32_t quiet_scavenges;
  size_t most_work;  // Of a scavenge, before it promotes eden whole; 0 if the user chose its size.
  size_t last_object_bytes;  // Of the object that filled eden.
  uint64_t increment_at;     // An increment is requested once young_top passes this.
} Nursery;

// The free chunks that are allocated from, in lists by size. A chunk's first slot links it.
typedef struct Holes {
  uint64_t first[HOLE_BINS];
  uint64_t filled_bins[HOLE_BINS / 64];
  size_t bytes;
  size_t scattered_bytes;  // Of those, in holes under RELEASED_HOLE_BYTES,
  size_t small_bytes;      // and under LARGE_HOLE_BYTES.
  // The latest holes of each small size, in rings. A chunk's second slot, if it has one, names a
  // hole that lay some links further on. It is only ever prefetched, so it may be stale.
  uint64_t recent[SMALL_HOLE_BINS][RECENT_HOLES];
  uint8_t oldest_recent[SMALL_HOLE_BINS];
} Holes;

typedef struct PagerJob PagerJob;
typedef struct Pager {
  PagerJob *job;  // The latest, which may have ended.
  int64_t patience_end;
  size_t supplied_survivor_bytes[2];  // Of the lower survivor space, and the upper.
} Pager;

typedef struct OldSpace {
  uint64_t start;
  uint64_t top;
  uint64_t committed_end;
  uint64_t end;
  // Growth up to here takes small pages: under a hypervisor a large one's first use can stall for
  // milliseconds.
  uint64_t modest_end;
  // The *settled* objects, below this, came with the image. No other is put among them, so the few
  // that die are left as free chunks that count as used. It sinks when they are too many.
  uint64_t settled_end;
  size_t settled_free_bytes;
  uint64_t zero_start;  // Memory above this and the top reads as zero.
  // Otherwise the range is mapped as it is needed, which emulators and strict systems prefer.
  bool is_reserved;
  bool has_been_swept;    // Since it was last compacted.
  size_t unswept_bytes;   // Known to be free, and left for a sweep to put in `holes`.
  size_t released_bytes;  // No more than this of what is free has been given back to the system.
  AddressRange frontier;  // What was left of the last buffer that objects were tenured into.
  Pager pager;
  Holes holes;
} OldSpace;

// What the marker tells the compactor about the objects that start in one region.
typedef struct RegionSummary {
  Oop highest_referent;
  uint64_t first_referrer;  // The complement of the offset of the first that has slots.
} RegionSummary;

// Indexed by offset in old space. Untouched pages cost nothing.
typedef struct SideTables {
  uint8_t *memory;
  size_t bytes;
  uint8_t *forwarder_regions;
  // These are all zero while old space is not being collected.
  uint8_t *class_marks;   // By class index: a live object has it.
  uint64_t *mark_bits;    // A bit for each word of each live object.
  uint64_t *forwarding;   // The compactor's. Before that, the heads of the marker's Ephemerons.
  uint64_t *young_heads;  // Those of the scavenger's.
  RegionSummary *regions;
  uint32_t *region_notes;  // The evacuator's.
} SideTables;

typedef struct ClassTable {
  uint32_t end;
  uint32_t next_free;  // No index from CLASS_INDEX_FIRST_FREE up to this is free.
  WordVector young;    // Indices whose class may be young.
  WordVector aliases;  // Indices whose class may have another as its hash.
} ClassTable;

// Ephemerons whose key the running collection has not reached. Such a key has HEADER_COLLECTOR.
typedef struct Ephemerons {
  uint64_t start;   // Of the space that holds the keys.
  uint64_t *heads;  // For each block of it, a chain of the entries whose keys lie there.
  WordVector entries;
  size_t first_unfired;
  WordVector ready;  // They wait no longer, and are yet to be traced.
  // The marker fires the entries in rounds; see collector/ephemerons.c.
  size_t round_end;
  size_t checked_end;
  bool is_round_spoiled;
} Ephemerons;

// See collector/weak_slots.c.
typedef struct WeakSlots {
  WordVector objects;  // Those that have been marked.
  size_t next_object;  // The next to be reviewed, and where.
  size_t next_slot;
  WordVector doubtful;  // The addresses of slots whose values were then unmarked.
} WeakSlots;

typedef struct Marker {
  HeapVisitor visitor;
  Heap *heap;
  struct HeapState *state;
  WordVector stack;
  Ephemerons ephemerons;
  WeakSlots weak;
  WordVector *pinned;  // NULL unless the compactor wants them.
  // All below this counts as marked, and has no bits. It is the start of old space, or in a partial
  // marking (collector/settled.c) the end of the settled objects.
  uint64_t floor;
  AddressRange settled_span;  // The rest of the span of those that is being read.
  size_t marked_bytes;
  int64_t work_left;    // In this pause; about a unit for each slot.
  bool has_overflowed;  // The stack had no room for some object.
  uint64_t search_at;   // Where the search for those goes on, or 0.
  // The rest is for a cycle, during whose marking the image runs.
  bool is_incremental;
  bool has_new_forwarders;  // Old ones, which marked objects may refer to.
  uint32_t tries_to_end;
  WordVector reshaped;  // Old objects that have changed class.
} Marker;

// A region that is to be emptied.
typedef struct Candidate {
  uint64_t start;
  uint64_t first_object;  // Where the first object or free chunk that it holds starts, or 0.
  WordVector slots;       // The addresses of all old slots that refer into it, and of some others.
} Candidate;

typedef enum EvacuationStage {
  EVACUATION_NONE,
  EVACUATION_COUNTING,
  EVACUATION_INDEXING,
  EVACUATION_MOVING,
  EVACUATION_ENDED,  // A marking must follow, whose sweep will list what is now free.
} EvacuationStage;

// See collector/evacuator.c.
typedef struct Evacuator {
  EvacuationStage stage;
  Holes uncounted;
  uint64_t next;  // The indexing has come to this object, and within it to this slot.
  size_t next_slot;
  uint64_t end;  // The top when the stage started; 0 once it has ended.
  Candidate *candidates;
  size_t candidate_count;
  size_t next_candidate;
  bool has_left_some;        // The last evacuation had no room for all sparse regions.
  uint32_t cycles_to_spare;  // A walk of the heap may be going on, and needs their order kept.
} Evacuator;

// Unmarked objects from `next` to `end` are dead. Both are 0 unless a sweep is in progress.
typedef struct Sweeper {
  uint64_t next;
  uint64_t end;
  uint64_t dead_to;        // No bit is set from `next` up to this.
  size_t kept_bytes;       // So much more of what it frees keeps its pages.
  AddressRange releasing;  // A free chunk, not yet a hole, whose pages are being given back,
  uint64_t released_to;    // and how far that has come.
} Sweeper;

// See collector/pacer.c.
typedef struct Pacer {
  size_t used_at_start;        // Of the evacuation, marking or sweep in progress.
  size_t marked_per_byte;      // For each byte by which old space grows.
  size_t marked_before;        // The marker's count after the last pause.
  size_t marked_by_increment;  // The last.
  uint64_t allocated_bytes;    // At the cycle's last pause,
  bool was_overrun;            // and whether growth had then taken all the room.
  bool has_emptied_nursery;    // For the next pause that needs it empty.
  uint32_t partial_markings;   // Since the last complete one.
  bool is_cycle_wanted;
  bool gives_back;      // The cycle is for an idle image.
  bool has_kept_pages;  // The last one was not.
  uint64_t top_after_marking;
  uint64_t nanoseconds_at_start;
} Pacer;

typedef struct Mourners {
  WordVector queue;
  size_t first;        // Those before it have been taken.
  size_t first_young;  // Those before it are old.
} Mourners;

// Old space up to `end`, cut into spans that each have a filter of the class indices within.
typedef struct InstanceIndex {
  WordVector spans;  // For each: its start, then SPAN_FILTER_WORDS words.
  uint64_t end;
} InstanceIndex;

typedef enum Shortage {
  SHORTAGE_NONE,
  // One request to instantiate is refused until the image has collected and retried, which makes it
  // raise OutOfMemory. Other requests use the reserve.
  SHORTAGE_REFUSING,
  SHORTAGE_GRACE,  // So does the handler, up to grace_limit.
} Shortage;

typedef struct Budget {
  size_t limit;          // For the bytes in use in old space.
  size_t chosen_limit;   // By the user; if 0, `limit` follows what the machine has left.
  size_t largest_limit;  // What the address range allows.
  size_t reserve;        // The range holds this much more.
  size_t next_review;    // The bytes in use at which the system is asked again what is left.
  size_t next_full_collection;
  size_t live_bytes;     // In use when old space was last collected.
  size_t growth;         // Beyond that, by which the next cycle should have freed something.
  size_t outside_bytes;  // Noted by the client since then.
  size_t low_space_threshold;
  Shortage shortage;
  uint64_t
      refused_request;  // Class index and size of the request that is refused; 0 until one comes.
  uint32_t refusals_left;
  size_t grace_limit;
  bool full_collection_wanted;
} Budget;

typedef struct HeapState {
  HeapOptions options;
  Nursery nursery;
  OldSpace old;
  SideTables side;
  Marker marker;
  Evacuator evacuator;
  Sweeper sweeper;
  Pacer pacer;
  ClassTable classes;
  Ephemerons young_ephemerons;
  Mourners mourners;
  InstanceIndex instances;
  Budget budget;
  WordVector spare_remembered;
  WordVector work;
  WordVector weak_objects;
  WordVector written;  // Within a scavenge: object, first slot and end of each run for the cycle.
  WordVector temporary_roots;
  bool has_old_forwarders;
  bool has_settled_forwarders;  // Made since the last complete marking started.
  bool needs_finalization;
  bool is_scavenge_requested;
  bool is_increment_requested;
  uint32_t hash_seed;
  uint64_t watched_allocation;  // See heap_watch_allocation.
  uint32_t stress_allocations;
  uint32_t stress_collections;
  size_t mark_stack_limit;  // In words; past it the marker finds its work by scanning.
  int64_t last_collection_time;
  int64_t tidy_time;  // From then on a little growth makes a cycle due; 0 at first.
  HeapStatistics statistics;
  uint64_t pause_counts[PAUSE_BUCKETS];  // By logarithmic_bin of their nanoseconds.
} HeapState;

static inline size_t size_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t size_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t size_beyond(size_t a, size_t b) { return a > b ? a - b : 0; }
static inline uint64_t round_down(uint64_t value, uint64_t unit) { return value & ~(unit - 1); }
static inline uint64_t round_up(uint64_t value, uint64_t unit) {
  return round_down(value + unit - 1, unit);
}

// Eight bins for each power of two, for a value of at least 8.
static inline size_t logarithmic_bin(uint64_t value) {
  const size_t power = 63 - (size_t)__builtin_clzll(value);
  return power * 8 + ((value >> (power - 3)) & 7);
}

// ---- Marks ----

static inline bool marks_include(const HeapState *state, uint64_t old_address) {
  if (old_address < state->marker.floor) return true;
  size_t word = (old_address - state->old.start) / OBJECT_SLOT_BYTES;
  return (state->side.mark_bits[word / 64] >> (word % 64)) & 1;
}

// The first word from `address` whose bit differs from `skipped`, or `end`.
ALWAYS_INLINE uint64_t marks_skip(const uint64_t *bits, uint64_t old_start, uint64_t address,
                                  uint64_t end, uint64_t skipped) {
  while (address < end) {
    size_t index = (address - old_start) / OBJECT_SLOT_BYTES;
    uint64_t rest = (bits[index / 64] ^ skipped) >> (index % 64);
    if (rest != 0)
      return size_min(address + (size_t)__builtin_ctzll(rest) * OBJECT_SLOT_BYTES, end);
    address += (64 - index % 64) * OBJECT_SLOT_BYTES;
  }
  return end;
}

// The marker may have passed the object when its class and format said something else.
static inline void marks_note_new_class(Heap *heap, Oop object) {
  Marker *marker = &heap->state->marker;
  if (marker->is_incremental && !heap_is_young(heap, object))
    word_vector_push(&marker->reshaped, object);
}

// ---- Walking ----

static inline bool word_has_overflow_count(uint64_t word) {
  return (word >> HEADER_SLOT_COUNT_SHIFT) == HEADER_SLOT_COUNT_OVERFLOW;
}
static inline Oop object_starting_at(uint64_t address) {
  return word_has_overflow_count(*words_at(address)) ? address + OBJECT_SLOT_BYTES : address;
}
static inline uint64_t object_start(Oop object) {
  return word_has_overflow_count(object_header(object)) ? object - OBJECT_SLOT_BYTES : object;
}
static inline uint64_t object_end(Oop object) {
  return object + OBJECT_HEADER_BYTES + size_max(object_slot_count(object), 1) * OBJECT_SLOT_BYTES;
}

// Writes the header, and the count before it if that is needed.
static inline Oop object_lay_out(uint64_t start, uint32_t class_index, uint32_t format,
                                 size_t slot_count) {
  if (slot_count >= HEADER_SLOT_COUNT_OVERFLOW) {
    *words_at(start) = ~OVERFLOW_SLOT_COUNT_MASK | slot_count;
    start += OBJECT_SLOT_BYTES;
    slot_count = HEADER_SLOT_COUNT_OVERFLOW;
  }
  object_set_header(start, header_make(class_index, format, slot_count));
  return start;
}

// Keeps the object's size, and the flags that say which lists it is on.
static inline void object_forward(Oop object, Oop target) {
  uint64_t kept =
      ~OVERFLOW_SLOT_COUNT_MASK | HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS | HEADER_COLLECTOR;
  object_set_header(object, (object_header(object) & kept) |
                                header_make(CLASS_INDEX_FORWARDER, FORMAT_FORWARDER, 0));
  object_init_slot(object, 0, target);
}

// Keeps the object's size and its first slot.
static inline void object_turn_free(Oop object) {
  object_set_header(object, (object_header(object) & ~OVERFLOW_SLOT_COUNT_MASK) |
                                header_make(CLASS_INDEX_FREE, FORMAT_EMPTY, 0));
}

enum { HEAP_RANGES = 3 };

// Where the objects are: old space, the survivors, eden.
static inline void heap_ranges(const Heap *heap, AddressRange ranges[HEAP_RANGES]) {
  ranges[0] = (AddressRange){heap->state->old.start, heap->state->old.top};
  ranges[1] = heap->state->nursery.survivors;
  ranges[2] = (AddressRange){heap->state->nursery.eden_start, heap->young_top};
}

// ---- heap.c ----

// Makes a heap with no object, at `wanted_start` if it can, with `bytes` of old space in use and
// not yet written. Fails if they do not fit the limit or the system refuses.
bool heap_open(Heap *heap, const HeapOptions *options, uint64_t wanted_start, size_t bytes);
// The limit that heap_open would set.
size_t heap_planned_limit(const HeapOptions *options, uint64_t wanted_start);
// For the loader, before and after it has read the objects.
void heap_begin_settling(Heap *heap);
void heap_end_settling(Heap *heap);
// Makes the free lists and the hidden roots empty.
void heap_reset_hidden_objects(Heap *heap);
// The special objects, temporary roots, and the client's strong roots.
void heap_visit_roots(Heap *heap, HeapVisitor *visitor);
// Every slot outside the heap that holds an object, weak ones too.
void heap_visit_all_roots(Heap *heap, HeapVisitor *visitor);
void heap_visit_weak_roots(Heap *heap, HeapVisitor *visitor);
_Noreturn void heap_die_of_exhaustion(Heap *heap);

// ---- old_space.c ----

static inline size_t old_space_used(const OldSpace *old) {
  return old->top - old->start - old->holes.bytes - old->unswept_bytes;
}
// What is used, and what is free but surely has pages.
static inline size_t old_space_held(const OldSpace *old) {
  return size_max(old_space_used(old), size_beyond(old->top - old->start, old->released_bytes));
}
bool old_space_must_reserve(uint64_t wanted_start);
bool old_space_open(OldSpace *old, uint64_t wanted_start, size_t capacity);
void old_space_close(OldSpace *old);
// Makes the range usable up to an address. False if it or the system has no room.
bool old_space_commit(OldSpace *old, uint64_t address);
// These answer the start of the room, or 0 if the range or the system has none.
uint64_t old_space_extend(OldSpace *old, size_t bytes);
uint64_t old_space_allocate(HeapState *state, size_t bytes);
// Room for an object of `bytes` and perhaps many more, or empty. Return what is left, which must
// be nothing or enough for an object.
AddressRange old_space_take_buffer(HeapState *state, size_t bytes);
void old_space_return_buffer(HeapState *state, AddressRange rest);
// Makes a free chunk of a range below the top, of at least OBJECT_MINIMUM_BYTES. Unless that is
// large, it counts as used until a collection closes it.
void old_space_free(OldSpace *old, uint64_t start, uint64_t end);
// For each dead range, in rising order since the holes were forgotten. True if it is left among the
// settled objects, as a free chunk; otherwise those end before it.
bool old_space_leave_settled(OldSpace *old, AddressRange dead);
void old_space_forget_holes(OldSpace *old);
// Gives back the pages of large holes.
void old_space_release_holes(OldSpace *old);
// Gives back the pages more than `spare` bytes above the top.
void old_space_trim(OldSpace *old, size_t spare);

// ---- holes.c ----

void free_chunk_lay_out(uint64_t start, uint64_t end);
// The pages of a free chunk that hold nothing, if they are enough to be worth giving back.
AddressRange free_chunk_spare_pages(AddressRange chunk);
void holes_add(Holes *holes, uint64_t start, uint64_t end);
// Removes a hole that `bytes` would fill, or leave enough of for another: about the smallest such
// with at least `least_bytes`. Empty if there is none.
AddressRange holes_take(Holes *holes, size_t bytes, size_t least_bytes);
// Removes all those that count in `scattered_bytes`, and answers them.
Holes holes_take_scattered(Holes *holes);
// Answers how many bytes went back to the system.
size_t holes_release(const Holes *holes);

// ---- pager.c ----

// After a scavenge, with the bytes that the next one is expected to copy to either place.
void pager_run_ahead(HeapState *state, size_t survivor_bytes, size_t tenured_bytes);
// Whether the next scavenge would get to pages before they are supplied.
bool pager_is_behind(const HeapState *state);
void pager_wait_a_little(void);
void pager_stop(Pager *pager);

// ---- sweeper.c ----

static inline bool sweeper_is_active(const HeapState *state) { return state->sweeper.end != 0; }
static inline bool sweeper_will_free(const HeapState *state, Oop object) {
  return object >= state->sweeper.next && object < state->sweeper.end &&
         !marks_include(state, object);
}
static inline bool cycle_is_running(const HeapState *state) {
  return state->evacuator.stage != EVACUATION_NONE || state->marker.is_incremental ||
         sweeper_is_active(state);
}
// A marking has ended. Free memory beyond `kept_bytes` will be given back to the system.
void sweeper_start(HeapState *state, size_t kept_bytes);
// `work` is in the marker's units. Neither moves anything, so they may be called at any time but
// within a collection.
void sweeper_step(HeapState *state, int64_t work);
void sweeper_finish(HeapState *state);

// ---- allocation.c ----

void heap_request_collection(Heap *heap);
// The same, for work on old space alone.
void heap_request_increment(Heap *heap);
// Since the start, in either space.
uint64_t allocation_total_bytes(const Heap *heap);
// Sets young_limit to where inline allocation must stop.
void allocation_update_limit(Heap *heap);
// A copy with the same header, whatever the limit says. 0 only if the reserve is spent.
Oop allocation_copy(Heap *heap, Oop object, HeapPlacement placement);

// ---- budget.c ----

// Whether old space may take this much more. If not, a full collection is requested.
bool budget_allows(Heap *heap, size_t bytes);
// Whether to fail this small request to instantiate, during a shortage.
bool budget_refuses(Heap *heap, uint32_t class_index, size_t slot_count);
static inline bool budget_is_refusing(const Budget *budget) {
  return budget->shortage == SHORTAGE_REFUSING;
}
// Plans the next collection of old space, taking all that is in use to be live.
void budget_plan(Heap *heap);
// Growth in proportion keeps the time spent collecting in proportion too. The fraction allows for
// what dies during a marking, and so is taken for live.
static inline size_t budget_growth_for(size_t live_bytes) {
  const size_t if_small = size_max(size_beyond(live_bytes, 20 * MEGABYTE), 40 * MEGABYTE);
  return size_min(if_small, live_bytes / 2 + 56 * MEGABYTE);
}
// By how much old space may grow from one marking's end to the next.
size_t budget_cycle_room(const Budget *budget);
// The last part of that room, which is for what is allocated during the marking.
static inline size_t budget_runway(size_t room) { return room / 8; }
// Near the limit none is: full collections take over.
bool budget_cycle_is_due(const HeapState *state);
// Follows what the system has left, if old space is about to have grown much since the last look.
void budget_review(Heap *heap, size_t more_bytes);
// Whether a full collection is due.
bool budget_is_spent(const HeapState *state);
void budget_check_shortage(Heap *heap);
// The image has asked for a full collection, and had it.
void budget_note_collection_for_image(Heap *heap);

// ---- class_table.c ----

// Stores an entry, and notes whether it is young or an alias.
void class_table_put(Heap *heap, uint32_t class_index, Oop class_object);
// Whether the table holds the object, under any index.
bool class_table_contains(const Heap *heap, Oop object);
// Appends every index under which the table holds the object.
void class_table_indices_of(const Heap *heap, Oop object, WordVector *indices);
// Drops the entries that `is_live` refuses.
void class_table_expunge(Heap *heap, bool (*is_live)(const Heap *heap, uint32_t class_index));

// ---- shapes.c ----

// Formats of one family are indexed alike. None is 0.
static inline uint32_t shape_family(uint32_t format) {
  static const uint8_t families[HEADER_FORMAT_MASK + 1] = {
      [FORMAT_EMPTY] = 1,
      [FORMAT_FIXED] = 1,
      [FORMAT_EPHEMERON] = 1,  // Firing makes it FORMAT_FIXED.
      [FORMAT_INDEXABLE] = 2,
      [FORMAT_FIXED_AND_INDEXABLE... FORMAT_WEAK] = 3,
      [FORMAT_EPHEMERON + 1 ... FORMAT_WORDS_64 - 1] = 4,
      [FORMAT_WORDS_64] = 5,
      [FORMAT_WORDS_32... FORMAT_WORDS_16 - 1] = 6,
      [FORMAT_WORDS_16... FORMAT_BYTES - 1] = 7,
      [FORMAT_BYTES... FORMAT_COMPILED_CODE - 1] = 8,
      [FORMAT_COMPILED_CODE... HEADER_FORMAT_MASK] = 9};
  return families[format];
}

// A census is a family and a least number of slots, in an even word.
enum { CENSUS_FAMILY_SHIFT = 24, CENSUS_MOST_SLOTS = 0xFFFF, CENSUS_MIXED = 0x7F << 24 };
static inline uint32_t census_with_slots(uint32_t census_with_none, size_t slot_count) {
  return census_with_none + ((uint32_t)size_min(slot_count, CENSUS_MOST_SLOTS) << 1);
}
static inline uint32_t census_of(uint32_t format, size_t slot_count) {
  return census_with_slots(shape_family(format) << CENSUS_FAMILY_SHIFT, slot_count);
}
// Whether `other` has the same family and no fewer slots.
static inline bool census_admits(uint32_t census, uint32_t other) {
  return other - census <= CENSUS_MOST_SLOTS << 1;
}
// The loader calls this for each object that its index's census does not yet admit.
void shapes_add_to_census(Heap *heap, Oop object);
// False where the VM takes the index itself to mean another shape.
bool shapes_index_allows(uint32_t class_index, uint32_t format, size_t slot_count);
// After a full collection, which those that did not fit may not have survived.
void shapes_forget_misfits(Heap *heap, uint32_t class_index);

// ---- enumeration.c ----

// Until `found` answers false. It may store into objects, but not allocate.
void enumeration_each_instance(Heap *heap, Oop class_object,
                               bool (*found)(void *context, Oop object), void *context);
// Starts a span at `start`, and answers its filter.
uint64_t *instance_index_add_span(InstanceIndex *index, uint64_t start);
// A class has two of a filter's bits. With one, a rare class might share it with one that is in
// most spans, and the processes are sought at every start.
static inline uint32_t span_filter_bit(uint32_t class_index, bool is_second) {
  return (is_second ? class_index * 0x9E3779B1U >> 22 : class_index) % (SPAN_FILTER_WORDS * 64);
}
static inline void span_filter_add(uint64_t *filter, uint32_t class_index) {
  for (int i = 0; i < 2; i++) {
    const uint32_t bit = span_filter_bit(class_index, i);
    filter[bit / 64] |= UINT64_C(1) << (bit % 64);
  }
}
// An object of any class may now be at this address.
void instance_index_note_change(HeapState *state, uint64_t address);
// Drops the spans that reach beyond this address.
void instance_index_cut(HeapState *state, uint64_t address);
// Where an object starts, or old space ends, at the end of the span that holds an address. That may
// be just past the index, which then gains a span. No sweep may be in progress.
uint64_t instance_index_span_end(HeapState *state, uint64_t address);
// The last start of a span that is not above an indexed address.
uint64_t instance_index_span_start(const InstanceIndex *index, uint64_t address);

// ---- become.c ----

// Runs HEAP_PASS_BECOME.
void become_mend_roots(Heap *heap);
// For the loader: leads every slot past its forwarders, by scanning the heap.
void heap_remove_forwarders(Heap *heap);

// ---- verifier.c ----

// What is wrong with the format of an object that lies within the heap, or NULL.
const char *object_shape_fault(Oop object);

#endif
