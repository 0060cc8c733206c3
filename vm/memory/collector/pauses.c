// What every pause begins and ends with: the client's hooks, the verifier, statistics and the
// trace.
#include <stdio.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "vm/memory/collector/phases.h"

// Increments are too many to check each. What one damages is found at the next pause of any other
// kind.
static void verify_if_asked(Heap *heap, HeapCollection kind, const char *moment) {
  char message[256];
  if (!heap->state->options.verify || kind == HEAP_INCREMENT ||
      heap_verify(heap, message, sizeof message)) {
    return;
  }
  fprintf(stderr, "fresnel: the heap is damaged %s a collection: %s\n", moment, message);
  abort();
}

Pause pause_begin(Heap *heap, HeapCollection kind, const char *cause) {
  Pause pause = {.kind = kind, .cause = cause, .start = platform_high_resolution_nanoseconds()};
  if (heap->state->options.traces) {
    const HeapStatistics before = heap_statistics(heap);
    pause.cpu_start = platform_thread_cpu_nanoseconds();
    pause.young_bytes = before.young_used_bytes;
    pause.old_bytes = before.old_used_bytes;
  }
  if (heap->client.before_collection != NULL) heap->client.before_collection(heap, kind);
  verify_if_asked(heap, kind, "before");
  return pause;
}

static void add_pause(uint64_t pause, uint64_t *count, uint64_t *total, uint64_t *longest) {
  ++*count;
  *total += pause;
  *longest = size_max(*longest, pause);
}

static void count_pause(HeapState *state, HeapCollection kind, uint64_t nanoseconds) {
  HeapStatistics *statistics = &state->statistics;
  state->pause_counts[logarithmic_bin(size_max(nanoseconds, 8))]++;
  if (kind == HEAP_SCAVENGE) {
    add_pause(nanoseconds, &statistics->scavenges, &statistics->scavenge_nanoseconds,
              &statistics->longest_scavenge_nanoseconds);
  } else if (kind == HEAP_FULL_COLLECTION) {
    add_pause(nanoseconds, &statistics->full_collections, &statistics->full_collection_nanoseconds,
              &statistics->longest_full_collection_nanoseconds);
  } else {
    add_pause(nanoseconds, &statistics->cycle_pauses, &statistics->cycle_nanoseconds,
              &statistics->longest_cycle_pause_nanoseconds);
  }
}

static void trace(const Heap *heap, const Pause *pause, uint64_t nanoseconds) {
  static const char *const names[] = {
      [HEAP_SCAVENGE] = "scavenge",   [HEAP_FULL_COLLECTION] = "full",
      [HEAP_MARKING_START] = "start", [HEAP_INCREMENT] = "increment",
      [HEAP_MARKING_END] = "end",     [HEAP_EVACUATION] = "evacuation"};
  const int64_t cpu = platform_thread_cpu_nanoseconds() - pause->cpu_start;
  const HeapStatistics after = heap_statistics(heap);
  fprintf(stderr,
          "gc: %.3f s %s (%s) %.3f ms, %.3f ms of CPU; young %zu -> %zu KB, old %zu -> %zu KB in "
          "%zu KB\n",
          (double)platform_monotonic_microseconds() / 1e6, names[pause->kind], pause->cause,
          (double)nanoseconds / 1e6, (double)cpu / 1e6, pause->young_bytes / KILOBYTE,
          after.young_used_bytes / KILOBYTE, pause->old_bytes / KILOBYTE,
          after.old_used_bytes / KILOBYTE, heap_old_extent(heap) / KILOBYTE);
}

void pause_end(Heap *heap, const Pause *pause) {
  HeapState *state = heap->state;
  state->is_increment_requested = false;
  heap->collection_requested = false;
  if (state->is_scavenge_requested) heap_request_collection(heap);
  pacer_schedule(heap, pause->kind);
  allocation_update_limit(heap);
  if (heap->client.after_collection != NULL) heap->client.after_collection(heap, pause->kind);
  verify_if_asked(heap, pause->kind, "after");
  const int64_t now = state->last_collection_time = platform_high_resolution_nanoseconds();
  const uint64_t nanoseconds = (uint64_t)(now - pause->start);
  if (pause->kind == HEAP_FULL_COLLECTION || state->tidy_time == 0)
    pacer_note_collection(heap, now, nanoseconds);
  count_pause(state, pause->kind, nanoseconds);
  if (state->options.traces) trace(heap, pause, nanoseconds);
  if (state->needs_finalization && heap->client.signal_finalization != NULL)
    heap->client.signal_finalization(heap);
  state->needs_finalization = false;
}

uint64_t heap_pause_percentile(const Heap *heap, double percent) {
  const HeapState *state = heap->state;
  const HeapStatistics *statistics = &state->statistics;
  const uint64_t longest = size_max(statistics->longest_cycle_pause_nanoseconds,
                                    size_max(statistics->longest_scavenge_nanoseconds,
                                             statistics->longest_full_collection_nanoseconds));
  double left =
      percent / 100 *
      (double)(statistics->scavenges + statistics->full_collections + statistics->cycle_pauses);
  for (size_t bin = logarithmic_bin(8); bin < PAUSE_BUCKETS; bin++) {
    left -= (double)state->pause_counts[bin];
    if (left <= 0) return size_min((9 + bin % 8) << (bin / 8 - 3), longest);
  }
  return longest;
}
