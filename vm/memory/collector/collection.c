// When to collect, which collector to run, and how large to make the nursery.
#include <stdio.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "platform/virtual_memory.h"
#include "vm/memory/collector/phases.h"

#define IDLE_NANOSECONDS INT64_C(5000000000)
#define TIDY_NANOSECONDS INT64_C(60000000000)
#define WARM_UP_STEP_BYTES (256 * KILOBYTE)
#define MOST_WARM_EDEN_BYTES (16 * MEGABYTE)  // --edenSize may ask for far more.
#define SPARE_OLD_BYTES (8 * MEGABYTE)

enum {
  // Eden doubles when a scavenge costs more than this fraction of it, and halves when a series of
  // scavenges cost less than the next.
  COSTLY_FRACTION = 16,
  QUIET_FRACTION = 128,
  QUIET_SERIES = 16,
  STRESS_SCAVENGES_PER_FULL_COLLECTION = 16,
  // Collections by the clock take at most this fraction of the time.
  TIDY_FRACTION = 1000,
};

static void verify_if_asked(Heap *heap, const char *moment) {
  char message[256];
  if (!heap->state->options.verify || heap_verify(heap, message, sizeof message)) return;
  fprintf(stderr, "fresnel: the heap is damaged %s a collection: %s\n", moment, message);
  abort();
}

static int64_t begin(Heap *heap, HeapCollection kind) {
  int64_t start = platform_high_resolution_nanoseconds();
  if (heap->client.before_collection != NULL) heap->client.before_collection(heap, kind);
  verify_if_asked(heap, "before");
  return start;
}

static void add_pause(uint64_t pause, uint64_t *count, uint64_t *total, uint64_t *longest) {
  ++*count;
  *total += pause;
  *longest = size_max(*longest, pause);
}

static void end(Heap *heap, HeapCollection kind, int64_t start) {
  HeapState *state = heap->state;
  HeapStatistics *statistics = &state->statistics;
  heap->collection_requested = false;
  state->stress_allocations = 0;
  allocation_update_limit(heap);
  if (heap->client.after_collection != NULL) heap->client.after_collection(heap, kind);
  verify_if_asked(heap, "after");
  state->last_collection_time = platform_high_resolution_nanoseconds();
  uint64_t pause = (uint64_t)(state->last_collection_time - start);
  if (kind == HEAP_FULL_COLLECTION || state->tidy_time == 0) {
    state->tidy_time =
        state->last_collection_time + (int64_t)size_max(TIDY_NANOSECONDS, pause * TIDY_FRACTION);
  }
  if (kind == HEAP_SCAVENGE) {
    add_pause(pause, &statistics->scavenges, &statistics->scavenge_nanoseconds,
              &statistics->longest_scavenge_nanoseconds);
  } else {
    add_pause(pause, &statistics->full_collections, &statistics->full_collection_nanoseconds,
              &statistics->longest_full_collection_nanoseconds);
  }
  if (state->needs_finalization && heap->client.signal_finalization != NULL)
    heap->client.signal_finalization(heap);
  state->needs_finalization = false;
}

// A small eden stays in the cache; a large one gives objects time to die.
static void resize_eden(Nursery *nursery, size_t used, size_t cost) {
  if (used < nursery->eden_bytes / 2) return;  // Not caused by allocation, so no guide.
  nursery->tenures_at_once = nursery->eden_bytes == nursery->max_eden_bytes && cost > used / 2;
  if (nursery->eden_bytes < nursery->min_eden_bytes) {
    if (++nursery->quiet_scavenges == QUIET_SERIES || cost > used / 2)
      nursery->eden_bytes = nursery->min_eden_bytes;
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

// A server's old garbage can take hours to reach the budget, and would hold on to its memory and
// its unfinalised files for that long.
static bool full_collection_is_due(const HeapState *state) {
  const size_t used = old_space_used(&state->old);
  return state->budget.full_collection_wanted || budget_is_spent(state) ||
         (state->last_collection_time > state->tidy_time &&
          used > state->budget.used_after_full_collection + MEGABYTE);
}

static void scavenge(Heap *heap) {
  int64_t start = begin(heap, HEAP_SCAVENGE);
  Nursery *nursery = &heap->state->nursery;
  size_t used = heap->young_top - nursery->eden_start;
  size_t room =
      nursery->tenures_at_once ? 0 : size_min(nursery->survivor_bytes, nursery->eden_bytes / 2);
  resize_eden(nursery, used, scavenger_run(heap, room, HEAP_SCAVENGE));
  budget_review(heap, 0);
  end(heap, HEAP_SCAVENGE, start);
}

void heap_scavenge(Heap *heap) {
  scavenge(heap);
  if (full_collection_is_due(heap->state)) heap_request_collection(heap);
}

static void discard_pages(uint64_t start, uint64_t end) {
  start = round_up(start, platform_page_size());
  end = round_down(end, platform_page_size());
  if (start < end) platform_memory_discard(words_at(start), end - start);
}

// Eden above its present size, and the survivor spaces where they hold nothing.
static void trim_nursery(Heap *heap) {
  Nursery *nursery = &heap->state->nursery;
  uint64_t kept_end = size_max(nursery->eden_start + nursery->eden_bytes, heap->young_top);
  if (nursery->touched_end <= kept_end + MEGABYTE) return;
  discard_pages(kept_end, nursery->survivors.start == nursery->eden_end
                              ? nursery->eden_end
                              : heap->barrier.young_start + heap->barrier.young_size);
  if (nursery->survivors.start == nursery->eden_end) {
    discard_pages(heap->barrier.young_start, nursery->eden_start);
    discard_pages(nursery->survivors.end, heap->barrier.young_start + heap->barrier.young_size);
  } else {
    discard_pages(nursery->survivors.end, nursery->eden_start);
  }
  nursery->touched_end = kept_end;
}

static void collect_fully(Heap *heap, bool is_thorough) {
  HeapState *state = heap->state;
  int64_t start = begin(heap, HEAP_FULL_COLLECTION);
  scavenger_run(heap, 0, HEAP_FULL_COLLECTION);
  size_t used = old_space_used(&state->old);

  int64_t mark_start = platform_high_resolution_nanoseconds();
  WordVector pinned = {0};
  marker_run(heap, &pinned);
  heap->has_forwarders = state->has_old_forwarders = false;

  int64_t compact_start = platform_high_resolution_nanoseconds();
  // Near the end of the range, holes could leave no room for a large object.
  compactor_run(heap, &pinned,
                is_thorough || state->budget.full_collection_wanted ||
                    state->old.top - state->old.start > state->budget.limit / 8 * 7);
  word_vector_free(&pinned);
  instance_index_clear(state);
  state->statistics.mark_nanoseconds += (uint64_t)(compact_start - mark_start);
  state->statistics.compact_nanoseconds +=
      (uint64_t)(platform_high_resolution_nanoseconds() - compact_start);

  // First, so that the plan sees the machine with these pages given back.
  old_space_trim(&state->old, SPARE_OLD_BYTES);
  trim_nursery(heap);
  budget_plan(heap, size_beyond(used, old_space_used(&state->old)));
  budget_check_shortage(heap);
  end(heap, HEAP_FULL_COLLECTION, start);
}

void heap_collect_full(Heap *heap) { collect_fully(heap, false); }

void heap_collect_thoroughly(Heap *heap) { collect_fully(heap, true); }

void heap_collect_for_image(Heap *heap) {
  heap_collect_full(heap);
  budget_note_collection_for_image(heap);
}

void heap_collect(Heap *heap) {
  HeapState *state = heap->state;
  if (state->options.stress_interval != 0 &&
      ++state->stress_collections % STRESS_SCAVENGES_PER_FULL_COLLECTION == 0) {
    collect_fully(heap, true);
    return;
  }
  if (!full_collection_is_due(state)) scavenge(heap);
  if (full_collection_is_due(state)) collect_fully(heap, false);
}

int64_t heap_release_unused(Heap *heap) {
  HeapState *state = heap->state;
  Budget *budget = &state->budget;
  bool has_grown = old_space_used(&state->old) >
                   budget->used_after_full_collection +
                       size_max(budget->used_after_full_collection / 4, 2 * SPARE_OLD_BYTES);
  bool eden_has_grown = state->nursery.touched_end >
                        state->nursery.eden_start + state->nursery.min_eden_bytes + MEGABYTE;
  if (!has_grown && !eden_has_grown) return -1;
  int64_t wait =
      state->last_collection_time + IDLE_NANOSECONDS - platform_high_resolution_nanoseconds();
  if (wait > 0) return wait / 1000 + 1;
  state->nursery.eden_bytes = state->nursery.min_eden_bytes;
  state->nursery.tenures_at_once = false;
  budget->full_collection_wanted = true;
  heap_request_collection(heap);
  return 0;
}

static void warm_more_of_eden(Heap *heap, size_t goal) {
  Nursery *nursery = &heap->state->nursery;
  const size_t bytes = size_min(WARM_UP_STEP_BYTES, goal - nursery->warm_bytes);
  platform_memory_prefault(words_at(nursery->eden_start + nursery->warm_bytes), bytes);
  nursery->warm_bytes += bytes;
  nursery->touched_end = size_max(nursery->touched_end, nursery->eden_start + nursery->warm_bytes);
  nursery->eden_bytes = size_max(nursery->eden_bytes, nursery->warm_bytes);
  allocation_update_limit(heap);
}

bool heap_warm_up(Heap *heap) {
  Nursery *nursery = &heap->state->nursery;
  const size_t goal = size_min(nursery->min_eden_bytes, MOST_WARM_EDEN_BYTES);
  if (nursery->warm_bytes < goal) {
    warm_more_of_eden(heap, goal);
    return true;
  }
  // One scavenge for each survivor space takes what start-up has made to old space.
  const uint64_t spaces[] = {nursery->eden_end, nursery->eden_start - nursery->survivor_bytes};
  if (nursery->warm_survivor_spaces == sizeof spaces / sizeof *spaces) return false;
  platform_memory_prefault(words_at(spaces[nursery->warm_survivor_spaces++]),
                           size_min(nursery->survivor_bytes, WARM_UP_STEP_BYTES));
  heap_request_collection(heap);
  return true;
}

HeapStatistics heap_statistics(const Heap *heap) {
  const HeapState *state = heap->state;
  const Nursery *nursery = &state->nursery;
  HeapStatistics statistics = state->statistics;
  size_t eden_used = heap->young_top - nursery->eden_start;
  statistics.allocated_bytes += eden_used;
  statistics.remembered_objects = heap->barrier.remembered.count;
  statistics.eden_bytes = nursery->eden_bytes;
  statistics.young_used_bytes = eden_used + nursery->survivors.end - nursery->survivors.start;
  statistics.young_bytes = size_max(nursery->eden_bytes, eden_used) + 2 * nursery->survivor_bytes;
  statistics.old_used_bytes = old_space_used(&state->old);
  statistics.old_bytes = size_max(statistics.old_used_bytes, state->budget.next_full_collection);
  statistics.old_limit_bytes = state->budget.limit;
  return statistics;
}
