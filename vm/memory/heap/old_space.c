// Old space: one range that is filled from the bottom. Compaction leaves holes only beside objects
// that it does not move, and those are used before the top rises.
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define COMMIT_UNIT (2 * MEGABYTE)
#define MODEST_GROWTH (8 * MEGABYTE)
#define BUFFER_BYTES (128 * KILOBYTE)

enum { HOLES_SEARCHED = 64 };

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

bool old_space_open(OldSpace *old, uint64_t wanted_start, size_t capacity) {
  capacity = round_up(capacity, COMMIT_UNIT);
  // No system places anything of its own near the usual address, so it needs no reservation.
  bool is_reserved = true;
  uint64_t start = wanted_start;
  if (start == USUAL_OLD_START && platform_address_space_left() == PLATFORM_NO_LIMIT &&
      map_exactly(start, COMMIT_UNIT)) {
    platform_memory_release(words_at(start), COMMIT_UNIT);
    is_reserved = false;
  } else if (start < UINT32_MAX || start % (64 * KILOBYTE) != 0 || !map_exactly(start, capacity)) {
    start = reserve_aligned(capacity);
    if (start == 0) return false;
  }
  *old = (OldSpace){.start = start,
                    .top = start,
                    .committed_end = start,
                    .end = start + capacity,
                    .zero_start = start,
                    .is_reserved = is_reserved};
  return true;
}

void old_space_close(OldSpace *old) {
  uint64_t end = old->is_reserved ? old->end : old->committed_end;
  if (end != old->start) platform_memory_release(words_at(old->start), end - old->start);
  word_vector_free(&old->holes);
}

static bool commit_up_to(OldSpace *old, uint64_t address) {
  uint64_t end = old->start + round_up(address - old->start, COMMIT_UNIT);
  void *memory = words_at(old->committed_end);
  size_t bytes = end - old->committed_end;
  if (!old->is_reserved && !map_exactly(old->committed_end, bytes)) return false;
  if (!platform_memory_commit(memory, bytes)) {
    if (!old->is_reserved) platform_memory_release(memory, bytes);
    return false;
  }
  // A small heap that may never grow is spared the rest of its last large page.
  if (old->top == old->start) {
    platform_memory_prefer_large_pages(memory, round_down(address - old->start, COMMIT_UNIT));
    old->modest_end = end + MODEST_GROWTH;
  } else if (end > old->modest_end) {
    platform_memory_prefer_large_pages(memory, bytes);
  }
  old->committed_end = end;
  return true;
}

uint64_t old_space_extend(OldSpace *old, size_t bytes) {
  uint64_t start = old->top;
  if (bytes > old->end - start) return 0;
  if (start + bytes > old->committed_end && !commit_up_to(old, start + bytes)) return 0;
  old->top = start + bytes;
  old->zero_start = size_max(old->zero_start, old->top);
  return start;
}

static void lay_out_free_chunk(uint64_t start, uint64_t end) {
  size_t words = (end - start) / OBJECT_SLOT_BYTES;
  if (words <= HEADER_SLOT_COUNT_OVERFLOW) {
    object_set_header(start, header_make(CLASS_INDEX_FREE, FORMAT_EMPTY, words - 1));
    return;
  }
  // Not object_lay_out: a chunk of 256 words needs the long form for only 254 slots.
  words_at(start)[0] = ~OVERFLOW_SLOT_COUNT_MASK | (words - 2);
  words_at(start)[1] = header_make(CLASS_INDEX_FREE, FORMAT_EMPTY, HEADER_SLOT_COUNT_OVERFLOW);
}

void old_space_free(OldSpace *old, uint64_t start, uint64_t end) {
  lay_out_free_chunk(start, end);
  // Lesser chunks count as used until a collection closes them.
  if (end - start < SMALLEST_HOLE_BYTES) return;
  word_vector_push(&old->holes, start);
  word_vector_push(&old->holes, end);
  old->largest_hole = size_max(old->largest_hole, end - start);
  old->free_bytes += end - start;
}

void old_space_forget_holes(OldSpace *old) {
  word_vector_reset(&old->holes);
  old->first_hole = old->largest_hole = old->free_bytes = 0;
}

// What is left must be nothing, or enough for a chunk.
static uint64_t take_from_hole(HeapState *state, uint64_t *hole, size_t bytes) {
  OldSpace *old = &state->old;
  uint64_t start = hole[0];
  instance_index_note_change(state, start);
  hole[0] += bytes;
  old->free_bytes -= bytes;
  if (hole[0] != hole[1]) lay_out_free_chunk(hole[0], hole[1]);
  if (hole[1] - hole[0] < SMALLEST_HOLE_BYTES) {
    old->free_bytes -= hole[1] - hole[0];
    memmove(hole, old->holes.words + old->first_hole, 2 * sizeof *hole);
    old->first_hole += 2;
  }
  return start;
}

static uint64_t allocate_in_holes(HeapState *state, size_t bytes, size_t most_holes) {
  OldSpace *old = &state->old;
  if (bytes > old->largest_hole) return 0;
  size_t largest = 0;
  for (size_t i = old->first_hole; i < old->holes.count; i += 2) {
    uint64_t *hole = old->holes.words + i;
    size_t size = hole[1] - hole[0];
    if (size == bytes || size >= bytes + OBJECT_MINIMUM_BYTES)
      return take_from_hole(state, hole, bytes);
    if (--most_holes == 0) return 0;
    largest = size_max(largest, size);
  }
  old->largest_hole = largest;
  return 0;
}

uint64_t old_space_allocate(HeapState *state, size_t bytes) {
  uint64_t start =
      allocate_in_holes(state, bytes, bytes > SMALL_OBJECT_BYTES ? SIZE_MAX : HOLES_SEARCHED);
  if (start == 0) start = old_space_extend(&state->old, bytes);
  return start != 0 ? start : allocate_in_holes(state, bytes, SIZE_MAX);
}

AddressRange old_space_take_buffer(HeapState *state) {
  OldSpace *old = &state->old;
  if (old->first_hole == old->holes.count) {
    uint64_t start = old_space_extend(old, BUFFER_BYTES);
    return (AddressRange){start, start == 0 ? 0 : old->top};
  }
  uint64_t *hole = old->holes.words + old->first_hole;
  size_t bytes = hole[1] - hole[0] < 2 * BUFFER_BYTES ? hole[1] - hole[0] : BUFFER_BYTES;
  uint64_t start = take_from_hole(state, hole, bytes);
  return (AddressRange){start, start + bytes};
}

void old_space_return_buffer(OldSpace *old, AddressRange rest) {
  if (rest.start == rest.end) return;
  uint64_t *next_hole =
      old->first_hole < old->holes.count ? old->holes.words + old->first_hole : NULL;
  if (rest.end == old->top) {
    old->top = rest.start;
  } else if (next_hole != NULL && next_hole[0] == rest.end) {
    next_hole[0] = rest.start;
    lay_out_free_chunk(next_hole[0], next_hole[1]);
    old->free_bytes += rest.end - rest.start;
    old->largest_hole = size_max(old->largest_hole, next_hole[1] - next_hole[0]);
  } else {
    old_space_free(old, rest.start, rest.end);
  }
}

void old_space_trim(OldSpace *old, size_t spare) {
  size_t page = platform_page_size();
  for (size_t i = old->first_hole; i < old->holes.count; i += 2) {
    uint64_t start = round_up(old->holes.words[i] + OBJECT_MINIMUM_BYTES, page);
    uint64_t end = round_down(old->holes.words[i + 1], page);
    if (start + BUFFER_BYTES <= end) platform_memory_discard(words_at(start), end - start);
  }
  uint64_t end = old->start + round_up(old->top + spare - old->start, COMMIT_UNIT);
  if (end >= old->committed_end) return;
  if (old->is_reserved) {
    platform_memory_decommit(words_at(end), old->committed_end - end);
  } else {
    platform_memory_release(words_at(end), old->committed_end - end);
  }
  old->committed_end = end;
  old->zero_start = size_min(old->zero_start, end);
}

size_t heap_old_extent(const Heap *heap) { return heap->state->old.top - heap->state->old.start; }
