// When a cycle starts, and how fast it goes.
//
// The budget says by how much old space may grow before the next marking has ended, and a cycle
// starts with a little of that left. Each byte of growth then puts the marker in debt by so many
// bytes that it would end in time even if everything were live. While it is in debt, increments of
// a fixed size follow each other, with some allocation in between. So a program that
// tenures much runs slower, and pauses no longer. An evacuation always goes at that pace, and a
// sweep until it has found holes for the next scavenges. Only a program that still gets far ahead,
// by making large objects, is given longer increments, and none much longer than the making of
// those objects.
#include "vm/memory/collector/phases.h"

#define SPACING_BYTES (16 * KILOBYTE)  // The least allocation between increments.
#define LAG_BYTES (8 * MEGABYTE)       // Being behind by this much growth adds to each increment.
#define EASY_SPACING_BYTES (256 * KILOBYTE)  // When there is no hurry.
#define STRESS_SPACING_BYTES (256 * KILOBYTE)
#define TIDY_NANOSECONDS INT64_C(60000000000)
#define HUGE_BYTES (4 * MEGABYTE)

enum {
  INCREMENT_WORK = 128 * 1024,  // Some tenths of a millisecond.
  MOST_WORK_PER_BYTE = 2,       // Of allocation since the last increment.
  LONG_STACK = 64 * 1024,  // Writes behind the marker can bring it work faster than growth does.
  STRESS_BYTES_PER_WORK = 256,  // Of old space, so that even a small one takes many increments.
  MOST_PARTIAL_MARKINGS = 7,    // In a row.
  LEAST_SETTLED_FRACTION = 4,   // Of what is live, for a partial marking to gain much.
  TIDY_FRACTION = 1000,         // Cycles by the clock take at most this fraction of the time.
};

// A server's old garbage can take hours to reach the budget, and would hold on to its memory and
// its unfinalised files for that long.
static bool is_untidy(const HeapState *state) {
  return state->tidy_time != 0 && state->last_collection_time > state->tidy_time &&
         old_space_used(&state->old) > state->budget.live_bytes + MEGABYTE;
}

static const char *cause_to_start(const HeapState *state) {
  if (state->budget.shortage != SHORTAGE_NONE) return NULL;
  if (state->pacer.is_cycle_wanted) return "idle";
  if (budget_cycle_is_due(state)) return "growth";
  if (is_untidy(state)) return "clock";
  if (state->evacuator.stage == EVACUATION_ENDED) return "evacuated";
  return state->options.always_cycles ? "stress" : NULL;
}

const char *pacer_next_pause(const Heap *heap, HeapCollection *kind) {
  const HeapState *state = heap->state;
  if (state->marker.is_incremental) {
    *kind = marker_has_work(&state->marker) ? HEAP_INCREMENT : HEAP_MARKING_END;
    return "marking";
  }
  *kind = state->evacuator.stage == EVACUATION_MOVING ? HEAP_EVACUATION : HEAP_INCREMENT;
  if (evacuator_is_running(&state->evacuator)) return "evacuating";
  if (sweeper_is_active(state)) return "sweeping";
  const char *cause = cause_to_start(state);
  if (cause == NULL) return pager_is_behind(state) ? "paging" : NULL;
  const bool evacuates =
      state->evacuator.stage == EVACUATION_NONE && evacuator_is_worthwhile(state);
  *kind = evacuates ? HEAP_EVACUATION : HEAP_MARKING_START;
  return cause;
}

// Only growth can be answered by one. The other causes seek garbage wherever it lies.
bool pacer_choose_partial(HeapState *state) {
  Pacer *pacer = &state->pacer;
  const size_t settled = state->old.settled_end - state->old.start;
  const bool pays =
      budget_cycle_is_due(state) && settled >= state->budget.live_bytes / LEAST_SETTLED_FRACTION;
  const bool is_partial = (pays || state->options.always_cycles) && !pacer->is_cycle_wanted &&
                          pacer->partial_markings < MOST_PARTIAL_MARKINGS &&
                          settled_can_be_spared(state);
  pacer->partial_markings = is_partial ? pacer->partial_markings + 1 : 0;
  state->statistics.partial_markings += is_partial;
  return is_partial;
}

static size_t bytes_in_use(const HeapState *state) {
  return old_space_used(&state->old) + state->budget.outside_bytes;
}

void pacer_note_start(Heap *heap, HeapCollection kind) {
  HeapState *state = heap->state;
  Pacer *pacer = &state->pacer;
  pacer->used_at_start = bytes_in_use(state);
  if (state->evacuator.stage == EVACUATION_NONE)
    pacer->nanoseconds_at_start = state->statistics.cycle_nanoseconds;
  if (kind == HEAP_EVACUATION) return;
  const size_t runway = size_max(budget_runway(budget_cycle_room(&state->budget)), MEGABYTE);
  pacer->marked_per_byte = pacer->used_at_start / runway + 2;
  pacer->gives_back = pacer->is_cycle_wanted;
  pacer->is_cycle_wanted = false;
  state->evacuator.stage = EVACUATION_NONE;
  if (state->evacuator.cycles_to_spare != 0) state->evacuator.cycles_to_spare--;
}

static size_t growth_since_start(const HeapState *state) {
  return size_beyond(bytes_in_use(state), state->pacer.used_at_start);
}

// The growth that has not yet been paid for.
static size_t lag(const HeapState *state) {
  const Marker *marker = &state->marker;
  return size_beyond(
      growth_since_start(state),
      marker->is_incremental ? marker->marked_bytes / state->pacer.marked_per_byte : 0);
}

// Small objects cost the marker far more by the byte than large ones. It may fall this far behind
// among the first, and catch up among the others.
static size_t slack(const HeapState *state) {
  return budget_runway(budget_cycle_room(&state->budget)) / 4 + 1;
}

static bool sweep_is_ahead(const HeapState *state) {
  return sweeper_is_active(state) && state->old.holes.bytes > state->nursery.eden_bytes + LAG_BYTES;
}

int64_t pacer_grant_work(Heap *heap) {
  HeapState *state = heap->state;
  Pacer *pacer = &state->pacer;
  const uint64_t total = allocation_total_bytes(heap) + state->budget.outside_bytes;
  const size_t allocated = size_beyond(total, pacer->allocated_bytes);
  const bool was_overrun = pacer->was_overrun;
  pacer->allocated_bytes = total;
  pacer->was_overrun =
      cycle_is_running(state) && growth_since_start(state) > budget_cycle_room(&state->budget);
  // Huge objects keep coming, with no time for increments between them.
  if (was_overrun && pacer->was_overrun && allocated >= HUGE_BYTES) return INT64_MAX;
  size_t work = INCREMENT_WORK;
  if (state->options.always_cycles)
    work = size_min(work, old_space_used(&state->old) / STRESS_BYTES_PER_WORK);
  // The allocation that an easy pace allows is no reason for a longer increment.
  const bool is_easy = sweep_is_ahead(state) || lag(state) < slack(state);
  const size_t pressing = size_beyond(allocated, is_easy ? EASY_SPACING_BYTES : 0);
  work += size_min(work * (lag(state) / LAG_BYTES), pressing * MOST_WORK_PER_BYTE);
  // Growing with each try, the work is sure to catch up with what the roots keep bringing.
  if (state->marker.is_incremental) work *= 1 + state->marker.tries_to_end / 8;
  return (int64_t)work;
}

void pacer_note_collection(Heap *heap, int64_t now, uint64_t nanoseconds) {
  HeapState *state = heap->state;
  state->tidy_time = now + (int64_t)size_max(TIDY_NANOSECONDS, nanoseconds * TIDY_FRACTION);
  state->pacer.top_after_marking = state->old.top;
}

void pacer_note_end_of_marking(Heap *heap) {
  HeapState *state = heap->state;
  const size_t live = state->marker.marked_bytes;
  sweeper_start(state, state->pacer.gives_back ? 0 : 2 * budget_growth_for(live));
  state->pacer.has_kept_pages = !state->pacer.gives_back;
  budget_plan(heap);
  heap_set_low_space_threshold(heap, state->budget.low_space_threshold);
  state->pacer.used_at_start = bytes_in_use(state);
  state->statistics.cycles++;
  pacer_note_collection(heap, state->last_collection_time,
                        state->statistics.cycle_nanoseconds - state->pacer.nanoseconds_at_start);
}

static size_t least_spacing(const HeapState *state) {
  return SPACING_BYTES +
         EASY_SPACING_BYTES / 2 * size_beyond(slack(state), lag(state)) / slack(state);
}

// Debt comes all at once, with a scavenge. Spread over the allocation until the next, its
// increments do not all fall within one of a server's requests.
static size_t spacing_for_debt(const Heap *heap) {
  const HeapState *state = heap->state;
  const size_t debt = lag(state) * state->pacer.marked_per_byte;
  const size_t increments = debt / (state->pacer.marked_by_increment + 1) + 1;
  const size_t room =
      size_beyond(state->nursery.eden_start + state->nursery.eden_bytes, heap->young_top);
  return size_max(room / (increments + 1), least_spacing(state));
}

// Every scavenge is followed by one increment at least, so that a cycle ends even if nothing grows.
void pacer_schedule(Heap *heap, HeapCollection last) {
  HeapState *state = heap->state;
  Pacer *pacer = &state->pacer;
  if (last == HEAP_INCREMENT)
    pacer->marked_by_increment = size_beyond(state->marker.marked_bytes, pacer->marked_before);
  pacer->marked_before = state->marker.marked_bytes;
  HeapCollection next;
  state->nursery.increment_at = UINT64_MAX;
  if (pacer_next_pause(heap, &next) == NULL) return;
  if (state->options.always_cycles) {
    state->nursery.increment_at = heap->young_top + STRESS_SPACING_BYTES;
  } else if (sweep_is_ahead(state)) {
    state->nursery.increment_at = heap->young_top + EASY_SPACING_BYTES;
  } else if (!state->marker.is_incremental || next == HEAP_MARKING_END ||
             state->marker.tries_to_end != 0 || state->marker.stack.count > LONG_STACK ||
             pager_is_behind(state)) {
    state->nursery.increment_at = heap->young_top + SPACING_BYTES;
  } else if (last == HEAP_SCAVENGE || lag(state) != 0) {
    state->nursery.increment_at = heap->young_top + spacing_for_debt(heap);
  }
}
