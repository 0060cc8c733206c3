// How large to make eden. A small one stays in the cache, and keeps scavenges short; a large one
// gives objects time to die. So it is large only while that pays, and while its scavenges are short
// all the same.
#include "vm/memory/collector/phases.h"

#define CROWDED_EDEN_BYTES MEGABYTE
#define LEAST_EDEN_BYTES (256 * KILOBYTE)

enum {
  // Eden doubles when a scavenge costs more than this fraction of it, and halves when a series of
  // scavenges cost less than the next.
  COSTLY_FRACTION = 16,
  QUIET_FRACTION = 128,
  QUIET_SERIES = 16,
  USUAL_WORK = MOST_SCAVENGE_WORK / 2,
};

// Whether nearly everything survives, so that more time would let little more die. What fills eden
// is always live, so one large object tells nothing.
static bool is_crowded(const Nursery *nursery, size_t used, ScavengeCost cost) {
  return cost.has_promoted || (size_beyond(cost.copied_bytes, cost.aged_bytes) > used / 32 * 31 &&
                               nursery->last_object_bytes < used / 4);
}

static size_t size_that_pays(Nursery *nursery, size_t used, size_t cost) {
  const size_t size = nursery->eden_bytes;
  if (size < nursery->min_eden_bytes) {
    nursery->quiet_scavenges = (nursery->quiet_scavenges + 1) % QUIET_SERIES;
    if (nursery->quiet_scavenges == 0) return nursery->min_eden_bytes;
    return cost > used / 2 ? size_min(size * 2, nursery->min_eden_bytes) : size;
  }
  nursery->quiet_scavenges = cost < used / QUIET_FRACTION ? nursery->quiet_scavenges + 1 : 0;
  if (nursery->quiet_scavenges == QUIET_SERIES) {
    nursery->quiet_scavenges = 0;
    return size_max(size / 2, nursery->min_eden_bytes);
  }
  return cost > used / COSTLY_FRACTION ? size * 2 : size;
}

// The size at which the same share of survivors would take the usual work.
static size_t size_in_time(size_t used, size_t work) {
  return size_max(round_down(used * USUAL_WORK / (work + 1), 64 * KILOBYTE), LEAST_EDEN_BYTES);
}

void eden_resize(HeapState *state, size_t used, ScavengeCost cost) {
  Nursery *nursery = &state->nursery;
  // One that allocation did not cause is no guide, unless it had much to do.
  if (used < nursery->eden_bytes / 2 && cost.work < USUAL_WORK / 4) return;
  const size_t total = cost.copied_bytes + cost.root_bytes;
  size_t size = nursery->max_eden_bytes;
  if (state->options.eden_bytes != 0) {
    nursery->tenures_at_once = total > used / 2;
  } else if (is_crowded(nursery, used, cost)) {
    nursery->tenures_at_once = true;
    size = CROWDED_EDEN_BYTES;
  } else {
    const size_t most = size_min(size_in_time(used, cost.work), size);
    size = size_min(size_that_pays(nursery, used, total), most);
    nursery->tenures_at_once = most < 2 * nursery->eden_bytes && total > used / 2;
  }
  // The roots are scanned each time, however small eden is.
  const size_t least =
      size_min(round_up(cost.root_bytes * 4, 64 * KILOBYTE), nursery->min_eden_bytes);
  nursery->eden_bytes = size_min(size_max(size, least), nursery->max_eden_bytes);
}
