// The slow paths of allocation, and the functions that make filled objects.
#include "vm/memory/heap/state.h"

// More than any address space holds, and small enough that sizes cannot overflow.
#define MOST_SLOTS ((size_t)1 << 48)

uint64_t allocation_total_bytes(const Heap *heap) {
  return heap->state->statistics.allocated_bytes + heap->young_top -
         heap->state->nursery.eden_start;
}

void allocation_update_limit(Heap *heap) {
  HeapState *state = heap->state;
  if (state->options.stress_interval != 0 || budget_is_refusing(&state->budget)) {
    heap->young_limit = 0;
  } else if (heap->collection_requested) {
    heap->young_limit = state->nursery.eden_end;
  } else {
    heap->young_limit = size_min(state->nursery.eden_start + state->nursery.eden_bytes,
                                 state->nursery.increment_at);
  }
  heap->young_limit = size_min(heap->young_limit, state->nursery.eden_end - HEAP_SCRIBBLE_BYTES);
  if (state->watched_allocation == 0) return;
  const size_t unwatched = size_beyond(state->watched_allocation, allocation_total_bytes(heap));
  heap->young_limit = size_min(heap->young_limit, heap->young_top + unwatched);
}

void heap_watch_allocation(Heap *heap, uint64_t allocated_bytes) {
  heap->state->watched_allocation = allocated_bytes;
  allocation_update_limit(heap);
}

static void check_watch(Heap *heap, uint32_t class_index) {
  if (allocation_total_bytes(heap) <= heap->state->watched_allocation) {
    allocation_update_limit(heap);  // An old object brings the watch nearer too.
    return;
  }
  heap_watch_allocation(heap, 0);
  heap->client.note_allocation(heap, class_index);
}

static void request_pause(Heap *heap) {
  if (heap->collection_requested) return;
  heap->collection_requested = true;
  allocation_update_limit(heap);
  if (heap->client.request_collection != NULL) heap->client.request_collection(heap);
}

void heap_request_collection(Heap *heap) {
  heap->state->is_scavenge_requested = true;
  request_pause(heap);
}

void heap_request_increment(Heap *heap) {
  heap->state->is_increment_requested = true;
  request_pause(heap);
}

static uint64_t allocate_young(Heap *heap, size_t bytes) {
  Nursery *nursery = &heap->state->nursery;
  if (bytes > nursery->survivor_bytes) return 0;
  uint64_t start = heap->young_top;
  if (start + bytes > nursery->eden_start + nursery->eden_bytes) {
    nursery->last_object_bytes = bytes;
    heap_request_collection(heap);
  }
  if (start + bytes > nursery->increment_at) heap_request_increment(heap);
  if (start + bytes > nursery->eden_end) return 0;
  heap->young_top = start + bytes;
  return start;
}

static uint64_t allocate_old(Heap *heap, size_t bytes) {
  HeapState *state = heap->state;
  // Sweeping a byte costs far less than filling one, and may spare the top from rising.
  sweeper_step(state, (int64_t)(bytes / OBJECT_SLOT_BYTES));
  uint64_t start = old_space_allocate(state, bytes);
  if (start == 0) {
    state->budget.full_collection_wanted = true;
    heap_request_collection(heap);
    return 0;
  }
  state->statistics.allocated_bytes += bytes;
  if (budget_is_spent(state)) {
    heap_request_collection(heap);
  } else if (cycle_is_running(state) || budget_cycle_is_due(state)) {
    heap_request_increment(heap);
  }
  return start;
}

// Whatever the limit says; 0 only if the reserve is spent.
static Oop allocate(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                    HeapPlacement placement) {
  HeapState *state = heap->state;
  if (state->options.stress_interval != 0 &&
      ++state->stress_allocations >= state->options.stress_interval) {
    heap_request_collection(heap);
  }
  size_t bytes = object_bytes_for_slots(slot_count);
  uint64_t start = placement == HEAP_ANYWHERE ? allocate_young(heap, bytes) : 0;
  bool is_young = start != 0;
  if (!is_young) start = allocate_old(heap, bytes);
  if (start == 0) return 0;
  Oop object = object_lay_out(start, class_index, format, slot_count);
  if (placement == HEAP_PINNED) object_set_flag(object, HEADER_PINNED);
  if (is_young || !format_is_bits(format)) {
    object_set_flag(object, HEADER_REMEMBERED);
    if (!is_young) word_vector_push(&heap->barrier.remembered, object);
  }
  if (UNLIKELY(state->watched_allocation != 0)) check_watch(heap, class_index);
  return object;
}

Oop heap_allocate_slow(Heap *heap, uint64_t header) {
  Oop object = allocate(heap, header_class_index(header), header_format(header),
                        header >> HEADER_SLOT_COUNT_SHIFT, HEAP_ANYWHERE);
  if (object == 0) heap_die_of_exhaustion(heap);
  object_set_flag(object, header & ~HEADER_REMEMBERED);
  return object;
}

ALWAYS_INLINE bool fits_inline(const Heap *heap, size_t slot_count, HeapPlacement placement) {
  return placement == HEAP_ANYWHERE && slot_count <= SMALL_OBJECT_BYTES / OBJECT_SLOT_BYTES &&
         heap->young_top + object_bytes_for_slots(slot_count) <= heap->young_limit;
}

static Oop try_allocate_slowly(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                               HeapPlacement placement) {
  if (slot_count > MOST_SLOTS) return 0;
  size_t bytes = object_bytes_for_slots(slot_count);
  // Small objects are held to the limit by the collections that they cause, unless none can come:
  // a primitive that has filled eden must not drain the reserve as well.
  bool is_checked = bytes > SMALL_OBJECT_BYTES || placement != HEAP_ANYWHERE ||
                    heap->young_top + bytes > heap->state->nursery.eden_end;
  if (is_checked && !budget_allows(heap, bytes)) return 0;
  return allocate(heap, class_index, format, slot_count, placement);
}

ALWAYS_INLINE Oop try_allocate(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                               HeapPlacement placement) {
  if (UNLIKELY(!fits_inline(heap, slot_count, placement))) {
    return try_allocate_slowly(heap, class_index, format, slot_count, placement);
  }
  uint64_t start = heap->young_top;
  heap->young_top = start + object_bytes_for_slots(slot_count);
  Oop object = object_lay_out(start, class_index, format, slot_count);
  object_set_flag(object, HEADER_REMEMBERED);
  return object;
}

Oop heap_try_allocate(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                      HeapPlacement placement) {
  return try_allocate(heap, class_index, format, slot_count, placement);
}

enum { FILLED_ONE_BY_ONE = 256, FIRST_FILLED = 64, MOST_COPIED = 1024 };

// The C library copies with the widest stores that this CPU has.
OUT_OF_LINE void fill_by_copying(Oop *slots, size_t count, Oop filler) {
  for (size_t i = 0; i < FIRST_FILLED; i++) slots[i] = filler;
  for (size_t done = FIRST_FILLED; done < count;) {
    const size_t step = size_min(size_min(done, MOST_COPIED), count - done);
    memcpy(slots + done, slots, step * sizeof *slots);
    done += step;
  }
}

ALWAYS_INLINE Oop new_pointers(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                               HeapPlacement placement) {
  Oop object = try_allocate(heap, class_index, format, slot_count, placement);
  if (object == 0) return 0;
  Oop nil = heap->nil_object;
  Oop *slots = object_slots(object);
  if (UNLIKELY(slot_count > FILLED_ONE_BY_ONE)) {
    fill_by_copying(slots, slot_count, nil);
    return object;
  }
  // In pairs, which compilers turn into vector stores, and then the odd one.
  for (size_t i = 0; i + 1 < slot_count; i += 2) slots[i] = slots[i + 1] = nil;
  slots[size_max(slot_count, 1) - 1] = nil;
  return object;
}

// Sets `format` to say how much of the last slot is unused.
ALWAYS_INLINE size_t slots_for_elements(uint32_t *format, size_t element_count) {
  uint32_t shift = 3 - format_element_shift(*format);
  size_t unused = -element_count & ((1U << shift) - 1);
  *format = *format - format_unused_elements(*format) + (uint32_t)unused;
  return (element_count >> shift) + (unused != 0);
}

ALWAYS_INLINE Oop new_bits(Heap *heap, uint32_t class_index, uint32_t format, size_t element_count,
                           HeapPlacement placement) {
  size_t slot_count = slots_for_elements(&format, element_count);
  uint64_t zero_start = heap->state->old.zero_start;
  Oop object = try_allocate(heap, class_index, format, slot_count, placement);
  if (object == 0) return 0;
  size_t bytes = slot_count * OBJECT_SLOT_BYTES;
  if (bytes > SMALL_OBJECT_BYTES && !heap_is_young(heap, object)) {
    // Pages that were never written are zero already, and cost nothing until they are.
    bytes = size_min(bytes, size_beyond(zero_start, (uint64_t)object_slots(object)));
  }
  object_init_slot(object, 0, 0);
  if (bytes > OBJECT_SLOT_BYTES) memset(object_slots(object), 0, bytes);
  return object;
}

Oop heap_new_pointers(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count) {
  return new_pointers(heap, class_index, format, slot_count, HEAP_ANYWHERE);
}

Oop heap_new_bits(Heap *heap, uint32_t class_index, uint32_t format, size_t element_count) {
  return new_bits(heap, class_index, format, element_count, HEAP_ANYWHERE);
}

Oop heap_new_bytes(Heap *heap, uint32_t class_index, const void *bytes, size_t byte_count) {
  uint32_t format = FORMAT_BYTES;
  size_t slot_count = slots_for_elements(&format, byte_count);
  Oop object = try_allocate(heap, class_index, format, slot_count, HEAP_ANYWHERE);
  if (object == 0) return 0;
  object_init_slot(object, size_max(slot_count, 1) - 1, 0);
  if (byte_count != 0) memcpy(object_bytes(object), bytes, byte_count);
  return object;
}

HeapStatus heap_instantiate(Heap *heap, Oop class_object, size_t indexable_count,
                            HeapPlacement placement, Oop *result) {
  if (!oop_has_class_shape(class_object)) return HEAP_BAD_RECEIVER;
  uint32_t format = class_instance_format(class_object);
  bool has_pointers = format_is_pointers(format);
  if (!has_pointers && !format_is_bits(format)) return HEAP_BAD_RECEIVER;
  if (indexable_count != 0 && !format_is_indexable(format)) return HEAP_BAD_RECEIVER;
  if (indexable_count > MOST_SLOTS) return HEAP_NO_MEMORY;
  if (heap_class_index(heap, class_object) == 0) return HEAP_NO_MEMORY;
  size_t count = indexable_count + (has_pointers ? class_fixed_slot_count(class_object) : 0);
  uint32_t class_index = heap_index_for_instance(heap, class_object, format, count);
  if (class_index == 0) return HEAP_BAD_RECEIVER;
  if (UNLIKELY(heap->young_limit == 0) && budget_refuses(heap, class_index, count))
    return HEAP_NO_MEMORY;
  Oop object = has_pointers ? new_pointers(heap, class_index, format, count, placement)
                            : new_bits(heap, class_index, format, count, placement);
  if (object == 0) return HEAP_NO_MEMORY;
  if (has_pointers && count >= HEAP_HUGE_SLOTS && !heap_is_young(heap, object))
    object_clear_flag(word_vector_pop(&heap->barrier.remembered), HEADER_REMEMBERED);
  *result = object;
  return HEAP_OK;
}

Oop heap_clone(Heap *heap, Oop object) {
  uint32_t format = object_format(object);
  size_t slot_count = object_slot_count(object);
  Oop copy = try_allocate(heap, object_class_index(object), format, slot_count, HEAP_ANYWHERE);
  if (copy == 0) return 0;
  memcpy(object_slots(copy), object_slots(object), slot_count * OBJECT_SLOT_BYTES);
  if (format_is_compiled_code(format)) method_set_vm_index(copy, 0);
  return copy;
}

Oop allocation_copy(Heap *heap, Oop object, HeapPlacement placement) {
  size_t slot_count = object_slot_count(object);
  Oop copy =
      allocate(heap, object_class_index(object), object_format(object), slot_count, placement);
  if (copy == 0) return 0;
  uint64_t own =
      ~OVERFLOW_SLOT_COUNT_MASK | HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS | HEADER_COLLECTOR;
  object_set_flag(copy, object_header(object) & ~own);
  memcpy(object_slots(copy), object_slots(object), slot_count * OBJECT_SLOT_BYTES);
  return copy;
}

uint32_t heap_assign_hash(Heap *heap, Oop object) {
  // Scrambles a counter one to one, so that no hash repeats before all have been used. The seed
  // stays odd because the Pharo VM, given a saved one, multiplies it.
  uint32_t hash = 0;
  while (hash == 0) {
    heap->state->hash_seed += 2;
    hash = ((heap->state->hash_seed >> 1) * 0x2C9277B5U) & HEADER_HASH_MASK;
    hash = ((hash ^ (hash >> 11)) * 0x1B873593U) & HEADER_HASH_MASK;
    hash ^= hash >> 11;
  }
  object_set_hash(object, hash);
  return hash;
}
