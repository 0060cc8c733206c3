// Empties sparse regions, a few in each pause, so that the sweep after the next marking finds them
// free. That is for an old space with many scattered holes, which new objects have left unused.
//
// 1. Counting. Those holes are taken out of use, and credited to their regions. The emptiest
// regions
//    become candidates.
// 2. Indexing. A walk of old space notes each slot that refers into a candidate. From here on the
//    write barrier and the scavenger report the slots that are written or tenured.
// 3. Moving. With nothing young, a candidate's objects are copied, and its slots and the roots are
//    led to the copies. The image thus never meets a forwarder of ours, and needs no read barrier.
//
// It runs between a sweep and a marking, when every object is whole, and so needs no marks. It
// takes weak slots for strong ones, and garbage for live. Nothing is reused meanwhile, so a slot
// that was noted and has since lost its meaning can be updated without harm.
#include <stdlib.h>

#include "vm/memory/collector/phases.h"

#define LEAST_WASTE_BYTES (16 * MEGABYTE)
#define STAYING_FLAGS (HEADER_PINNED | HEADER_WATCHED | HEADER_KNOWN_TO_CODE)

enum {
  MOST_SLOTS = 16 * 1024,  // A region that more refer to would take too long, and stays.
  SLICE_SLOTS = 1024,
  READ_AHEAD = 8,
  STRESS_STRIDE = 3,  // Under stress, one region in so many is a candidate.
  STRESS_CYCLES_WITH_SETTLED = 24,
  // What things cost, in the marker's units.
  HOLE_WORK = 32,
  OBJECT_WORK = 4,
  COPY_WORK = 16,
  UPDATE_WORK = 16,
};

static size_t region_count(const HeapState *state) {
  return round_up(state->evacuator.end - state->old.start, REGION_BYTES) >> REGION_SHIFT;
}

// While counting, the bytes in the region's holes. Then its candidate's number from 1, or 0.
static uint32_t *note_of(const HeapState *state, uint64_t address) {
  return &state->side.region_notes[(address - state->old.start) >> REGION_SHIFT];
}

// The copies need room before their regions are free.
static size_t most_moved_bytes(const HeapState *state) {
  const OldSpace *old = &state->old;
  const size_t free = size_beyond(state->budget.limit, old->top - old->start) + old->holes.bytes -
                      old->holes.scattered_bytes;
  return size_min(budget_cycle_room(&state->budget), free) / 4;
}

bool evacuator_is_worthwhile(const HeapState *state) {
  if (state->evacuator.cycles_to_spare != 0 || most_moved_bytes(state) < MEGABYTE) return false;
  if (state->options.always_cycles) return state->statistics.cycles % 2 == 1;
  // With holes of a third of what is used, some regions must be a quarter empty.
  return state->old.holes.scattered_bytes >
         size_max(old_space_used(&state->old) / 3, LEAST_WASTE_BYTES);
}

void evacuator_start(Heap *heap) {
  OldSpace *old = &heap->state->old;
  Evacuator *evacuator = &heap->state->evacuator;
  *evacuator = (Evacuator){.stage = EVACUATION_COUNTING,
                           .uncounted = holes_take_scattered(&old->holes),
                           .next = old->start,
                           .end = old->top};
  old->unswept_bytes += evacuator->uncounted.bytes;
}

void evacuator_end(Heap *heap) {
  HeapState *state = heap->state;
  Evacuator *evacuator = &state->evacuator;
  if (!evacuator_is_running(evacuator)) return;
  barrier_notice_old_objects(&heap->barrier, false);
  memset(state->side.region_notes, 0, region_count(state) * sizeof(uint32_t));
  for (size_t i = 0; i < evacuator->candidate_count; i++)
    word_vector_free(&evacuator->candidates[i].slots);
  free(evacuator->candidates);
  *evacuator = (Evacuator){.stage = EVACUATION_ENDED,
                           .has_left_some = evacuator->has_left_some,
                           .cycles_to_spare = evacuator->cycles_to_spare};
}

// ---- Counting ----

// Answers whether all have been counted.
static bool count_holes(HeapState *state, int64_t work) {
  for (; work > 0; work -= HOLE_WORK) {
    AddressRange hole = holes_take(&state->evacuator.uncounted, 0, 0);
    if (hole.start == 0) return true;
    while (hole.start < hole.end) {
      const uint64_t end = size_min(round_down(hole.start, REGION_BYTES) + REGION_BYTES, hole.end);
      *note_of(state, hole.start) += (uint32_t)(end - hole.start);
      hole.start = end;
    }
  }
  return false;
}

enum { EIGHTH = REGION_BYTES / 8, LEAST_FREE_EIGHTHS = 2 };

// How empty a region must be, so that the emptiest come first and still use up `room`.
static size_t least_free_bytes(const HeapState *state, size_t room) {
  size_t used_bytes[8 + 1] = {0};
  for (size_t i = 0; i < region_count(state); i++) {
    const size_t free = state->side.region_notes[i];
    used_bytes[free / EIGHTH] += REGION_BYTES - free;
  }
  size_t eighths = 8;
  for (size_t total = 0; eighths > LEAST_FREE_EIGHTHS && (total += used_bytes[eighths]) < room;)
    eighths--;
  return eighths * EIGHTH;
}

// Moving settled objects unsettles them for good, so partial markings get their turn first.
static bool is_stressed(const HeapState *state, size_t region) {
  const uint64_t cycles = state->statistics.cycles;
  return state->options.always_cycles && (region + cycles / 2) % STRESS_STRIDE == 0 &&
         (cycles >= STRESS_CYCLES_WITH_SETTLED ||
          state->old.start + (region << REGION_SHIFT) >= state->old.settled_end);
}

static void choose_candidates(HeapState *state) {
  Evacuator *evacuator = &state->evacuator;
  size_t room = most_moved_bytes(state);
  const size_t least_free = least_free_bytes(state, room);
  evacuator->candidates = malloc(region_count(state) * sizeof(Candidate));
  // From the top down, in the hope of lowering it.
  for (size_t i = region_count(state); i-- > 0;) {
    uint32_t *note = &state->side.region_notes[i];
    const size_t free = *note;
    const bool is_sparse = (free >= least_free && free < REGION_BYTES) || is_stressed(state, i);
    *note = 0;
    if (!is_sparse || evacuator->candidates == NULL) continue;
    if (room < REGION_BYTES) {
      evacuator->has_left_some = true;
      continue;
    }
    room -= REGION_BYTES - free;
    evacuator->candidates[evacuator->candidate_count++] =
        (Candidate){.start = state->old.start + (i << REGION_SHIFT)};
    *note = (uint32_t)evacuator->candidate_count;
  }
}

// ---- Indexing ----

static void withdraw(HeapState *state, Candidate *candidate) {
  *note_of(state, candidate->start) = 0;
  candidate->first_object = 0;
  word_vector_free(&candidate->slots);
}

ALWAYS_INLINE void index_slots(HeapState *state, const Oop *slot, const Oop *end) {
  const uint64_t start = state->old.start;
  const size_t extent = region_count(state) << REGION_SHIFT;
  const uint32_t *notes = state->side.region_notes;
  for (; slot < end; slot++) {
    if (oop_is_immediate(*slot) || *slot - start >= extent) continue;
    const uint32_t number = notes[(*slot - start) >> REGION_SHIFT];
    if (number == 0) continue;
    Candidate *candidate = &state->evacuator.candidates[number - 1];
    word_vector_push(&candidate->slots, (uint64_t)slot);
    if (candidate->slots.count == MOST_SLOTS) withdraw(state, candidate);
  }
}

void evacuator_review_writes(HeapState *state) {
  const WordVector *written = &state->written;
  for (size_t i = 0; i < written->count; i += 3) {
    const Oop *slots = object_slots(written->words[i]);
    index_slots(state, slots + written->words[i + 1], slots + written->words[i + 2]);
  }
}

// Answers whether it has come to the end.
static bool index_old_space(HeapState *state, int64_t work) {
  Evacuator *evacuator = &state->evacuator;
  while (work > 0 && evacuator->next < evacuator->end) {
    __builtin_prefetch(words_at(evacuator->next + KILOBYTE));
    const Oop object = object_starting_at(evacuator->next);
    const uint32_t number = *note_of(state, object);
    if (number != 0 && evacuator->candidates[number - 1].first_object == 0)
      evacuator->candidates[number - 1].first_object = evacuator->next;
    const size_t count =
        object_class_index(object) == CLASS_INDEX_FREE ? 0 : object_pointer_slot_count(object);
    const size_t end = size_min(count, evacuator->next_slot + SLICE_SLOTS);
    index_slots(state, object_slots(object) + evacuator->next_slot, object_slots(object) + end);
    work -= OBJECT_WORK + (int64_t)size_beyond(end, evacuator->next_slot);
    if (object_slot_count(object) > SLICE_SLOTS / 16) work -= HOLE_WORK;
    evacuator->next_slot = end == count ? 0 : end;
    if (end == count) evacuator->next = object_end(object);
  }
  return evacuator->next >= evacuator->end;
}

void evacuator_prepare(Heap *heap, int64_t work) {
  HeapState *state = heap->state;
  Evacuator *evacuator = &state->evacuator;
  if (evacuator->stage == EVACUATION_INDEXING) {
    if (index_old_space(state, work)) evacuator->stage = EVACUATION_MOVING;
  } else if (count_holes(state, work)) {
    choose_candidates(state);
    evacuator->stage = EVACUATION_INDEXING;
    evacuator->end = state->old.top;
    barrier_notice_old_objects(&heap->barrier, true);
    if (evacuator->candidate_count == 0) evacuator_end(heap);
  }
}

// ---- Moving ----

static bool can_move(const Heap *heap, Oop object) {
  return object_class_index(object) > CLASS_INDEX_LAST_HIDDEN && object > heap->true_object &&
         !object_has_flag(object, STAYING_FLAGS) &&
         object_end(object) - object <= RELEASED_HOLE_BYTES && !class_table_contains(heap, object);
}

// Appends them to `objects`, and answers their size.
static size_t find_movable(const Heap *heap, const Candidate *candidate, WordVector *objects) {
  size_t bytes = 0;
  for (uint64_t address = candidate->first_object; address < heap->state->old.top;) {
    const Oop object = object_starting_at(address);
    if (object >= candidate->start + REGION_BYTES) break;
    address = object_end(object);
    if (!can_move(heap, object)) continue;
    word_vector_push(objects, object);
    bytes += address - object_start(object);
  }
  return bytes;
}

// A forwarder that become made is passed too, which does no harm.
static void update_slot(HeapState *state, const Candidate *candidate, Oop *slot) {
  if (oop_is_pointer(*slot) && *slot - candidate->start < REGION_BYTES)
    *slot = object_follow(*slot);
  index_slots(state, slot, slot + 1);
}

static void copy_objects(const Oop *object, const Oop *end, uint64_t place) {
  for (; object < end; object++) {
    const uint64_t start = object_start(*object);
    const size_t bytes = object_end(*object) - start;
    memcpy(words_at(place), words_at(start), bytes);
    object_forward(*object, place + (*object - start));
    place += bytes;
  }
}

// Leaves forwarders, which it appends to `moved`. Answers the work done.
static int64_t empty_region(Heap *heap, Candidate *candidate, WordVector *moved) {
  HeapState *state = heap->state;
  const size_t first = moved->count;
  const size_t bytes = find_movable(heap, candidate, moved);
  const uint64_t place = bytes == 0 ? 0 : old_space_allocate(state, bytes);
  if (place == 0) {
    moved->count = first;
    return REGION_BYTES / OBJECT_MINIMUM_BYTES;
  }
  *note_of(state, candidate->start) = 0;
  copy_objects(moved->words + first, moved->words + moved->count, place);
  const WordVector *slots = &candidate->slots;
  for (size_t i = 0; i < slots->count; i++) {
    if (i + READ_AHEAD < slots->count)
      __builtin_prefetch(words_at(slots->words[i + READ_AHEAD]), 1);
    update_slot(state, candidate, words_at(slots->words[i]));
  }
  for (size_t i = first; i < moved->count; i++) {
    const Oop copy = object_slot(moved->words[i], 0);
    const size_t count = object_pointer_slot_count(copy);
    for (size_t slot = 0; slot < count; slot++)
      update_slot(state, candidate, object_slots(copy) + slot);
  }
  state->old.unswept_bytes += bytes;
  state->statistics.evacuated_bytes += bytes;
  return (int64_t)(REGION_BYTES / OBJECT_MINIMUM_BYTES + bytes / OBJECT_SLOT_BYTES * 2 +
                   (moved->count - first) * COPY_WORK + slots->count * UPDATE_WORK);
}

void evacuator_move(Heap *heap, int64_t work) {
  HeapState *state = heap->state;
  Evacuator *evacuator = &state->evacuator;
  if (evacuator->cycles_to_spare != 0) evacuator->next_candidate = evacuator->candidate_count;
  WordVector *moved = &state->work;
  while (work > 0 && evacuator->next_candidate < evacuator->candidate_count) {
    Candidate *candidate = &evacuator->candidates[evacuator->next_candidate++];
    if (candidate->first_object != 0) work -= empty_region(heap, candidate, moved);
    withdraw(state, candidate);
  }
  become_mend_roots(heap);
  while (moved->count != 0) object_turn_free(word_vector_pop(moved));
  if (evacuator->next_candidate == evacuator->candidate_count) evacuator_end(heap);
}
