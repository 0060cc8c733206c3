// Turns what a cycle's marking left unmarked into holes, a little at a time. It reads only the
// marks, and clears them as it goes. Meanwhile objects are put only where it has been, or above.
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define RELEASE_STEP_BYTES (2 * MEGABYTE)
#define SCAN_STEP_BYTES (512 * KILOBYTE)

// What things cost, in the marker's units.
enum { HOLE_WORK = 16, BYTES_SCANNED_PER_WORK = 512, BYTES_RELEASED_PER_WORK = 16 };

void sweeper_start(HeapState *state, size_t kept_bytes) {
  OldSpace *old = &state->old;
  old->released_bytes = size_min(old->released_bytes, old->holes.bytes);
  old_space_forget_holes(old);
  old->unswept_bytes = old->top - old->start - state->marker.marked_bytes;
  old->has_been_swept = true;
  // Its spans may start within what is about to be one chunk.
  instance_index_cut(state, state->marker.floor);
  state->sweeper =
      (Sweeper){.next = state->marker.floor, .end = old->top, .kept_bytes = kept_bytes};
}

static void make_available(HeapState *state, AddressRange chunk) {
  state->old.unswept_bytes -= chunk.end - chunk.start;
  old_space_return_buffer(state, chunk);
}

static int64_t release_some(HeapState *state) {
  Sweeper *sweeper = &state->sweeper;
  const uint64_t start = sweeper->released_to;
  const uint64_t last_end = free_chunk_spare_pages(sweeper->releasing).end;
  const uint64_t end =
      size_min(round_down(start, RELEASE_STEP_BYTES) + RELEASE_STEP_BYTES, last_end);
  platform_memory_discard(words_at(start), end - start);
  sweeper->released_to = end;
  state->old.released_bytes += end - start;
  if (end == last_end) {
    make_available(state, sweeper->releasing);
    sweeper->releasing = (AddressRange){0};
  }
  return (int64_t)((end - start) / BYTES_RELEASED_PER_WORK);
}

static void free_run(HeapState *state, AddressRange run) {
  Sweeper *sweeper = &state->sweeper;
  if (old_space_leave_settled(&state->old, run)) {
    state->old.unswept_bytes -= run.end - run.start;
    return;
  }
  const size_t kept = size_min(sweeper->kept_bytes, run.end - run.start);
  const AddressRange pages = free_chunk_spare_pages((AddressRange){run.start + kept, run.end});
  sweeper->kept_bytes -= kept;
  if (pages.start == pages.end) {
    make_available(state, run);
    return;
  }
  free_chunk_lay_out(run.start, run.end);
  sweeper->releasing = run;
  sweeper->released_to = pages.start;
}

// Passes some live objects, and then the dead ones after them if they end soon enough.
static int64_t sweep_some(HeapState *state) {
  Sweeper *sweeper = &state->sweeper;
  const uint64_t *bits = state->side.mark_bits;
  const uint64_t from = size_max(sweeper->next, sweeper->dead_to);
  const uint64_t limit = size_min(from + SCAN_STEP_BYTES, sweeper->end);
  if (from == sweeper->next)
    sweeper->next = marks_skip(bits, state->old.start, from, limit, ~UINT64_C(0));
  const uint64_t end = sweeper->dead_to =
      marks_skip(bits, state->old.start, size_max(from, sweeper->next), limit, 0);
  if (end != sweeper->next && (end != limit || end == sweeper->end)) {
    free_run(state, (AddressRange){sweeper->next, end});
    sweeper->next = end;
  }
  return HOLE_WORK + (int64_t)((end - from) / BYTES_SCANNED_PER_WORK);
}

// Words of marks that are zero already are not written, and so take no page.
static void clear_marks(HeapState *state, uint64_t start, uint64_t end) {
  uint64_t *bits = state->side.mark_bits;
  const size_t end_block = (end - state->old.start) >> BLOCK_SHIFT;
  for (size_t block = (start - state->old.start) >> BLOCK_SHIFT; block < end_block; block++) {
    if (bits[block] != 0) bits[block] = 0;
  }
}

void sweeper_step(HeapState *state, int64_t work) {
  Sweeper *sweeper = &state->sweeper;
  if (!sweeper_is_active(state)) return;
  const uint64_t start = sweeper->next;
  while (work > 0 && (sweeper->releasing.start != 0 || sweeper->next != sweeper->end))
    work -= sweeper->releasing.start != 0 ? release_some(state) : sweep_some(state);
  const bool has_ended = sweeper->releasing.start == 0 && sweeper->next == sweeper->end;
  clear_marks(state, start, sweeper->next + (has_ended ? 1 << BLOCK_SHIFT : 0));
  if (!has_ended) return;
  *sweeper = (Sweeper){0};
  state->old.released_bytes = size_min(state->old.released_bytes, state->old.holes.bytes);
}

void sweeper_finish(HeapState *state) {
  if (sweeper_is_active(state)) sweeper_step(state, INT64_MAX);
}
