// Slides the marked objects down, keeping their order.
//
// An object's new address is that of its block, from a table, plus the marked words before it in
// the block. It needs no other object, so one pass both updates and moves. Two kinds of object
// stay: those of the dense prefix, where there is too little garbage to be worth closing, and
// those whose header shares a block with a pinned object's.
#include "vm/memory/collector/phases.h"

enum {
  BLOCK_BYTES = 1 << BLOCK_SHIFT,
  BLOCKS_PER_REGION = 1 << (REGION_SHIFT - BLOCK_SHIFT),
  BLOCK_STAYS = 1,         // A forwarding entry.
  RUN_BYTES = 8 * 1024,    // Short enough to be in the cache still when it moves.
  TOLERATED_GARBAGE = 32,  // The dense prefix has at most one dead word in so many.
};

typedef struct Compactor {
  HeapVisitor visitor;
  uint64_t start;
  uint64_t top;
  uint64_t dense_end;
  const uint64_t *bits;
  uint64_t *forwarding;
} Compactor;

// The builtin is a library call where the baseline CPU lacks the instruction.
ALWAYS_INLINE size_t count_bits(uint64_t word) {
  word -= (word >> 1) & UINT64_C(0x5555555555555555);
  word = (word & UINT64_C(0x3333333333333333)) + ((word >> 2) & UINT64_C(0x3333333333333333));
  word = (word + (word >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
  return (word * UINT64_C(0x0101010101010101)) >> 56;
}

// For an object beyond the dense prefix.
ALWAYS_INLINE Oop new_address(const Compactor *compactor, Oop object) {
  uint64_t offset = object - compactor->start;
  uint64_t base = compactor->forwarding[offset >> BLOCK_SHIFT];
  if (UNLIKELY(base == BLOCK_STAYS)) return object;
  uint64_t before = (UINT64_C(1) << (offset / OBJECT_SLOT_BYTES % 64)) - 1;
  return base + count_bits(compactor->bits[offset >> BLOCK_SHIFT] & before) * OBJECT_SLOT_BYTES;
}

ALWAYS_INLINE Oop updated(const Compactor *compactor, Oop oop) {
  return oop_is_pointer(oop) && oop >= compactor->dense_end ? new_address(compactor, oop) : oop;
}

static void visit_root(HeapVisitor *visitor, Oop *slot) {
  *slot = updated((Compactor *)visitor, *slot);
}

static bool visit_weak_root(HeapVisitor *visitor, Oop *slot) {
  visit_root(visitor, slot);
  return true;
}

ALWAYS_INLINE uint64_t skip_dead(const Compactor *compactor, uint64_t address, uint64_t end) {
  return marks_skip(compactor->bits, compactor->start, address, end, 0);
}

ALWAYS_INLINE uint64_t skip_live(const Compactor *compactor, uint64_t address, uint64_t end) {
  return marks_skip(compactor->bits, compactor->start, address, end, ~UINT64_C(0));
}

// Always the end of a live run, so that no object straddles it.
static uint64_t find_dense_end(const Compactor *compactor, bool is_thorough) {
  uint64_t end = compactor->start;
  size_t whole_regions = is_thorough ? 0 : (compactor->top - compactor->start) >> REGION_SHIFT;
  size_t dead_words = 0;
  size_t live_words = 0;
  for (size_t region = 0; region < whole_regions; region++) {
    size_t live = 0;
    for (size_t i = 0; i < BLOCKS_PER_REGION; i++)
      live += count_bits(compactor->bits[region * BLOCKS_PER_REGION + i]);
    size_t region_words = BLOCKS_PER_REGION * 64;
    // A region with nothing in it is as good left as a hole, which is given back and used again.
    if (live == 0) continue;
    dead_words += region_words - live;
    live_words += live;
    bool ends_live = compactor->bits[(region + 1) * BLOCKS_PER_REGION - 1] >> 63;
    if (ends_live && live * 2 > region_words && dead_words * TOLERATED_GARBAGE <= live_words) {
      end = compactor->start + ((region + 1) << REGION_SHIFT);
    }
  }
  return skip_live(compactor, end, compactor->top);
}

static void plan_addresses(Compactor *compactor, const WordVector *pinned) {
  for (size_t i = 0; i < pinned->count; i++) {
    Oop object = pinned->words[i];
    if (object >= compactor->dense_end)
      compactor->forwarding[(object - compactor->start) >> BLOCK_SHIFT] = BLOCK_STAYS;
  }
  size_t first = (compactor->dense_end - compactor->start) >> BLOCK_SHIFT;
  size_t end = (compactor->top - compactor->start + BLOCK_BYTES - 1) >> BLOCK_SHIFT;
  // The first block's words that are in the prefix count towards its objects' addresses too.
  uint64_t in_prefix =
      (UINT64_C(1) << ((compactor->dense_end - compactor->start) / OBJECT_SLOT_BYTES % 64)) - 1;
  uint64_t next =
      compactor->dense_end - count_bits(compactor->bits[first] & in_prefix) * OBJECT_SLOT_BYTES;
  for (size_t block = first; block < end; block++) {
    uint64_t bits = compactor->bits[block];
    if (compactor->forwarding[block] == BLOCK_STAYS) {
      next = compactor->start + (block + 1) * BLOCK_BYTES -
             (size_t)__builtin_clzll(bits) * OBJECT_SLOT_BYTES;
    } else if (bits != 0) {
      compactor->forwarding[block] = next;
      next += count_bits(bits) * OBJECT_SLOT_BYTES;
    }
  }
}

ALWAYS_INLINE void update_slots(const Compactor *compactor, Oop object) {
  Oop *end = object_slots(object) + object_pointer_slot_count(object);
  for (Oop *slot = object_slots(object); slot < end; slot++) {
    if (oop_is_pointer(*slot) && *slot >= compactor->dense_end)
      *slot = new_address(compactor, *slot);
  }
}

// Only the regions that refer to something beyond the prefix.
static void update_dense_prefix(const Compactor *shared, const RegionSummary *regions) {
  const Compactor compactor = *shared;
  for (size_t i = 0; i <= (compactor.dense_end - compactor.start) >> REGION_SHIFT; i++) {
    if (regions[i].highest_referent < compactor.dense_end) continue;
    uint64_t end = size_min(compactor.start + ((i + 1) << REGION_SHIFT), compactor.dense_end);
    uint64_t address = object_start(compactor.start + ~regions[i].first_referrer);
    while ((address = skip_dead(&compactor, address, end)) < end) {
      Oop object = object_starting_at(address);
      if (object >= end) break;  // Only its count is in this region.
      update_slots(&compactor, object);
      address = object_end(object);
    }
  }
}

// Dead objects must not be left as they are: a walk of the heap would bring them back.
static void sweep_dense_prefix(const Compactor *compactor, OldSpace *old) {
  uint64_t address = compactor->start;
  while ((address = skip_live(compactor, address, compactor->dense_end)) < compactor->dense_end) {
    uint64_t end = skip_dead(compactor, address, compactor->dense_end);
    old_space_free(old, address, end);
    address = end;
  }
}

// Objects that lie together move together, as one run, once their slots have been updated.
static void slide(const Compactor *shared, OldSpace *old) {
  const Compactor compactor = *shared;
  uint64_t filled = compactor.dense_end;
  uint64_t address = compactor.dense_end;
  while ((address = skip_dead(&compactor, address, compactor.top)) < compactor.top) {
    uint64_t run_start = address;
    uint64_t run_end = skip_live(&compactor, address, size_min(compactor.top, address + RUN_BYTES));
    Oop object = object_starting_at(address);
    uint64_t distance = object - new_address(&compactor, object);
    do {
      update_slots(&compactor, object);
      address = object_end(object);
      if (address >= run_end) break;
      object = object_starting_at(address);
    } while (distance == 0 ||
             compactor.forwarding[(object - compactor.start) >> BLOCK_SHIFT] != BLOCK_STAYS);
    if (run_start - distance != filled) old_space_free(old, filled, run_start - distance);
    if (distance != 0)
      memmove(words_at(run_start - distance), words_at(run_start), address - run_start);
    filled = address - distance;
  }
  old->top = filled;
}

// Where an address between objects comes to lie; as it is, if nothing lives above it.
static uint64_t moved_boundary(const Compactor *compactor, uint64_t address) {
  const uint64_t next = skip_dead(compactor, address, compactor->top);
  if (address <= compactor->dense_end || next == compactor->top) return address;
  const Oop object = object_starting_at(next);
  return new_address(compactor, object) - (object - next);
}

void compactor_run(Heap *heap, const WordVector *pinned, bool is_thorough) {
  HeapState *state = heap->state;
  SideTables *side = &state->side;
  Compactor compactor = {.visitor = {HEAP_PASS_UPDATE, visit_root, visit_weak_root},
                         .start = state->old.start,
                         .top = state->old.top,
                         .bits = side->mark_bits,
                         .forwarding = side->forwarding};
  compactor.dense_end = find_dense_end(&compactor, is_thorough);
  old_space_forget_holes(&state->old);
  state->old.has_been_swept = false;
  if (skip_dead(&compactor, compactor.dense_end, compactor.top) < compactor.top) {
    plan_addresses(&compactor, pinned);
    heap_visit_all_roots(heap, &compactor.visitor);
    update_dense_prefix(&compactor, side->regions);
  }
  state->old.settled_end = moved_boundary(&compactor, state->old.settled_end);
  sweep_dense_prefix(&compactor, &state->old);
  slide(&compactor, &state->old);
  state->old.settled_end = size_min(state->old.settled_end, state->old.top);
  marker_clear_tables(state, compactor.top);
  memset(side->forwarder_regions, 0, ((compactor.top - compactor.start) >> REGION_SHIFT) + 1);
}
