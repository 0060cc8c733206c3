// How far old space may grow: when it is next collected, and what happens at the limit.
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define LEAST_CYCLE_ROOM (4 * MEGABYTE)
#define MODEST_HEAP (512 * MEGABYTE)
#define LEAST_RESERVE (24 * MEGABYTE)  // For the smallest nursery and a handler.
#define OUTSIDE_STEP (64 * KILOBYTE)   // Of the client's memory, between increments.
#define REVIEW_STEP (4 * MEGABYTE)

// An image that retries without ever collecting still gets to run its handler.
enum { MOST_REFUSALS = 8 };

// With less than this left, collections would follow each other with no work done between.
static size_t least_room(const Budget *budget) {
  return size_max(budget->limit / 64, 512 * KILOBYTE);
}

size_t heap_available_bytes(const Heap *heap) {
  const Budget *budget = &heap->state->budget;
  if (budget_is_refusing(budget)) return 0;
  size_t limit = budget->shortage == SHORTAGE_GRACE ? budget->grace_limit : budget->limit;
  return size_beyond(limit, old_space_used(&heap->state->old));
}

void heap_set_low_space_threshold(Heap *heap, size_t bytes) {
  Budget *budget = &heap->state->budget;
  budget->low_space_threshold = bytes;
  if (bytes != 0 && budget->shortage == SHORTAGE_NONE) {
    budget->next_full_collection =
        size_min(budget->next_full_collection, size_beyond(budget->limit, bytes));
  }
}

void heap_set_max_old_space(Heap *heap, size_t bytes) {
  Budget *budget = &heap->state->budget;
  budget->chosen_limit = bytes;
  budget->shortage = SHORTAGE_NONE;
  budget_plan(heap);
  heap_set_low_space_threshold(heap, budget->low_space_threshold);
  allocation_update_limit(heap);
}

static void begin_grace(Heap *heap) {
  Budget *budget = &heap->state->budget;
  budget->shortage = SHORTAGE_GRACE;
  budget->grace_limit =
      size_max(old_space_used(&heap->state->old), budget->limit) + budget->reserve / 8;
  budget->next_full_collection = budget->grace_limit;
  allocation_update_limit(heap);
}

bool budget_allows(Heap *heap, size_t bytes) {
  Budget *budget = &heap->state->budget;
  budget_review(heap, bytes);
  size_t limit = budget->shortage == SHORTAGE_GRACE ? budget->grace_limit : budget->limit;
  if (bytes <= size_beyond(limit, old_space_used(&heap->state->old))) return true;
  if (bytes <= limit) {
    budget->full_collection_wanted = true;
    heap_request_collection(heap);
  }
  return false;
}

bool budget_refuses(Heap *heap, uint32_t class_index, size_t slot_count) {
  Budget *budget = &heap->state->budget;
  if (!budget_is_refusing(budget)) return false;
  uint64_t request = (slot_count << HEADER_CLASS_INDEX_BITS) | class_index;
  if (budget->refused_request == 0) budget->refused_request = request;
  if (request != budget->refused_request) return false;
  if (--budget->refusals_left == 0) begin_grace(heap);
  return true;
}

void budget_note_collection_for_image(Heap *heap) {
  Budget *budget = &heap->state->budget;
  if (budget->refused_request != 0) budget->refusals_left = 1;
}

void heap_note_outside_bytes(Heap *heap, size_t bytes) {
  Budget *budget = &heap->state->budget;
  budget->outside_bytes += bytes;
  if (budget_is_spent(heap->state)) {
    heap_request_collection(heap);
  } else if (budget->outside_bytes % OUTSIDE_STEP < bytes && budget_cycle_is_due(heap->state)) {
    heap_request_increment(heap);
  }
}

// A sweep leaves holes that may suit no object to come, so they count until they are closed.
bool budget_is_spent(const HeapState *state) {
  const OldSpace *old = &state->old;
  const Budget *budget = &state->budget;
  return old_space_used(old) + budget->outside_bytes > budget->next_full_collection ||
         (old->has_been_swept && old->top - old->start > budget->limit);
}

size_t budget_cycle_room(const Budget *budget) {
  return size_min(budget->growth,
                  size_beyond(budget->next_full_collection, budget->live_bytes) / 4 * 3);
}

bool budget_cycle_is_due(const HeapState *state) {
  const Budget *budget = &state->budget;
  const size_t room = budget_cycle_room(budget);
  return budget->shortage == SHORTAGE_NONE &&
         room >= size_max(budget->live_bytes / 16, LEAST_CYCLE_ROOM) &&
         old_space_used(&state->old) + budget->outside_bytes >
             budget->live_bytes + room - budget_runway(room);
}

bool heap_grow(Heap *heap, size_t bytes) {
  Budget *budget = &heap->state->budget;
  if (budget_is_refusing(budget)) {
    begin_grace(heap);
    return false;
  }
  if (bytes > heap_available_bytes(heap)) return false;
  const size_t wanted = old_space_used(&heap->state->old) + bytes;
  budget->next_full_collection = size_max(budget->next_full_collection, wanted);
  budget->growth = size_max(budget->growth, size_beyond(wanted, budget->live_bytes) / 7 * 8);
  return true;
}

// Other processes may hold what the machine seemed to offer. A modest heap is not to blame for
// that, and is not held to it.
static size_t limit_on_machine(const Budget *budget, size_t used) {
  if (budget->chosen_limit != 0) return size_min(budget->chosen_limit, budget->largest_limit);
  size_t available = size_min(platform_memory_available(), SIZE_MAX / 2);
  size_t affordable = size_beyond(used + available - available / 16, budget->reserve);
  size_t modest = size_min(budget->largest_limit / 4, MODEST_HEAP);
  return size_min(size_max(affordable, modest), budget->largest_limit);
}

// What a control group, `ulimit -d` and `ulimit -v` leave. The group does not see pages until they
// are written, and the other two have counted all that are committed.
static size_t room_in_confinement(const OldSpace *old) {
  size_t used = old_space_held(old);
  size_t group = platform_group_memory_left();
  if (group != PLATFORM_NO_LIMIT)
    group = size_beyond(group, size_beyond(used, platform_resident_memory()));
  size_t data = size_min(platform_data_space_left(), SIZE_MAX / 2);
  if (!old->is_reserved) data = size_min(data, platform_address_space_left());
  return size_min(group, data + (old->committed_end - old->start - used));
}

// As room runs out the nursery shrinks, and with it the reserve that it needs.
static void follow_system(HeapState *state) {
  Budget *budget = &state->budget;
  Nursery *nursery = &state->nursery;
  size_t used = old_space_held(&state->old);
  size_t room = room_in_confinement(&state->old);
  size_t reserve = size_min(size_max(room / 2, LEAST_RESERVE), budget->reserve);
  budget->limit =
      size_min(limit_on_machine(budget, used), size_beyond(used + room - room / 16, reserve));
  budget->next_review = old_space_used(&state->old) + REVIEW_STEP;
  size_t eden = reserve == budget->reserve ? SIZE_MAX : round_down(reserve / 5, 64 * KILOBYTE);
  nursery->max_eden_bytes =
      size_min(size_max(eden, nursery->min_eden_bytes), nursery->largest_eden_bytes);
  nursery->eden_bytes = size_min(nursery->eden_bytes, nursery->max_eden_bytes);
}

void budget_review(Heap *heap, size_t more_bytes) {
  Budget *budget = &heap->state->budget;
  if (budget->shortage != SHORTAGE_NONE ||
      old_space_used(&heap->state->old) + more_bytes < budget->next_review) {
    return;
  }
  follow_system(heap->state);
  budget->next_full_collection = size_min(budget->next_full_collection, budget->limit);
}

void budget_plan(Heap *heap) {
  Budget *budget = &heap->state->budget;
  size_t used = old_space_used(&heap->state->old);
  follow_system(heap->state);
  budget->growth = budget_growth_for(used);
  budget->next_full_collection = budget->limit;
  budget->live_bytes = used;
  budget->outside_bytes = 0;
  budget->full_collection_wanted = false;
}

static void signal_low_space(Heap *heap) {
  if (heap->state->budget.low_space_threshold == 0) return;
  heap->state->budget.low_space_threshold = 0;
  if (heap->client.signal_low_space != NULL) heap->client.signal_low_space(heap);
}

void budget_check_shortage(Heap *heap) {
  Budget *budget = &heap->state->budget;
  size_t used = old_space_used(&heap->state->old);
  if (used + least_room(budget) <= budget->limit) {
    budget->shortage = SHORTAGE_NONE;
    if (budget->limit - used < budget->low_space_threshold) signal_low_space(heap);
    heap_set_low_space_threshold(heap, budget->low_space_threshold);
    return;
  }
  if (budget->shortage == SHORTAGE_NONE ||
      (budget->shortage == SHORTAGE_GRACE && used > budget->grace_limit)) {
    budget->shortage = SHORTAGE_REFUSING;
    budget->refused_request = 0;
    budget->refusals_left = MOST_REFUSALS;
    budget->grace_limit = used + least_room(budget) / 4;
  } else if (budget_is_refusing(budget) && used > budget->grace_limit) {
    // It grows by what cannot be refused, as in endless recursion.
    signal_low_space(heap);
    begin_grace(heap);
  }
  budget->next_full_collection = budget->grace_limit;
}
