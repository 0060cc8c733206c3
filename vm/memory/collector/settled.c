// Most of an image is code and tools that outlive the run, and tracing them would be most of every
// cycle. So a *partial* marking takes the settled objects (OldSpace) to be live, and reads them in
// the order of their addresses for the few that refer to anything newer. That is a tenth of the
// cost, and needs nothing of the write barrier between cycles.
#include "vm/memory/collector/phases.h"

enum {
  // The instance index says where objects start. A span that is longer than this ends in a large
  // object, which the marker takes in slices if it has slots.
  LONGEST_SKIMMED_BYTES = 2 * SPAN_BYTES,
  MOST_SKIMMED_SLOTS = 256,
  // In the marker's units.
  BYTES_SKIMMED_PER_WORK = 32,
  OBJECT_WORK = 4,
};

bool settled_can_be_spared(const HeapState *state) {
  // Only a complete marking leads every slot past a forwarder, or frees what was evacuated.
  return state->old.settled_end != state->old.start && !state->has_settled_forwarders &&
         state->evacuator.stage == EVACUATION_NONE;
}

// Any word counts, so bytes can give a false alarm. The next scavenge reports what is young.
static bool may_refer_to_newer(const Marker *marker, const uint64_t *word, const uint64_t *end) {
  const uint64_t floor = marker->floor;
  const uint64_t extent = marker->state->old.top - floor;
  size_t count = 0;
#pragma GCC unroll 4
  for (; word != end; word++) count += *word - floor < extent;
  return count != 0;
}

static void begin_span(Marker *marker) {
  AddressRange *span = &marker->settled_span;
  span->end = size_min(instance_index_span_end(marker->state, span->start), marker->floor);
  const size_t bytes = span->end - span->start;
  marker->marked_bytes += bytes;
  if (bytes > LONGEST_SKIMMED_BYTES) return;
  marker->work_left -= (int64_t)(bytes / BYTES_SKIMMED_PER_WORK);
  if (!may_refer_to_newer(marker, words_at(span->start), words_at(span->end)))
    span->start = span->end;
}

Oop settled_next_referrer(Marker *marker) {
  AddressRange *span = &marker->settled_span;
  while (span->start != marker->floor && marker->work_left > 0) {
    if (span->start == span->end) {
      begin_span(marker);
      continue;
    }
    const Oop object = object_starting_at(span->start);
    span->start = object_end(object);
    marker->work_left -= OBJECT_WORK;
    if (object_class_index(object) == CLASS_INDEX_FREE) continue;
    const size_t count = object_pointer_slot_count(object);
    if (count > MOST_SKIMMED_SLOTS ||
        may_refer_to_newer(marker, object_slots(object), object_slots(object) + count))
      return object;
  }
  return 0;
}
