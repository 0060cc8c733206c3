// Marks the live objects of old space in a bitmap, without writing to them.
//
// A reached object gets the bit of its header and goes on the stack; it is not read until it has
// passed through a short queue, by which time a prefetch has brought it in. Once scanned it has the
// bits of all its words, from which the compactor works out addresses. So an object with only its
// first bit is waiting to be scanned, and can be found again if the stack had no room for it.
#include "vm/memory/collector/phases.h"

enum {
  QUEUE_SIZE = 8,
  READ_AHEAD_BYTES = 4096,   // The scavenger leaves objects much in the order of their marking.
  MOST_ORDINARY_SLOTS = 62,  // Such an object's bits fit a word.
  SLICE_SLOTS = 256,  // A large object is scanned this much at a time, to keep the stack short.
  SLICE_TAG = 1,      // On the stack: the object is below, and this word says where to go on.
};

// The values of class_marks, once an instance has been reached.
enum { CLASS_ORDINARY = 1, CLASS_UNUSUAL };

#define RARE_FLAGS (HEADER_PINNED | HEADER_COLLECTOR)

typedef struct Marker {
  HeapVisitor visitor;
  Heap *heap;
  HeapState *state;
  WordVector stack;
  WordVector *pinned;
  bool has_overflowed;
} Marker;

// What the inner loop needs, held in registers.
typedef struct Tables {
  uint64_t start;
  uint64_t *bits;
  const uint8_t *forwarder_regions;
} Tables;

ALWAYS_INLINE Tables tables_of(const HeapState *state) {
  return (Tables){state->old.start, state->side.mark_bits, state->side.forwarder_regions};
}

static bool make_stack_room(Marker *marker) {
  if (marker->stack.capacity < marker->state->mark_stack_limit &&
      word_vector_try_grow(&marker->stack))
    return true;
  marker->has_overflowed = true;
  return false;
}

// Answers the slot's value, which has been led past any forwarder; 0 if that gave an immediate.
ALWAYS_INLINE Oop mark_slot(Marker *marker, Tables tables, Oop *slot) {
  for (Oop object = *slot;;) {
    uint64_t offset = object - tables.start;
    uint64_t *word = &tables.bits[offset >> BLOCK_SHIFT];
    uint64_t bit = UINT64_C(1) << (offset / OBJECT_SLOT_BYTES % 64);
    if (*word & bit) return object;
    if (UNLIKELY(tables.forwarder_regions[offset >> REGION_SHIFT]) && object_is_forwarder(object)) {
      *slot = object = object_slot(object, 0);
      if (oop_is_immediate(object)) return 0;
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
  mark_slot(marker, tables_of(marker->state), slot);
}

static bool visit_weak_root(HeapVisitor *visitor, Oop *slot) {
  *slot = object_follow(*slot);
  return oop_is_immediate(*slot) || marker_is_marked(((Marker *)visitor)->state, *slot);
}

ALWAYS_INLINE void note_referent(RegionSummary *regions, uint64_t offset, Oop highest) {
  RegionSummary *region = &regions[offset >> REGION_SHIFT];
  region->highest_referent = size_max(region->highest_referent, highest);
  region->first_referrer = size_max(region->first_referrer, ~offset);
}

// As scan_slots, onto a stack that has room; answers the new top. Nil, the first object and the
// commonest referent, is a root and never moves.
ALWAYS_INLINE uint64_t *scan_onto(Tables tables, RegionSummary *regions, Oop object,
                                  const Oop *first, Oop *end, uint64_t *top) {
  Oop highest = 0;
  while (end != first) {
    Oop value = *--end;
    if (value == tables.start || oop_is_immediate(value)) continue;
    highest = size_max(highest, value);
    uint64_t place = value - tables.start;
    uint64_t word = tables.bits[place >> BLOCK_SHIFT];
    uint64_t bit = UINT64_C(1) << (place / OBJECT_SLOT_BYTES % 64);
    if (word & bit) continue;
    if (UNLIKELY(tables.forwarder_regions[place >> REGION_SHIFT]) && object_is_forwarder(value)) {
      *end++ = object_slot(value, 0);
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
    if (oop_is_pointer(*slot)) highest = size_max(highest, mark_slot(marker, tables, slot));
  }
  note_referent(marker->state->side.regions, object - tables.start, highest);
}

static void scan_slice(Marker *marker, Oop object, size_t first) {
  size_t end = object_pointer_slot_count(object);
  if (end - first > SLICE_SLOTS &&
      (marker->stack.count + 2 <= marker->stack.capacity || make_stack_room(marker))) {
    end = first + SLICE_SLOTS;
    word_vector_push(&marker->stack, object);
    word_vector_push(&marker->stack, (end << TAG_BITS) | SLICE_TAG);
  }
  WordVector *stack = &marker->stack;
  if (stack->count + (end - first) >= stack->capacity) {
    scan_slots(marker, tables_of(marker->state), object, first, end);
    return;
  }
  const uint64_t *top = scan_onto(tables_of(marker->state), marker->state->side.regions, object,
                                  object_slots(object) + first, object_slots(object) + end,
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

static uint8_t mark_for_class(const Heap *heap, uint32_t class_index) {
  Oop class_object = heap_class_at(heap, class_index);
  if (class_index == CLASS_INDEX_CONTEXT || class_object == 0 || !oop_has_class_shape(class_object))
    return CLASS_UNUSUAL;
  uint32_t format = class_instance_format(class_object);
  return format == FORMAT_WEAK || format == FORMAT_EPHEMERON ? CLASS_UNUSUAL : CLASS_ORDINARY;
}

static __attribute__((noinline)) void scan_unusual(Marker *marker, Oop object) {
  Heap *heap = marker->heap;
  HeapState *state = marker->state;
  Tables tables = tables_of(state);
  mark_long_extent(tables.bits, (object_start(object) - tables.start) / OBJECT_SLOT_BYTES,
                   (object_end(object) - tables.start) / OBJECT_SLOT_BYTES);
  uint32_t class_index = object_class_index(object);
  if (!state->side.class_marks[class_index]) {
    state->side.class_marks[class_index] = mark_for_class(heap, class_index);
    heap_visit(&marker->visitor, &heap->class_table[class_index]);
  }
  if (object_is_pinned(object)) word_vector_push(marker->pinned, object);
  if (object_has_flag(object, HEADER_COLLECTOR)) ephemerons_key_reached(&state->ephemerons, object);
  if (object_format(object) == FORMAT_WEAK) {
    word_vector_push(&state->weak_objects, object);
    scan_slots(marker, tables, object, 0, heap_strong_slot_count(heap, object));
    return;
  }
  if (object_format(object) == FORMAT_EPHEMERON && object_slot_count(object) != 0) {
    Oop key = object_slot_followed(object, EPHEMERON_KEY);
    if (oop_is_pointer(key) && !marker_is_marked(state, key)) {
      ephemerons_await_key(&state->ephemerons, object, key);
      return;
    }
  }
  scan_slice(marker, object, 0);
}

// Scans an ordinary object onto a stack that has room, and answers the new top.
ALWAYS_INLINE uint64_t *scan_ordinary(Tables tables, RegionSummary *regions, Oop object,
                                      uint64_t header, uint64_t *top) {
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
  return scan_onto(tables, regions, object, object_slots(object), object_slots(object) + count,
                   top);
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
  for (;; taken++) {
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
                 class_marks[header_class_index(header)] != CLASS_ORDINARY)) {
      break;
    }
    top = scan_ordinary(tables, regions, object, header, top);
  }
  queue->added = added;
  queue->taken = taken;
  marker->stack.count = (size_t)(top - bottom);
}

static void drain(Marker *marker) {
  Queue queue = {0};
  while (marker->stack.count != 0 || queue.added != queue.taken) {
    drain_ordinary(marker, &queue);
    if (queue.added != queue.taken) {
      scan_unusual(marker, queue.objects[queue.taken++ % QUEUE_SIZE]);
    } else if (marker->stack.count != 0) {
      size_t first = word_vector_pop(&marker->stack) >> TAG_BITS;
      scan_slice(marker, word_vector_pop(&marker->stack), first);
    }
  }
}

static void drain_completely(Marker *marker) {
  HeapState *state = marker->state;
  drain(marker);
  while (marker->has_overflowed) {
    marker->has_overflowed = false;
    for (uint64_t address = state->old.start; address < state->old.top;) {
      Oop object = object_starting_at(address);
      address = object_end(object);
      if (marker_is_marked(state, object) && !marker_is_marked(state, object + OBJECT_SLOT_BYTES)) {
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
    if (!marker_is_marked(state, *slot)) {
      *slot = object_follow(*slot);
      if (oop_is_immediate(*slot)) continue;
      if (!marker_is_marked(state, *slot)) {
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
  return class_object != 0 && marker_is_marked(heap->state, class_object) &&
         object_hash(class_object) == class_index;
}

void marker_run(Heap *heap, WordVector *pinned) {
  HeapState *state = heap->state;
  Marker marker = {.visitor = {HEAP_PASS_MARK, visit_root, visit_weak_root},
                   .heap = heap,
                   .state = state,
                   .stack = state->work,
                   .pinned = pinned};
  for (Oop object = heap->nil_object; object < heap->nil_object + FIRST_OBJECTS_BYTES;) {
    object = object_starting_at(object);
    heap_visit(&marker.visitor, &object);
    object = object_end(object);
  }
  for (uint32_t i = 0; i < CLASS_INDEX_FIRST_FREE; i++)
    heap_visit(&marker.visitor, &heap->class_table[i]);
  heap_visit_roots(heap, &marker.visitor);
  do {
    drain_completely(&marker);
    while (state->ephemerons.ready.count != 0) {
      scan_slice(&marker, word_vector_pop(&state->ephemerons.ready), 0);
      drain(&marker);
      if (state->ephemerons.ready.count == 0) drain_completely(&marker);
    }
  } while (ephemerons_fire(state));

  for (size_t i = 0; i < state->weak_objects.count; i++)
    clear_weak_slots(heap, state->weak_objects.words[i]);
  word_vector_reset(&state->weak_objects);
  word_vector_reset(&marker.stack);
  state->work = marker.stack;
  heap_visit_weak_roots(heap, &marker.visitor);
  class_table_expunge(heap, heap_class_index_is_live);
  memset(state->side.class_marks, 0, state->classes.end);
}
