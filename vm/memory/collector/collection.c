// Which collector to run when one is requested, and what to do with idle time.
#include "platform/clock.h"
#include "platform/virtual_memory.h"
#include "vm/memory/collector/phases.h"

#define IDLE_NANOSECONDS INT64_C(5000000000)
#define TRIM_STEP_BYTES (2 * MEGABYTE)
#define LITTLE_YOUNG_BYTES (256 * KILOBYTE)
#define MOST_SURVIVOR_BYTES (2 * MEGABYTE)  // The next scavenge must copy them, come what may.
#define SPARE_OLD_BYTES (8 * MEGABYTE)

enum {
  STRESS_SCAVENGES_PER_FULL_COLLECTION = 16,
  STRESS_SCAVENGES_PER_PROMOTION = 32,
  STRESS_SCAVENGE_WORK = 1,
  STRESS_SCAVENGES_WITH_CYCLES = 256,  // Enough for several cycles to end.
};

static bool full_collection_is_due(const HeapState *state) {
  return state->budget.full_collection_wanted || budget_is_spent(state);
}

static size_t survivor_room(const HeapState *state) {
  const Nursery *nursery = &state->nursery;
  if (nursery->tenures_at_once) return 0;
  const size_t room = size_min(nursery->survivor_bytes, nursery->eden_bytes / 2);
  return state->options.eden_bytes != 0 ? room : size_min(room, MOST_SURVIVOR_BYTES);
}

// A promotion would end an evacuation, and so under stress none would get far.
static size_t most_scavenge_work(const HeapState *state) {
  const bool is_stressed = state->options.always_cycles &&
                           !evacuator_is_running(&state->evacuator) &&
                           (state->statistics.scavenges + 1) % STRESS_SCAVENGES_PER_PROMOTION == 0;
  return is_stressed ? STRESS_SCAVENGE_WORK : state->nursery.most_work;
}

// Takes it that the same share of eden will survive again, and all that has survived once.
static void prepare_pages(HeapState *state, size_t used, ScavengeCost cost) {
  const Nursery *nursery = &state->nursery;
  const size_t survived = size_min(size_beyond(cost.copied_bytes, cost.aged_bytes), used);
  const size_t aged = nursery->survivors.end - nursery->survivors.start;
  const size_t expected =
      size_max(survived, aged) * size_min(nursery->eden_bytes, 2 * used) / (used + 1);
  const size_t kept_young = size_min(expected, survivor_room(state));
  pager_run_ahead(state, kept_young, expected - kept_young + aged);
}

static void scavenge(Heap *heap, const char *cause, size_t room, size_t most_work) {
  const Pause pause = pause_begin(heap, HEAP_SCAVENGE, cause);
  Nursery *nursery = &heap->state->nursery;
  const size_t used = heap->young_top - nursery->eden_start;
  const ScavengeCost cost = scavenger_run(
      heap,
      (ScavengePlan){.survivor_room = room, .fires_ephemerons = true, .most_work = most_work});
  eden_resize(heap->state, used, cost);
  nursery->last_object_bytes = 0;
  heap->state->stress_allocations = 0;
  budget_review(heap, 0);
  prepare_pages(heap->state, used, cost);
  pause_end(heap, &pause);
}

void heap_scavenge(Heap *heap) {
  // Whoever asks expects all young garbage to go.
  scavenge(heap, "asked", survivor_room(heap->state), 0);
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
  Pager *pager = &heap->state->old.pager;
  memset(pager->supplied_survivor_bytes, 0, sizeof pager->supplied_survivor_bytes);
}

// ---- Cycles ----

static void try_to_end_marking(Heap *heap, int64_t work) {
  scavenger_run(heap, (ScavengePlan){.most_work = most_scavenge_work(heap->state)});
  if (marker_try_to_end(heap, work)) {
    pacer_note_end_of_marking(heap);
  } else {
    budget_review(heap, 0);
  }
}

static void evacuate(Heap *heap, int64_t work) {
  HeapState *state = heap->state;
  scavenger_run(heap, (ScavengePlan){.most_work = most_scavenge_work(heap->state)});
  if (state->evacuator.stage == EVACUATION_NONE) {
    pacer_note_start(heap, HEAP_EVACUATION);
    evacuator_start(heap);
  } else if (state->evacuator.stage == EVACUATION_MOVING) {
    evacuator_move(heap, work);
  }
  budget_review(heap, 0);
}

static void run_cycle_pause(Heap *heap, HeapCollection kind, const char *cause) {
  HeapState *state = heap->state;
  const Pause pause = pause_begin(heap, kind, cause);
  const int64_t work = pacer_grant_work(heap);
  if (kind == HEAP_EVACUATION) {
    evacuate(heap, work);
  } else if (kind == HEAP_MARKING_START) {
    const bool is_partial = pacer_choose_partial(state);
    pacer_note_start(heap, kind);
    marker_start(heap, is_partial);
  } else if (kind == HEAP_MARKING_END) {
    try_to_end_marking(heap, work);
  } else if (state->marker.is_incremental) {
    marker_step(heap, work);
  } else if (evacuator_is_running(&state->evacuator)) {
    evacuator_prepare(heap, work);
  } else if (sweeper_is_active(state)) {
    sweeper_step(state, work);
  } else {
    pager_wait_a_little();
  }
  pause_end(heap, &pause);
}

// A pause that begins with a scavenge is spared most of that by one just before.
static bool must_empty_nursery_first(Heap *heap, HeapCollection kind) {
  if (kind != HEAP_MARKING_END && kind != HEAP_EVACUATION) return false;
  Pacer *pacer = &heap->state->pacer;
  pacer->has_emptied_nursery =
      !pacer->has_emptied_nursery && (heap_statistics(heap).young_used_bytes > LITTLE_YOUNG_BYTES ||
                                      heap->barrier.room < BARRIER_ROOM / 8 * 7);
  return pacer->has_emptied_nursery;
}

void heap_advance_cycle(Heap *heap) {
  HeapCollection kind;
  const char *cause = pacer_next_pause(heap, &kind);
  if (cause == NULL) {
    heap->state->is_increment_requested = false;
    heap->collection_requested = heap->state->is_scavenge_requested;
    heap->state->nursery.increment_at = UINT64_MAX;
    allocation_update_limit(heap);
  } else if (must_empty_nursery_first(heap, kind)) {
    scavenge(heap, cause, 0, most_scavenge_work(heap->state));
  } else {
    run_cycle_pause(heap, kind, cause);
  }
}

// ---- Full collections ----

static void collect_fully(Heap *heap, bool is_thorough, const char *cause) {
  HeapState *state = heap->state;
  const Pause pause = pause_begin(heap, HEAP_FULL_COLLECTION, cause);
  // A cycle's marks would keep what has died since they were made.
  marker_abandon(heap);
  evacuator_end(heap);
  state->evacuator.stage = EVACUATION_NONE;
  state->sweeper.kept_bytes = SIZE_MAX;
  sweeper_finish(state);
  state->pacer.is_cycle_wanted = false;
  state->pacer.partial_markings = 0;
  state->stress_allocations = 0;
  scavenger_run(heap, (ScavengePlan){0});

  int64_t mark_start = platform_high_resolution_nanoseconds();
  WordVector pinned = {0};
  marker_run(heap, &pinned);

  int64_t compact_start = platform_high_resolution_nanoseconds();
  // Near the end of the range, holes could leave no room for a large object.
  compactor_run(heap, &pinned,
                is_thorough || state->budget.full_collection_wanted ||
                    state->old.top - state->old.start > state->budget.limit / 8 * 7);
  word_vector_free(&pinned);
  instance_index_cut(state, state->old.start);
  state->statistics.mark_nanoseconds += (uint64_t)(compact_start - mark_start);
  state->statistics.compact_nanoseconds +=
      (uint64_t)(platform_high_resolution_nanoseconds() - compact_start);

  // First, so that the plan sees the machine with these pages given back.
  old_space_release_holes(&state->old);
  old_space_trim(&state->old, SPARE_OLD_BYTES);
  trim_nursery(heap);
  budget_plan(heap);
  budget_check_shortage(heap);
  pause_end(heap, &pause);
}

void heap_collect_full(Heap *heap) { collect_fully(heap, false, "asked"); }

void heap_collect_thoroughly(Heap *heap) { collect_fully(heap, true, "asked"); }

void heap_collect_for_image(Heap *heap) {
  heap_collect_full(heap);
  budget_note_collection_for_image(heap);
}

void heap_collect(Heap *heap) {
  HeapState *state = heap->state;
  const HeapOptions *options = &state->options;
  const bool scavenges = state->is_scavenge_requested || !state->is_increment_requested;
  const bool advances = state->is_increment_requested || options->always_cycles;
  const uint32_t stress_period =
      options->always_cycles ? STRESS_SCAVENGES_WITH_CYCLES : STRESS_SCAVENGES_PER_FULL_COLLECTION;
  if (scavenges && options->stress_interval != 0 &&
      ++state->stress_collections % stress_period == 0) {
    collect_fully(heap, true, "stress");
    return;
  }
  if (scavenges && !full_collection_is_due(state))
    scavenge(heap, "allocation", survivor_room(state), most_scavenge_work(state));
  if (advances && !full_collection_is_due(state)) heap_advance_cycle(heap);
  if (full_collection_is_due(state)) collect_fully(heap, false, "room");
}

// ---- Idleness ----

// After an idle image's cycle. Answers whether there is more to do.
static bool give_back_some(Heap *heap) {
  HeapState *state = heap->state;
  Nursery *nursery = &state->nursery;
  const uint64_t kept_end = size_max(nursery->eden_start + nursery->eden_bytes, heap->young_top);
  if (nursery->touched_end > kept_end + 2 * TRIM_STEP_BYTES) {
    const uint64_t start = round_down(nursery->touched_end - 1, TRIM_STEP_BYTES);
    discard_pages(start, nursery->touched_end);
    nursery->touched_end = start;
    return true;
  }
  trim_nursery(heap);
  old_space_trim(&state->old, SPARE_OLD_BYTES);
  marker_clear_tables(state, state->pacer.top_after_marking);
  // The first cycle has only found the holes, and each of the others closes some.
  if (state->evacuator.has_left_some && evacuator_is_worthwhile(state)) {
    state->pacer.is_cycle_wanted = true;
    heap_request_increment(heap);
  }
  return false;
}

int64_t heap_release_unused(Heap *heap) {
  HeapState *state = heap->state;
  Budget *budget = &state->budget;
  if (cycle_is_running(state)) {
    if (state->options.always_cycles) return -1;
    heap_request_increment(heap);
    return 0;
  }
  if (state->pacer.gives_back) {
    state->pacer.gives_back = give_back_some(heap);
    return 0;
  }
  const size_t slack = size_max(budget->live_bytes / 4, 2 * SPARE_OLD_BYTES);
  bool has_grown =
      old_space_used(&state->old) > budget->live_bytes + slack ||
      (state->pacer.has_kept_pages && old_space_held(&state->old) > budget->live_bytes + slack);
  bool eden_has_grown = state->nursery.touched_end >
                        state->nursery.eden_start + state->nursery.min_eden_bytes + MEGABYTE;
  if (!has_grown && !eden_has_grown) return -1;
  int64_t wait =
      state->last_collection_time + IDLE_NANOSECONDS - platform_high_resolution_nanoseconds();
  if (wait > 0) return wait / 1000 + 1;
  state->nursery.eden_bytes = state->nursery.min_eden_bytes;
  state->nursery.tenures_at_once = false;
  if (budget->shortage == SHORTAGE_NONE) {
    state->pacer.is_cycle_wanted = state->evacuator.has_left_some = true;
  } else {
    budget->full_collection_wanted = true;
  }
  heap_request_increment(heap);
  return 0;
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
  statistics.old_bytes = size_max(statistics.old_used_bytes,
                                  state->budget.live_bytes + budget_cycle_room(&state->budget));
  statistics.old_limit_bytes = state->budget.limit;
  return statistics;
}
