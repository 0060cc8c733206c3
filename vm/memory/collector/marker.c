// Marks the live objects of old space in a bitmap, without writing to them.
//
// A reached object gets the bit of its header and goes on the stack; it is not read until it has
// passed through a short queue, by which time a prefetch has brought it in. Once scanned it has the
// bits of all its words, from which the compactor works out addresses. So an object with only its
// first bit is waiting to be scanned, and can be found again if the stack had no room for it.
//
// In a cycle the image runs between steps. The marker then passes over young objects, and new old
// ones start unmarked. The write barrier reports every slot written behind it, so it is done when,
// with nothing young and nothing remembered, the roots lead to nothing unmarked. Until then nothing
// is freed, and whatever the image gets from a weak slot or a search of the heap is still whole.
#include "platform/system.h"
#include "platform/virtual_memory.h"
#include "vm/memory/collector/marks.h"

#define LEAST_SHARED_BYTES (16 * MEGABYTE)  // Less takes a few milliseconds on one thread.

enum {
  MOST_ORDINARY_SLOTS = 62,  // Such an object's bits fit a word.
  OBJECT_WORK = 8,           // What an object costs, where a slot costs one.
  UNUSUAL_WORK = 24,         // The same outside the inner loop.
  RUN_OBJECTS = 512,         // The inner loop scans so many before the work done is counted.
};

// The referents of a large object may lie anywhere, and so may their bits.
static void prefetch_marks(Tables tables, const Oop *first, const Oop *end) {
  for (; first != end; first++) {
    if (!oop_is_immediate(*first) && *first - tables.floor < tables.extent)
      prefetch_mark(tables, *first);
  }
}

static bool make_stack_room(Marker *marker) {
  if (marker->stack.capacity < marker->state->mark_stack_limit &&
      word_vector_try_grow(&marker->stack))
    return true;
  marker->has_overflowed = true;
  return false;
}

// Leads a slot of `holder`, or a root if that is 0, past one forwarder.
static __attribute__((noinline)) void mend(Marker *marker, Oop holder, Oop *slot) {
  Barrier *barrier = &marker->heap->barrier;
  *slot = object_slot(*slot, 0);
  if (holder != 0 && barrier_is_young(barrier, *slot)) barrier_remember(barrier, holder, slot);
}

// Answers the slot's value, which has been led past any forwarder; 0 if that has no mark.
ALWAYS_INLINE Oop mark_slot(Marker *marker, Tables tables, Oop holder, Oop *slot) {
  for (;;) {
    Oop object = *slot;
    uint64_t offset = object - tables.start;
    if (oop_is_immediate(object) || object - tables.floor >= tables.extent) return 0;
    uint64_t *word = &tables.bits[offset >> BLOCK_SHIFT];
    uint64_t bit = UINT64_C(1) << (offset / OBJECT_SLOT_BYTES % 64);
    if (*word & bit) return object;
    if (UNLIKELY(tables.forwarder_regions[offset >> REGION_SHIFT]) && object_is_forwarder(object)) {
      mend(marker, holder, slot);
      continue;
    }
    *word |= bit;
    if (LIKELY(marker->stack.count < marker->stack.capacity) || make_stack_room(marker)) {
      marker->stack.words[marker->stack.count++] = object;
    }
    return object;
  }
}

static void visit_root(HeapVisitor *visitor, Oop *slot) {
  Marker *marker = (Marker *)visitor;
  mark_slot(marker, tables_of(marker->state), 0, slot);
}

static bool visit_weak_root(HeapVisitor *visitor, Oop *slot) {
  *slot = object_follow(*slot);
  return oop_is_immediate(*slot) || marks_include(((Marker *)visitor)->state, *slot);
}

// As scan_slots, onto a stack that has room; answers the new top. Nil, the first object and the
// commonest referent, is a root and never moves.
ALWAYS_INLINE uint64_t *scan_onto(Marker *marker, Tables tables, RegionSummary *regions, Oop object,
                                  const Oop *first, Oop *end, uint64_t *top) {
  Oop highest = 0;
  while (end != first) {
    Oop value = *--end;
    if (value == tables.start || oop_is_immediate(value)) continue;
    if (UNLIKELY(value - tables.floor >= tables.extent)) continue;
    uint64_t place = value - tables.start;
    highest = size_max(highest, value);
    uint64_t word = tables.bits[place >> BLOCK_SHIFT];
    uint64_t bit = UINT64_C(1) << (place / OBJECT_SLOT_BYTES % 64);
    if (word & bit) continue;
    if (UNLIKELY(tables.forwarder_regions[place >> REGION_SHIFT]) && object_is_forwarder(value)) {
      mend(marker, object, end++);
      continue;
    }
    tables.bits[place >> BLOCK_SHIFT] = word | bit;
    *top++ = value;
  }
  if (highest != 0) region_note_referent(regions, object - tables.start, highest);
  return top;
}

ALWAYS_INLINE void scan_slots(Marker *marker, Tables tables, Oop object, size_t first, size_t end) {
  Oop highest = 0;
  // Backwards, so that the stack yields the objects in the order in which they were made.
  for (Oop *slot = object_slots(object) + end; slot-- != object_slots(object) + first;) {
    highest = size_max(highest, mark_slot(marker, tables, object, slot));
  }
  region_note_referent(marker->state->side.regions, object - tables.start, highest);
}

static void scan_slice(Marker *marker, Oop object, size_t first) {
  size_t end = object_pointer_slot_count(object);
  if (first >= end) return;  // It may have shrunk since its last slice.
  if (end - first > SLICE_SLOTS &&
      (marker->stack.count + 2 <= marker->stack.capacity || make_stack_room(marker))) {
    end = first + SLICE_SLOTS;
    word_vector_push(&marker->stack, object);
    word_vector_push(&marker->stack, slice_from(end));
  }
  marker->work_left -= (int64_t)(end - first);
  prefetch_marks(tables_of(marker->state), object_slots(object) + first,
                 object_slots(object) + end);
  WordVector *stack = &marker->stack;
  if (stack->count + (end - first) >= stack->capacity) {
    scan_slots(marker, tables_of(marker->state), object, first, end);
    return;
  }
  const uint64_t *top = scan_onto(marker, tables_of(marker->state), marker->state->side.regions,
                                  object, object_slots(object) + first, object_slots(object) + end,
                                  stack->words + stack->count);
  stack->count = (size_t)(top - stack->words);
}

static void mark_long_extent(uint64_t *bits, size_t first, size_t end) {
  size_t last = end - 1;
  uint64_t head = ~UINT64_C(0) << (first % 64);
  uint64_t tail = ~UINT64_C(0) >> (63 - last % 64);
  if (first / 64 == last / 64) {
    bits[first / 64] |= head & tail;
    return;
  }
  bits[first / 64] |= head;
  for (size_t i = first / 64 + 1; i < last / 64; i++) bits[i] = ~UINT64_C(0);
  bits[last / 64] |= tail;
}

// Answers whether it is an ephemeron that must wait for its key. One with a young key is in the
// remembered set, and so will be looked at again.
static bool holds_back(Marker *marker, Oop object) {
  if (object_format(object) != FORMAT_EPHEMERON || object_slot_count(object) == 0) return false;
  Oop *key = object_slots(object) + EPHEMERON_KEY;
  while (oop_is_forwarder(*key)) mend(marker, object, key);
  if (heap_is_young(marker->heap, *key)) return true;
  if (oop_is_immediate(*key) || marks_include(marker->state, *key)) return false;
  ephemerons_await_key(&marker->ephemerons, object, *key);
  return true;
}

// For an object that has been an ephemeron, whatever it is now.
static void scan_unless_weak(Marker *marker, Oop object) {
  marker->work_left -= UNUSUAL_WORK;
  if (object_format(object) != FORMAT_WEAK && !holds_back(marker, object))
    scan_slice(marker, object, 0);
}

static void scan_ready_ephemerons(Marker *marker, size_t most) {
  WordVector *ready = &marker->ephemerons.ready;
  for (; most > 0 && ready->count != 0; most--) scan_unless_weak(marker, word_vector_pop(ready));
}

void heap_keep_class_index(Heap *heap, uint32_t class_index) {
  Marker *marker = &heap->state->marker;
  uint8_t *mark = &heap->state->side.class_marks[class_index];
  if (*mark) return;
  *mark = class_mark_for(class_index);
  heap_visit(&marker->visitor, &heap->class_table[class_index]);
}

static void scan_contents(Marker *marker, Oop object) {
  if (object_format(object) == FORMAT_WEAK) {
    word_vector_push(&marker->weak.objects, object);
    scan_slots(marker, tables_of(marker->state), object, 0,
               heap_strong_slot_count(marker->heap, object));
  } else if (!holds_back(marker, object)) {
    scan_slice(marker, object, 0);
  }
}

static __attribute__((noinline)) void scan_unusual(Marker *marker, Oop object) {
  HeapState *state = marker->state;
  Tables tables = tables_of(state);
  size_t bytes = object_end(object) - object_start(object);
  if (!marker_has_scanned(state, object)) marker->marked_bytes += bytes;
  marker->work_left -= UNUSUAL_WORK + (int64_t)(bytes >> BLOCK_SHIFT);
  mark_long_extent(tables.bits, (object_start(object) - tables.start) / OBJECT_SLOT_BYTES,
                   (object_end(object) - tables.start) / OBJECT_SLOT_BYTES);
  heap_keep_class_index(marker->heap, object_class_index(object));
  if (object_is_pinned(object) && marker->pinned != NULL) word_vector_push(marker->pinned, object);
  if (object_has_flag(object, HEADER_COLLECTOR))
    ephemerons_key_reached(&marker->ephemerons, object);
  scan_contents(marker, object);
}

// Scans an ordinary object onto a stack that has room, and answers the new top.
ALWAYS_INLINE uint64_t *scan_ordinary(Marker *marker, Tables tables, RegionSummary *regions,
                                      Oop object, uint64_t header, uint64_t *top) {
  size_t count = header >> HEADER_SLOT_COUNT_SHIFT;
  uint64_t offset = object - tables.start;
  uint64_t extent = ((UINT64_C(2) << count) - 1) | 3;
  size_t shift = offset / OBJECT_SLOT_BYTES % 64;
  tables.bits[offset >> BLOCK_SHIFT] |= extent << shift;
  tables.bits[(offset >> BLOCK_SHIFT) + 1] |= (extent >> 1) >> (63 - shift);
  if (!format_is_pointers(header_format(header))) {
    if (!format_is_compiled_code(header_format(header))) return top;
    count = size_min(count, method_literal_count(object) + 1);
  }
  return scan_onto(marker, tables, regions, object, object_slots(object),
                   object_slots(object) + count, top);
}

// The inner loop. It stops with work left when it meets anything that needs more than registers.
static __attribute__((noinline)) void drain_ordinary(Marker *marker, Queue *restrict queue) {
  Tables tables = tables_of(marker->state);
  RegionSummary *regions = marker->state->side.regions;
  const uint8_t *class_marks = marker->state->side.class_marks;
  uint64_t *bottom = marker->stack.words;
  uint64_t *top = bottom + marker->stack.count;
  uint64_t *limit = bottom + size_beyond(marker->stack.capacity, MOST_ORDINARY_SLOTS);
  const size_t first = queue->taken;
  size_t slots = 0;
  for (; queue->taken != first + RUN_OBJECTS; queue->taken++) {
    top = queue_fill(queue, tables, bottom, top);
    if (UNLIKELY(queue->added == queue->taken || top >= limit)) break;
    Oop object = queue->objects[queue->taken % QUEUE_SIZE];
    uint64_t header = object_header(object);
    if (UNLIKELY(header >> HEADER_SLOT_COUNT_SHIFT > MOST_ORDINARY_SLOTS ||
                 header_is_rare(header) ||
                 class_marks[header_class_index(header)] != CLASS_ORDINARY)) {
      break;
    }
    slots += size_max(header >> HEADER_SLOT_COUNT_SHIFT, 1);
    top = scan_ordinary(marker, tables, regions, object, header, top);
  }
  marker->marked_bytes += (slots + queue->taken - first) * OBJECT_SLOT_BYTES;
  marker->work_left -= (int64_t)(slots + (queue->taken - first) * OBJECT_WORK);
  marker->stack.count = (size_t)(top - bottom);
}

// Looks at the next marked object, in case the stack had no room for it. That is empty now.
static void search_for_unscanned(Marker *marker) {
  const HeapState *state = marker->state;
  if (marker->search_at == 0) {
    marker->search_at = marker->floor;
    marker->has_overflowed = false;
  }
  const uint64_t address =
      marks_skip(state->side.mark_bits, state->old.start, marker->search_at, state->old.top, 0);
  marker->work_left -= UNUSUAL_WORK;
  if (address == state->old.top) {
    marker->search_at = 0;
  } else if (marker_has_scanned(state, address)) {
    marker->search_at = object_end(object_starting_at(address));
  } else {
    marker->search_at = object_end(address);
    scan_unusual(marker, address);
  }
}

static bool has_objects_to_scan(const Marker *marker) {
  return marker->stack.count != 0 || marker->ephemerons.ready.count != 0 ||
         marker->has_overflowed || marker->search_at != 0 || settled_await_reading(marker);
}

bool marker_has_work(const Marker *marker) {
  return has_objects_to_scan(marker) || weak_slots_await_review(&marker->weak);
}

// The stack is empty.
static void find_more_objects(Marker *marker) {
  if (marker->ephemerons.ready.count != 0) {
    scan_ready_ephemerons(marker, QUEUE_SIZE);
  } else if (settled_await_reading(marker)) {
    const Oop object = settled_next_referrer(marker);
    if (object != 0) scan_contents(marker, object);
  } else {
    search_for_unscanned(marker);
  }
}

// Answers whether nothing is left to scan; otherwise the work allowed is done.
static bool drain(Marker *marker) {
  WordVector *stack = &marker->stack;
  Queue queue = {0};
  while (marker->work_left > 0 && (queue.added != queue.taken || has_objects_to_scan(marker))) {
    if (queue.added == queue.taken && stack->count == 0) {
      find_more_objects(marker);
      continue;
    }
    drain_ordinary(marker, &queue);
    if (queue.added != queue.taken) {
      scan_unusual(marker, queue.objects[queue.taken++ % QUEUE_SIZE]);
    } else if (stack->count != 0 && (stack->words[stack->count - 1] & SLICE_TAG)) {
      size_t first = word_vector_pop(stack) >> TAG_BITS;
      scan_slice(marker, word_vector_pop(stack), first);
    }
  }
  while (queue.added != queue.taken)
    word_vector_push(stack, queue.objects[--queue.added % QUEUE_SIZE]);
  return !has_objects_to_scan(marker);
}

bool heap_class_index_is_live(const Heap *heap, uint32_t class_index) {
  if (class_index < CLASS_INDEX_FIRST_FREE || heap->state->side.class_marks[class_index])
    return true;
  Oop class_object = heap->class_table[class_index];
  return class_object != 0 && marks_include(heap->state, class_object) &&
         object_hash(class_object) == class_index;
}

static Marker *prepare(Heap *heap, WordVector *pinned, uint64_t floor) {
  Marker *marker = &heap->state->marker;
  marker->visitor = (HeapVisitor){HEAP_PASS_MARK, visit_root, visit_weak_root};
  marker->heap = heap;
  marker->state = heap->state;
  marker->pinned = pinned;
  marker->floor = floor;
  if (floor == heap->state->old.start) heap->state->has_settled_forwarders = false;
  marker->settled_span = (AddressRange){heap->state->old.start, heap->state->old.start};
  marker->marked_bytes = 0;
  marker->search_at = marker->tries_to_end = 0;
  marker->has_overflowed = marker->has_new_forwarders = false;
  return marker;
}

static void mark_roots(Marker *marker) {
  Heap *heap = marker->heap;
  for (Oop object = heap->nil_object; object < heap->nil_object + FIRST_OBJECTS_BYTES;) {
    object = object_starting_at(object);
    heap_visit(&marker->visitor, &object);
    object = object_end(object);
  }
  // A class whose instance has been reached may since have been replaced, or have been young.
  // Any class may have settled instances.
  const bool keeps_all = marker->floor != marker->state->old.start;
  for (uint32_t i = 0; i < marker->state->classes.end; i++) {
    if (keeps_all && heap->class_table[i] != 0) heap_keep_class_index(heap, i);
    if (i < CLASS_INDEX_FIRST_FREE || marker->state->side.class_marks[i])
      heap_visit(&marker->visitor, &heap->class_table[i]);
  }
  heap_visit_roots(heap, &marker->visitor);
}

static void stop(Marker *marker) {
  marker->is_incremental = false;
  barrier_notice_old_objects(&marker->heap->barrier, false);
  word_vector_reset(&marker->stack);
  weak_slots_forget(&marker->weak);
  ephemerons_forget(&marker->ephemerons);
  word_vector_reset(&marker->reshaped);
  memset(marker->state->side.class_marks, 0, marker->state->classes.end);
}

// Lets go of the dead.
static void conclude(Marker *marker) {
  Heap *heap = marker->heap;
  HeapState *state = marker->state;
  weak_slots_clear(marker);
  heap_visit_weak_roots(heap, &marker->visitor);
  class_table_expunge(heap, heap_class_index_is_live);
  stop(marker);
  heap->has_forwarders = state->has_old_forwarders = marker->has_new_forwarders;
}

static bool is_worth_sharing(const HeapState *state) {
  return state->options.always_cycles ||
         (old_space_used(&state->old) >= LEAST_SHARED_BYTES && platform_has_second_core());
}

void marker_run(Heap *heap, WordVector *pinned) {
  Marker *marker = prepare(heap, pinned, heap->state->old.start);
  marker->work_left = INT64_MAX;
  mark_roots(marker);
  if (is_worth_sharing(heap->state)) shared_marking_run(marker);
  while (drain(marker) && ephemerons_may_wait(&marker->ephemerons))
    ephemerons_fire_all(heap->state, &marker->ephemerons);
  conclude(marker);
}

static void clear_table(void *table, size_t bytes) {
  platform_memory_discard(table, platform_round_up_to_pages(bytes));
}

void marker_clear_tables(HeapState *state, uint64_t end) {
  SideTables *side = &state->side;
  size_t blocks = ((end - state->old.start) >> BLOCK_SHIFT) + 2;
  clear_table(side->mark_bits, blocks * sizeof *side->mark_bits);
  clear_table(side->forwarding, blocks * sizeof *side->forwarding);
  clear_table(side->regions, regions_up_to(state, end) * sizeof *side->regions);
}

// ---- In a cycle ----

void marker_start(Heap *heap, bool is_partial) {
  const OldSpace *old = &heap->state->old;
  Marker *marker = prepare(heap, NULL, is_partial ? old->settled_end : old->start);
  marker->is_incremental = true;
  barrier_notice_old_objects(&heap->barrier, true);
  mark_roots(marker);
}

void marker_review_writes(Heap *heap) {
  Marker *marker = &heap->state->marker;
  const WordVector *written = &heap->state->written;
  for (size_t i = 0; i < written->count; i += 3) {
    if (i + 3 * (size_t)QUEUE_SIZE < written->count) {
      const uint64_t *ahead = written->words + i + 3 * (size_t)QUEUE_SIZE / 2;
      __builtin_prefetch(object_slots(ahead[0]) + ahead[1]);
      __builtin_prefetch(object_slots(ahead[0]) + ahead[2] - 1);
      const uint64_t *next = written->words + i + 3 * (size_t)QUEUE_SIZE / 8;
      prefetch_marks(tables_of(heap->state), object_slots(next[0]) + next[1],
                     object_slots(next[0]) + next[2]);
    }
    const Oop object = written->words[i];
    const size_t first = written->words[i + 1];
    size_t end = written->words[i + 2];
    if (holds_back(marker, object)) continue;
    if (object_format(object) == FORMAT_WEAK) {
      weak_slots_note_written(marker, object, first, end);
      end = size_max(first, size_min(end, heap_strong_slot_count(heap, object)));
    }
    scan_slots(marker, tables_of(heap->state), object, first, end);
  }
}

static void review_reshaped(Marker *marker) {
  while (marker->reshaped.count != 0) {
    Oop object = word_vector_pop(&marker->reshaped);
    if (object < marker->floor) {
      scan_contents(marker, object);
    } else if (marker_has_scanned(marker->state, object)) {
      scan_unusual(marker, object);
    }
  }
}

void marker_step(Heap *heap, int64_t work) {
  Marker *marker = &heap->state->marker;
  marker->work_left = work;
  review_reshaped(marker);
  if (drain(marker)) weak_slots_review_some(marker);
}

static bool finish_tracing(Marker *marker) {
  while (drain(marker)) {
    if (!ephemerons_may_wait(&marker->ephemerons)) {
      weak_slots_review_some(marker);
      return !marker_has_work(marker);
    }
    if (marker->work_left <= 0) return false;
    ephemerons_fire_some(marker);
    // At once: each waited under a key that the image might otherwise take from it.
    scan_ready_ephemerons(marker, SIZE_MAX);
  }
  return false;
}

bool marker_try_to_end(Heap *heap, int64_t work) {
  HeapState *state = heap->state;
  Marker *marker = &state->marker;
  marker->work_left = work;
  marker->tries_to_end += !ephemerons_are_within_round(&marker->ephemerons);
  review_reshaped(marker);
  mark_roots(marker);
  if (!finish_tracing(marker)) return false;
  conclude(marker);
  const size_t regions = regions_up_to(state, state->old.top);
  memset(state->side.regions, 0, regions * sizeof(RegionSummary));
  if (!state->has_old_forwarders) memset(state->side.forwarder_regions, 0, regions);
  return true;
}

void marker_abandon(Heap *heap) {
  HeapState *state = heap->state;
  if (!state->marker.is_incremental) return;
  ephemerons_release_all(&state->marker.ephemerons);
  stop(&state->marker);
  marker_clear_tables(state, state->old.top);
}
