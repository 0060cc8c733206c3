// Old space: one range that is filled from the bottom. Its holes are used before the top rises.
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define COMMIT_UNIT (2 * MEGABYTE)
#define MODEST_GROWTH (8 * MEGABYTE)
#define BUFFER_BYTES (128 * KILOBYTE)

// Small holes scatter what is put in them, so they come last unless they are this fraction of use.
enum { SMALL_HOLES_FRACTION = 16 };
// At most this fraction of the settled objects' room is free.
enum { SETTLED_FREE_FRACTION = 32 };

static bool map_exactly(uint64_t start, size_t bytes) {
  void *memory = platform_memory_reserve(words_at(start), bytes);
  if (memory != NULL && (uint64_t)memory != start) platform_memory_release(memory, bytes);
  return (uint64_t)memory == start;
}

static uint64_t reserve_aligned(size_t bytes) {
  uint64_t memory = (uint64_t)platform_memory_reserve(NULL, bytes + COMMIT_UNIT);
  if (memory == 0) return 0;
  uint64_t start = round_up(memory, COMMIT_UNIT);
  if (start != memory) platform_memory_release(words_at(memory), start - memory);
  platform_memory_release(words_at(start + bytes), memory + COMMIT_UNIT - start);
  return start;
}

// No system places anything of its own near the usual address, so it needs no reservation.
bool old_space_must_reserve(uint64_t wanted_start) {
  if (wanted_start != USUAL_OLD_START || !map_exactly(wanted_start, COMMIT_UNIT)) return true;
  platform_memory_release(words_at(wanted_start), COMMIT_UNIT);
  return false;
}

bool old_space_open(OldSpace *old, uint64_t wanted_start, size_t capacity) {
  capacity = round_up(capacity, COMMIT_UNIT);
  const bool is_reserved = old_space_must_reserve(wanted_start);
  uint64_t start = wanted_start;
  if (is_reserved &&
      (start < UINT32_MAX || start % (64 * KILOBYTE) != 0 || !map_exactly(start, capacity))) {
    start = reserve_aligned(capacity);
    if (start == 0) return false;
  }
  *old = (OldSpace){.start = start,
                    .top = start,
                    .committed_end = start,
                    .end = start + capacity,
                    .settled_end = start,
                    .zero_start = start,
                    .is_reserved = is_reserved};
  return true;
}

void old_space_close(OldSpace *old) {
  pager_stop(&old->pager);
  uint64_t end = old->is_reserved ? old->end : old->committed_end;
  if (end != old->start) platform_memory_release(words_at(old->start), end - old->start);
}

bool old_space_commit(OldSpace *old, uint64_t address) {
  if (address <= old->committed_end) return true;
  if (address > old->end) return false;
  uint64_t end = old->start + round_up(address - old->start, COMMIT_UNIT);
  void *memory = words_at(old->committed_end);
  size_t bytes = end - old->committed_end;
  if (!old->is_reserved && !map_exactly(old->committed_end, bytes)) return false;
  if (!platform_memory_commit(memory, bytes)) {
    if (!old->is_reserved) platform_memory_release(memory, bytes);
    return false;
  }
  // A small heap that may never grow is spared the rest of its last large page, unless so much of
  // that is needed that small ones would take longer.
  if (old->top == old->start) {
    const size_t needed = address - old->start;
    const size_t worthwhile = needed < MODEST_GROWTH ? needed : needed + COMMIT_UNIT / 4 * 3;
    platform_memory_prefer_large_pages(memory, round_down(worthwhile, COMMIT_UNIT));
    old->modest_end = end + MODEST_GROWTH;
  } else if (end > old->modest_end) {
    platform_memory_prefer_large_pages(memory, bytes);
  }
  old->committed_end = end;
  return true;
}

uint64_t old_space_extend(OldSpace *old, size_t bytes) {
  uint64_t start = old->top;
  if (bytes > old->end - start || !old_space_commit(old, start + bytes)) return 0;
  old->top = start + bytes;
  old->zero_start = size_max(old->zero_start, old->top);
  return start;
}

bool old_space_leave_settled(OldSpace *old, AddressRange dead) {
  if (dead.start >= old->settled_end) return false;
  old->settled_free_bytes += dead.end - dead.start;
  if (dead.end > old->settled_end ||
      old->settled_free_bytes > (old->settled_end - old->start) / SETTLED_FREE_FRACTION) {
    old->settled_end = dead.start;
    return false;
  }
  free_chunk_lay_out(dead.start, dead.end);
  return true;
}

void old_space_free(OldSpace *old, uint64_t start, uint64_t end) {
  if (old_space_leave_settled(old, (AddressRange){start, end})) return;
  if (end - start < LARGE_HOLE_BYTES) {
    free_chunk_lay_out(start, end);
  } else {
    holes_add(&old->holes, start, end);
  }
}

void old_space_forget_holes(OldSpace *old) {
  old->holes = (Holes){0};
  old->unswept_bytes = old->settled_free_bytes = 0;
}

static AddressRange take_hole(HeapState *state, size_t bytes, size_t least_bytes) {
  AddressRange hole = holes_take(&state->old.holes, bytes, least_bytes);
  if (hole.start != 0 && hole.start < state->instances.end)
    instance_index_note_change(state, hole.start);
  return hole;
}

uint64_t old_space_allocate(HeapState *state, size_t bytes) {
  AddressRange hole = take_hole(state, bytes, bytes);
  if (hole.start == 0) return old_space_extend(&state->old, bytes);
  old_space_return_buffer(state, (AddressRange){hole.start + bytes, hole.end});
  return hole.start;
}

AddressRange old_space_take_buffer(HeapState *state, size_t bytes) {
  OldSpace *old = &state->old;
  AddressRange buffer = {0};
  if (old->holes.small_bytes < old_space_used(old) / SMALL_HOLES_FRACTION &&
      old->holes.small_bytes != old->holes.bytes) {
    buffer = take_hole(state, bytes, size_max(bytes, LARGE_HOLE_BYTES));
  }
  if (buffer.start == 0) buffer = take_hole(state, bytes, bytes);
  if (buffer.start != 0) return buffer;
  uint64_t start = old_space_extend(old, bytes + BUFFER_BYTES);
  return (AddressRange){start, start == 0 ? 0 : old->top};
}

void old_space_return_buffer(HeapState *state, AddressRange rest) {
  OldSpace *old = &state->old;
  if (rest.start == rest.end) return;
  // Where a walk is to stop or go on, an object must start.
  if (rest.end == old->top && rest.start >= size_max(state->instances.end, state->evacuator.end)) {
    old->top = rest.start;
  } else {
    holes_add(&old->holes, rest.start, rest.end);
  }
}

void old_space_release_holes(OldSpace *old) { old->released_bytes = holes_release(&old->holes); }

void old_space_trim(OldSpace *old, size_t spare) {
  uint64_t end = old->start + round_up(old->top + spare - old->start, COMMIT_UNIT);
  if (end >= old->committed_end) return;
  pager_stop(&old->pager);
  if (old->is_reserved) {
    platform_memory_decommit(words_at(end), old->committed_end - end);
  } else {
    platform_memory_release(words_at(end), old->committed_end - end);
  }
  old->committed_end = end;
  old->zero_start = size_min(old->zero_start, end);
}

size_t heap_old_extent(const Heap *heap) { return heap->state->old.top - heap->state->old.start; }
