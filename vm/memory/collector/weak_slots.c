// The weak slots of old space. The image reads them with no barrier, so all that lose their values
// must do so in one pause, the last of the marking. To keep that short, a cycle reviews them once
// the rest is marked, a little at a time, and leaves to that pause only those that are in doubt.
//
// A weak object's strong slots are treated alike, since its class may change which they are.
#include "vm/memory/collector/phases.h"

enum { SLICE_SLOTS = 1024, SLOT_WORK = 2, OBJECT_WORK = 8, READ_AHEAD = 16 };

// A young value is not in doubt, since the scavenge that makes it old reports the slot as written.
ALWAYS_INLINE bool is_in_doubt(const HeapState *state, Oop value) {
  return oop_is_pointer(value) && value - state->old.start < state->old.top - state->old.start &&
         !marks_include(state, value);
}

static void review(Marker *marker, Oop object, size_t first, size_t end) {
  for (Oop *slot = object_slots(object) + first; slot < object_slots(object) + end; slot++) {
    if (is_in_doubt(marker->state, *slot)) word_vector_push(&marker->weak.doubtful, (uint64_t)slot);
  }
}

void weak_slots_review_some(Marker *marker) {
  WeakSlots *weak = &marker->weak;
  while (marker->work_left > 0 && weak_slots_await_review(weak)) {
    if (weak->next_object + READ_AHEAD < weak->objects.count)
      __builtin_prefetch(words_at(weak->objects.words[weak->next_object + READ_AHEAD]));
    const Oop object = weak->objects.words[weak->next_object];
    const size_t count = object_pointer_slot_count(object);
    const size_t end = size_min(count, weak->next_slot + SLICE_SLOTS);
    review(marker, object, weak->next_slot, end);
    marker->work_left -= OBJECT_WORK + SLOT_WORK * (int64_t)size_beyond(end, weak->next_slot);
    weak->next_slot = end == count ? 0 : end;
    weak->next_object += end == count;
  }
}

void weak_slots_note_written(Marker *marker, Oop object, size_t first, size_t end) {
  // A settled one is not among the marker's unless it referred to something newer when it was read.
  if (marker->weak.next_object != 0 || marker->weak.next_slot != 0 || object < marker->floor)
    review(marker, object, first, end);
}

// It reads no dead object but in a region that has forwarders.
ALWAYS_INLINE void settle(HeapState *state, Oop *slot) {
  if (!is_in_doubt(state, *slot)) return;
  if (state->side.forwarder_regions[(*slot - state->old.start) >> REGION_SHIFT]) {
    *slot = object_follow(*slot);
    if (!is_in_doubt(state, *slot)) return;
  }
  *slot = state->old.start;  // nil
  state->needs_finalization = true;
}

static void settle_object(HeapState *state, Oop object) {
  Oop highest = 0;
  Oop *end = object_slots(object) + object_pointer_slot_count(object);
  for (Oop *slot = object_slots(object); slot < end; slot++) {
    settle(state, slot);
    if (oop_is_pointer(*slot)) highest = size_max(highest, *slot);
  }
  region_note_referent(state->side.regions, object - state->old.start, highest);
}

void weak_slots_clear(Marker *marker) {
  const WeakSlots *weak = &marker->weak;
  for (size_t i = weak->next_object; i < weak->objects.count; i++)
    settle_object(marker->state, weak->objects.words[i]);
  for (size_t i = 0; i < weak->doubtful.count; i++) {
    if (i + READ_AHEAD < weak->doubtful.count)
      __builtin_prefetch(words_at(weak->doubtful.words[i + READ_AHEAD]), 1);
    settle(marker->state, words_at(weak->doubtful.words[i]));
  }
}

void weak_slots_forget(WeakSlots *weak) {
  word_vector_reset(&weak->objects);
  word_vector_reset(&weak->doubtful);
  weak->next_object = weak->next_slot = 0;
}
