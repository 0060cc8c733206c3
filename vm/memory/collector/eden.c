// How large to make eden. A small one stays in the cache, and keeps scavenges short; a large one
// gives objects time to die. So it is large only while that pays.
#include "vm/memory/collector/phases.h"

#define CROWDED_EDEN_BYTES MEGABYTE

enum {
  // Eden doubles when a scavenge costs more than this fraction of it, and halves when a series of
  // scavenges cost less than the next.
  COSTLY_FRACTION = 16,
  QUIET_FRACTION = 128,
  QUIET_SERIES = 16,
  FUTILE_SERIES = 2,  // Scavenges of the largest eden that three quarters of it survive.
};

// Whether more time would let little more die: nearly everything survives, or most does and the
// largest size has been tried. What fills eden is always live, so one large object tells nothing.
static bool is_crowded(Nursery *nursery, size_t used, size_t survived) {
  if (survived <= used / 4 * 3 || nursery->last_object_bytes >= used / 4) {
    nursery->futile_scavenges = 0;
    return false;
  }
  if (nursery->eden_bytes == nursery->max_eden_bytes && nursery->futile_scavenges < FUTILE_SERIES)
    nursery->futile_scavenges++;
  return survived > used / 32 * 31 || nursery->futile_scavenges == FUTILE_SERIES;
}

static void follow_cost(Nursery *nursery, size_t used, size_t cost) {
  if (nursery->eden_bytes < nursery->min_eden_bytes) {
    if (++nursery->quiet_scavenges == QUIET_SERIES) nursery->eden_bytes = nursery->min_eden_bytes;
    if (cost > used / 2)
      nursery->eden_bytes = size_min(nursery->eden_bytes * 2, nursery->min_eden_bytes);
    nursery->quiet_scavenges %= QUIET_SERIES;
    return;
  }
  if (cost > used / COSTLY_FRACTION) {
    nursery->eden_bytes = size_min(nursery->eden_bytes * 2, nursery->max_eden_bytes);
  }
  nursery->quiet_scavenges = cost < used / QUIET_FRACTION ? nursery->quiet_scavenges + 1 : 0;
  if (nursery->quiet_scavenges == QUIET_SERIES) {
    nursery->quiet_scavenges = 0;
    nursery->eden_bytes = size_max(nursery->eden_bytes / 2, nursery->min_eden_bytes);
  }
}

void eden_resize(HeapState *state, size_t used, ScavengeCost cost) {
  Nursery *nursery = &state->nursery;
  if (used < nursery->eden_bytes / 2) return;  // Not caused by allocation, so no guide.
  const size_t total = cost.copied_bytes + cost.root_bytes;
  if (state->options.eden_bytes != 0 ||
      !is_crowded(nursery, used, size_beyond(cost.copied_bytes, cost.aged_bytes))) {
    nursery->tenures_at_once = nursery->eden_bytes == nursery->max_eden_bytes && total > used / 2;
    follow_cost(nursery, used, total);
    return;
  }
  nursery->tenures_at_once = true;
  // The roots are scanned each time, however small eden is.
  const size_t least = size_max(CROWDED_EDEN_BYTES, round_up(cost.root_bytes * 4, 64 * KILOBYTE));
  nursery->eden_bytes = size_min(least, nursery->max_eden_bytes);
}
