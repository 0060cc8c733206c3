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
#include "platform/virtual_memory.h"
#include "vm/memory/collector/phases.h"

enum {
  QUEUE_SIZE = 32,
  READ_AHEAD_BYTES = 4096,   // The scavenger leaves objects much in the order of their marking.
  MOST_ORDINARY_SLOTS = 62,  // Such an object's bits fit a word.
  SLICE_SLOTS = 256,  // A large object is scanned this much at a time, to keep the stack short.
  SLICE_TAG = 1,      // On the stack: the object is below, and this word says where to go on.
  OBJECT_WORK = 8,    // What an object costs, where a slot costs one.
  RUN_OBJECTS = 512,  // The inner loop scans so many before the work done is counted.
  EPHEMERON_ROUNDS = 3,
};

// The values of class_marks, once an instance has been reached.
enum { CLASS_ORDINARY = 1, CLASS_UNUSUAL };

#define RARE_FLAGS (HEADER_PINNED | HEADER_COLLECTOR)
#define RARE_FORMATS (1U << FORMAT_WEAK | 1U << FORMAT_EPHEMERON | 1U << FORMAT_FORWARDER)

// What the inner loop needs, held in registers.
typedef struct Tables {
  uint64_t start;
  uint64_t extent;
  uint64_t *bits;
  const uint8_t *forwarder_regions;
} Tables;

ALWAYS_INLINE Tables tables_of(const HeapState *state) {
  return (Tables){state->old.start, state->old.top - state->old.start, state->side.mark_bits,
                  state->side.forwarder_regions};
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

// Answers the slot's value, which has been led past any forwarder; 0 if that is not an old object.
ALWAYS_INLINE Oop mark_slot(Marker *marker, Tables tables, Oop holder, Oop *slot) {
  for (;;) {
    Oop object = *slot;
    uint64_t offset = object - tables.start;
    if (oop_is_immediate(object) || offset >= tables.extent) return 0;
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

ALWAYS_INLINE void note_referent(RegionSummary *regions, uint64_t offset, Oop highest) {
  RegionSummary *region = &regions[offset >> REGION_SHIFT];
  region->highest_referent = size_max(region->highest_referent, highest);
  region->first_referrer = size_max(region->first_referrer, ~offset);
}

// As scan_slots, onto a stack that has room; answers the new top. Nil, the first object and the
// commonest referent, is a root and never moves.
ALWAYS_INLINE uint64_t *scan_onto(Marker *marker, Tables tables, RegionSummary *regions, Oop object,
                                  const Oop *first, Oop *end, uint64_t *top) {
  Oop highest = 0;
  while (end != first) {
    Oop value = *--end;
    if (value == tables.start || oop_is_immediate(value)) continue;
    uint64_t place = value - tables.start;
    if (UNLIKELY(place >= tables.extent)) continue;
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
  if (highest != 0) note_referent(regions, object - tables.start, highest);
  return top;
}

ALWAYS_INLINE void scan_slots(Marker *marker, Tables tables, Oop object, size_t first, size_t end) {
  Oop highest = 0;
  // Backwards, so that the stack yields the objects in the order in which they were made.
  for (Oop *slot = object_slots(object) + end; slot-- != object_slots(object) + first;) {
    highest = size_max(highest, mark_slot(marker, tables, object, slot));
  }
  note_referent(marker->state->side.regions, object - tables.start, highest);
}

static void scan_slice(Marker *marker, Oop object, size_t first) {
  size_t end = object_pointer_slot_count(object);
  if (first >= end) return;  // It may have shrunk since its last slice.
  if (end - first > SLICE_SLOTS &&
      (marker->stack.count + 2 <= marker->stack.capacity || make_stack_room(marker))) {
    end = first + SLICE_SLOTS;
    word_vector_push(&marker->stack, object);
    word_vector_push(&marker->stack, (end << TAG_BITS) | SLICE_TAG);
  }
  marker->work_left -= (int64_t)(end - first);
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

static bool is_reached(const Marker *marker, Oop oop) {
  return oop_is_immediate(oop) ||
         (!heap_is_young(marker->heap, oop) && marks_include(marker->state, oop));
}

// Answers whether it is an ephemeron that must wait for its key. The table's flags cannot be left
// on keys while the image runs.
static bool holds_back(Marker *marker, Oop object) {
  if (object_format(object) != FORMAT_EPHEMERON || object_slot_count(object) == 0) return false;
  Oop key = object_slot_followed(object, EPHEMERON_KEY);
  if (is_reached(marker, key)) return false;
  if (marker->is_incremental) {
    word_vector_push(&marker->ephemerons, object);
  } else {
    ephemerons_await_key(&marker->state->ephemerons, object, key);
  }
  return true;
}

static __attribute__((noinline)) void scan_unusual(Marker *marker, Oop object) {
  Heap *heap = marker->heap;
  HeapState *state = marker->state;
  Tables tables = tables_of(state);
  size_t bytes = object_end(object) - object_start(object);
  if (!marker_has_scanned(state, object)) marker->marked_bytes += bytes;
  marker->work_left -= OBJECT_WORK + (int64_t)(bytes >> BLOCK_SHIFT);
  mark_long_extent(tables.bits, (object_start(object) - tables.start) / OBJECT_SLOT_BYTES,
                   (object_end(object) - tables.start) / OBJECT_SLOT_BYTES);
  uint32_t class_index = object_class_index(object);
  if (!state->side.class_marks[class_index]) {
    state->side.class_marks[class_index] =
        class_index == CLASS_INDEX_CONTEXT ? CLASS_UNUSUAL : CLASS_ORDINARY;
    heap_visit(&marker->visitor, &heap->class_table[class_index]);
  }
  if (object_is_pinned(object) && marker->pinned != NULL) word_vector_push(marker->pinned, object);
  if (object_has_flag(object, HEADER_COLLECTOR)) ephemerons_key_reached(&state->ephemerons, object);
  if (object_format(object) == FORMAT_WEAK) {
    word_vector_push(&marker->weak_objects, object);
    scan_slots(marker, tables, object, 0, heap_strong_slot_count(heap, object));
  } else if (!holds_back(marker, object)) {
    scan_slice(marker, object, 0);
  }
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

typedef struct Queue {
  Oop objects[QUEUE_SIZE];
  size_t added;
  size_t taken;
} Queue;

// The inner loop. It stops with work left when it meets anything that needs more than registers.
static __attribute__((noinline)) void drain_ordinary(Marker *marker, Queue *queue) {
  Tables tables = tables_of(marker->state);
  RegionSummary *regions = marker->state->side.regions;
  const uint8_t *class_marks = marker->state->side.class_marks;
  uint64_t *bottom = marker->stack.words;
  uint64_t *top = bottom + marker->stack.count;
  uint64_t *limit = bottom + size_beyond(marker->stack.capacity, MOST_ORDINARY_SLOTS);
  size_t added = queue->added;
  size_t taken = queue->taken;
  size_t slots = 0;
  for (const size_t last = taken + RUN_OBJECTS; taken != last; taken++) {
    while (added - taken < QUEUE_SIZE && top != bottom && !(top[-1] & SLICE_TAG)) {
      Oop object = *--top;
      __builtin_prefetch(words_at(object));
      __builtin_prefetch(words_at(object + READ_AHEAD_BYTES));
      queue->objects[added++ % QUEUE_SIZE] = object;
    }
    if (UNLIKELY(added == taken || top >= limit)) break;
    Oop object = queue->objects[taken % QUEUE_SIZE];
    uint64_t header = object_header(object);
    if (UNLIKELY(header >> HEADER_SLOT_COUNT_SHIFT > MOST_ORDINARY_SLOTS || (header & RARE_FLAGS) ||
                 (RARE_FORMATS >> header_format(header) & 1) ||
                 class_marks[header_class_index(header)] != CLASS_ORDINARY)) {
      break;
    }
    slots += size_max(header >> HEADER_SLOT_COUNT_SHIFT, 1);
    top = scan_ordinary(marker, tables, regions, object, header, top);
  }
  marker->marked_bytes += (slots + taken - queue->taken) * OBJECT_SLOT_BYTES;
  marker->work_left -= (int64_t)(slots + (taken - queue->taken) * OBJECT_WORK);
  queue->added = added;
  queue->taken = taken;
  marker->stack.count = (size_t)(top - bottom);
}

// Answers whether the stack is empty; otherwise the work allowed is done.
static bool drain(Marker *marker) {
  Queue queue = {0};
  while (marker->work_left > 0 && (marker->stack.count != 0 || queue.added != queue.taken)) {
    drain_ordinary(marker, &queue);
    if (queue.added != queue.taken) {
      scan_unusual(marker, queue.objects[queue.taken++ % QUEUE_SIZE]);
    } else if (marker->stack.count != 0 &&
               (marker->stack.words[marker->stack.count - 1] & SLICE_TAG)) {
      size_t first = word_vector_pop(&marker->stack) >> TAG_BITS;
      scan_slice(marker, word_vector_pop(&marker->stack), first);
    }
  }
  while (queue.added != queue.taken)
    word_vector_push(&marker->stack, queue.objects[--queue.added % QUEUE_SIZE]);
  return marker->stack.count == 0;
}

static void drain_completely(Marker *marker) {
  HeapState *state = marker->state;
  drain(marker);
  while (marker->has_overflowed) {
    marker->has_overflowed = false;
    for (uint64_t address = state->old.start; address < state->old.top;) {
      Oop object = object_starting_at(address);
      address = object_end(object);
      if (marks_include(state, object) && !marker_has_scanned(state, object)) {
        scan_unusual(marker, object);
        drain(marker);
      }
    }
  }
}

static void clear_weak_slots(Heap *heap, Oop object) {
  HeapState *state = heap->state;
  Oop highest = 0;
  Oop *end = object_slots(object) + object_pointer_slot_count(object);
  for (Oop *slot = object_slots(object); slot < end; slot++) {
    if (oop_is_immediate(*slot)) continue;
    if (!marks_include(state, *slot)) {
      *slot = object_follow(*slot);
      if (oop_is_immediate(*slot)) continue;
      if (!marks_include(state, *slot)) {
        *slot = heap->nil_object;
        state->needs_finalization = true;
      }
    }
    highest = size_max(highest, *slot);
  }
  note_referent(state->side.regions, object - state->old.start, highest);
}

bool heap_class_index_is_live(const Heap *heap, uint32_t class_index) {
  if (class_index < CLASS_INDEX_FIRST_FREE || heap->state->side.class_marks[class_index])
    return true;
  Oop class_object = heap->class_table[class_index];
  return class_object != 0 && marks_include(heap->state, class_object) &&
         object_hash(class_object) == class_index;
}

static Marker *prepare(Heap *heap, WordVector *pinned) {
  Marker *marker = &heap->state->marker;
  marker->visitor = (HeapVisitor){HEAP_PASS_MARK, visit_root, visit_weak_root};
  marker->heap = heap;
  marker->state = heap->state;
  marker->pinned = pinned;
  marker->marked_bytes = 0;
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
  for (uint32_t i = 0; i < marker->state->classes.end; i++) {
    if (i < CLASS_INDEX_FIRST_FREE || marker->state->side.class_marks[i])
      heap_visit(&marker->visitor, &heap->class_table[i]);
  }
  heap_visit_roots(heap, &marker->visitor);
}

static void stop(Marker *marker) {
  marker->is_incremental = false;
  barrier_set_marking(&marker->heap->barrier, false);
  word_vector_reset(&marker->stack);
  word_vector_reset(&marker->weak_objects);
  word_vector_reset(&marker->ephemerons);
  word_vector_reset(&marker->reshaped);
  memset(marker->state->side.class_marks, 0, marker->state->classes.end);
}

// Traces all that is left, and then lets go of the dead.
static void conclude(Marker *marker) {
  Heap *heap = marker->heap;
  HeapState *state = marker->state;
  do {
    drain_completely(marker);
    while (state->ephemerons.ready.count != 0) {
      scan_slice(marker, word_vector_pop(&state->ephemerons.ready), 0);
      drain(marker);
      if (state->ephemerons.ready.count == 0) drain_completely(marker);
    }
  } while (ephemerons_fire(state));

  for (size_t i = 0; i < marker->weak_objects.count; i++)
    clear_weak_slots(heap, marker->weak_objects.words[i]);
  heap_visit_weak_roots(heap, &marker->visitor);
  class_table_expunge(heap, heap_class_index_is_live);
  stop(marker);
  heap->has_forwarders = state->has_old_forwarders = marker->has_new_forwarders;
}

void marker_run(Heap *heap, WordVector *pinned) {
  Marker *marker = prepare(heap, pinned);
  marker->work_left = INT64_MAX;
  mark_roots(marker);
  conclude(marker);
}

static size_t regions_up_to(const HeapState *state, uint64_t end) {
  return ((end - state->old.start) >> REGION_SHIFT) + 1;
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

void marker_start(Heap *heap) {
  Marker *marker = prepare(heap, NULL);
  marker->is_incremental = true;
  barrier_set_marking(&heap->barrier, true);
  mark_roots(marker);
}

// For an object that has been an ephemeron, whatever it is now.
static void scan_unless_weak(Marker *marker, Oop object) {
  if (object_format(object) != FORMAT_WEAK && !holds_back(marker, object))
    scan_slice(marker, object, 0);
}

void marker_review_writes(Heap *heap) {
  Marker *marker = &heap->state->marker;
  const WordVector *written = &marker->written;
  for (size_t i = 0; i < written->count; i += 3) {
    Oop object = written->words[i];
    if (object_format(object) == FORMAT_EPHEMERON || written->words[i + 2] == 0) {
      // With no slots, it was waiting for a young key in this scavenge, and may have fired.
      scan_unless_weak(marker, object);
    } else {
      scan_slots(marker, tables_of(heap->state), object, written->words[i + 1],
                 written->words[i + 2]);
    }
  }
  word_vector_reset(&marker->written);
}

static void review_reshaped(Marker *marker) {
  while (marker->reshaped.count != 0) {
    Oop object = word_vector_pop(&marker->reshaped);
    if (marker_has_scanned(marker->state, object)) scan_unusual(marker, object);
  }
}

void marker_step(Heap *heap, int64_t work) {
  Marker *marker = &heap->state->marker;
  marker->work_left = work;
  review_reshaped(marker);
  drain(marker);
}

// Scans those that need wait no longer.
static void review_ephemerons(Marker *marker) {
  WordVector waiting = marker->ephemerons;
  marker->ephemerons = (WordVector){0};
  for (size_t i = 0; i < waiting.count; i++) scan_unless_weak(marker, waiting.words[i]);
  word_vector_free(&waiting);
}

bool marker_try_to_end(Heap *heap, int64_t work) {
  HeapState *state = heap->state;
  Marker *marker = &state->marker;
  marker->work_left = work;
  review_reshaped(marker);
  mark_roots(marker);
  if (!drain(marker)) return false;
  for (int round = 0; round < EPHEMERON_ROUNDS; round++) {
    review_ephemerons(marker);
    if (!marker_has_work(marker)) break;
    if (!drain(marker)) return false;
  }
  marker->is_incremental = false;
  marker->work_left = INT64_MAX;
  review_ephemerons(marker);
  conclude(marker);
  const size_t regions = regions_up_to(state, state->old.top);
  memset(state->side.regions, 0, regions * sizeof(RegionSummary));
  if (!state->has_old_forwarders) memset(state->side.forwarder_regions, 0, regions);
  return true;
}

void marker_abandon(Heap *heap) {
  HeapState *state = heap->state;
  if (!state->marker.is_incremental) return;
  stop(&state->marker);
  marker_clear_tables(state, state->old.top);
}
