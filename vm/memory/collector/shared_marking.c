// A full collection's marking on two threads. Marking is bound by branches that cannot be foreseen,
// so it gains nearly as much from a second core as it can.
//
// While both run, nothing is written but marks, and those atomically. Whatever needs more (weak
// objects, ephemerons, pinned objects, a slot that holds a forwarder) is left for the marker, which
// goes on alone afterwards. The marks mean what they do in marker.c.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "platform/helper.h"
#include "vm/memory/collector/marks.h"

enum { OBJECTS_BETWEEN_OFFERS = 256 };

typedef struct Team {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  WordVector offered;  // Part of a stack.
  uint32_t busy;       // The threads that have a stack to work on.
  atomic_bool wants_offer;
} Team;

typedef struct Member {
  _Alignas(2 * CACHE_LINE_BYTES) Team *team;
  Heap *heap;
  WordVector stack;
  WordVector left;  // For the marker to scan: pairs of an object and a slice's word, or 0 for none.
  RegionSummary *regions;
  PlatformHelper *helper;  // NULL in that thread's own.
} Member;

// Answers whether this thread was the first.
ALWAYS_INLINE bool claim(Tables tables, uint64_t offset) {
  uint64_t *word = &tables.bits[offset >> BLOCK_SHIFT];
  const uint64_t bit = UINT64_C(1) << (offset / OBJECT_SLOT_BYTES % 64);
  return (__atomic_fetch_or(word, bit, __ATOMIC_RELAXED) & bit) == 0;
}

ALWAYS_INLINE bool is_marked(Tables tables, uint64_t offset) {
  return __atomic_load_n(&tables.bits[offset >> BLOCK_SHIFT], __ATOMIC_RELAXED) >>
             (offset / OBJECT_SLOT_BYTES % 64) &
         1;
}

ALWAYS_INLINE void mark_extent(Tables tables, uint64_t start, uint64_t end) {
  size_t first = (start - tables.start) / OBJECT_SLOT_BYTES;
  const size_t last = (end - tables.start) / OBJECT_SLOT_BYTES - 1;
  uint64_t bits = ~UINT64_C(0) << (first % 64);
  for (first /= 64; first < last / 64; first++, bits = ~UINT64_C(0))
    __atomic_fetch_or(&tables.bits[first], bits, __ATOMIC_RELAXED);
  __atomic_fetch_or(&tables.bits[first], bits & ~UINT64_C(0) >> (63 - last % 64), __ATOMIC_RELAXED);
}

// The stack has room. Answers whether some slot held a forwarder.
ALWAYS_INLINE bool scan_slots(Member *member, Tables tables, Oop object, const Oop *first,
                              const Oop *end) {
  uint64_t *top = member->stack.words + member->stack.count;
  Oop highest = 0;
  bool has_forwarder = false;
  while (end != first) {
    const Oop value = *--end;
    if (value == tables.start || oop_is_immediate(value)) continue;
    const uint64_t offset = value - tables.start;
    if (UNLIKELY(offset >= tables.extent)) continue;
    highest = size_max(highest, value);
    if (is_marked(tables, offset)) continue;
    if (UNLIKELY(tables.forwarder_regions[offset >> REGION_SHIFT]) && object_is_forwarder(value)) {
      has_forwarder = true;
    } else if (claim(tables, offset)) {
      *top++ = value;
    }
  }
  member->stack.count = (size_t)(top - member->stack.words);
  if (highest != 0) region_note_referent(member->regions, object - tables.start, highest);
  return has_forwarder;
}

static void leave(Member *member, Oop object, uint64_t slice) {
  word_vector_push(&member->left, object);
  word_vector_push(&member->left, slice);
}

OUT_OF_LINE void scan_slice(Member *member, Tables tables, Oop object, size_t first) {
  const size_t count = object_pointer_slot_count(object);
  const size_t end = size_min(count, first + SLICE_SLOTS);
  WordVector *stack = &member->stack;
  const size_t link = stack->count;
  if (end != count) {
    stack->words[stack->count++] = object;
    stack->words[stack->count++] = slice_from(end);
  }
  if (!scan_slots(member, tables, object, object_slots(object) + first, object_slots(object) + end))
    return;
  leave(member, object, slice_from(first));
  if (end != count) stack->words[link + 1] = slice_from(count);
}

OUT_OF_LINE void keep_class(Member *member, Tables tables, uint32_t class_index) {
  const Oop class_object = member->heap->class_table[class_index];
  __atomic_store_n(&member->heap->state->side.class_marks[class_index], class_mark_for(class_index),
                   __ATOMIC_RELAXED);
  if (class_object != 0 && claim(tables, class_object - tables.start))
    member->stack.words[member->stack.count++] = class_object;
}

ALWAYS_INLINE void scan(Member *member, Tables tables, const uint8_t *class_marks, Oop object) {
  const uint64_t header = object_header(object);
  if (UNLIKELY(header_is_rare(header))) {
    leave(member, object, 0);
    return;
  }
  const uint32_t class_index = header_class_index(header);
  if (UNLIKELY(__atomic_load_n(&class_marks[class_index], __ATOMIC_RELAXED) == 0))
    keep_class(member, tables, class_index);
  size_t count = header >> HEADER_SLOT_COUNT_SHIFT;
  if (UNLIKELY(count == HEADER_SLOT_COUNT_OVERFLOW || class_index == CLASS_INDEX_CONTEXT)) {
    mark_extent(tables, object_start(object), object_end(object));
    scan_slice(member, tables, object, 0);
    return;
  }
  mark_extent(tables, object, object + object_bytes_for_slots(count));
  if (!format_is_pointers(header_format(header))) {
    if (!format_is_compiled_code(header_format(header))) return;
    count = size_min(count, method_literal_count(object) + 1);
  }
  if (UNLIKELY(
          scan_slots(member, tables, object, object_slots(object), object_slots(object) + count)))
    leave(member, object, slice_from(0));
}

// For all that one step can push. Without that room, the marker must do the rest.
ALWAYS_INLINE bool has_stack_room(Member *member) {
  WordVector *stack = &member->stack;
  while (UNLIKELY(stack->count + SLICE_SLOTS + 3 > stack->capacity)) {
    if (stack->capacity >= member->heap->state->mark_stack_limit || !word_vector_try_grow(stack))
      return false;
  }
  return true;
}

// The lower half, which leads to the most.
static void offer_half(Member *member) {
  Team *team = member->team;
  WordVector *stack = &member->stack;
  size_t half = stack->count / 2;
  if (half == 0) return;
  half += stack->words[half] & SLICE_TAG;
  if (member->helper != NULL) platform_helper_keep_apart(member->helper);
  pthread_mutex_lock(&team->lock);
  for (size_t i = 0; i < half; i++) word_vector_push(&team->offered, stack->words[i]);
  team->wants_offer = false;
  pthread_cond_signal(&team->changed);
  pthread_mutex_unlock(&team->lock);
  stack->count -= half;
  memmove(stack->words, stack->words + half, stack->count * sizeof *stack->words);
}

static void leave_stack(Member *member, Queue *queue) {
  while (member->stack.count != 0) {
    const uint64_t word = word_vector_pop(&member->stack);
    const bool is_slice = word & SLICE_TAG;
    leave(member, is_slice ? word_vector_pop(&member->stack) : word, is_slice ? word : 0);
  }
  while (queue->taken != queue->added)
    leave(member, queue->objects[queue->taken++ % QUEUE_SIZE], 0);
}

static void drain(Member *member) {
  const Tables tables = tables_of(member->heap->state);
  const uint8_t *class_marks = member->heap->state->side.class_marks;
  WordVector *stack = &member->stack;
  Queue queue = {0};
  while (has_stack_room(member)) {
    stack->count = (size_t)(queue_fill(&queue, tables, stack->words, stack->words + stack->count) -
                            stack->words);
    if (LIKELY(queue.added != queue.taken)) {
      scan(member, tables, class_marks, queue.objects[queue.taken++ % QUEUE_SIZE]);
      if (LIKELY(queue.taken % OBJECTS_BETWEEN_OFFERS != 0)) continue;
    } else if (stack->count != 0) {
      const size_t first = word_vector_pop(stack) >> TAG_BITS;
      scan_slice(member, tables, word_vector_pop(stack), first);
    } else {
      return;
    }
    if (atomic_load_explicit(&member->team->wants_offer, memory_order_relaxed)) offer_half(member);
  }
  leave_stack(member, &queue);
}

// Waits for an offer. False once neither thread has anything to scan.
static bool take_offer(Member *member, bool was_busy) {
  Team *team = member->team;
  pthread_mutex_lock(&team->lock);
  team->busy -= was_busy;
  while (team->offered.count == 0 && team->busy != 0) {
    team->wants_offer = true;
    if (member->helper != NULL) platform_helper_let_near(member->helper);
    pthread_cond_wait(&team->changed, &team->lock);
  }
  const WordVector emptied = member->stack;
  member->stack = team->offered;
  team->offered = emptied;
  const bool has_work = member->stack.count != 0;
  team->busy += has_work;
  pthread_cond_signal(&team->changed);
  pthread_mutex_unlock(&team->lock);
  return has_work;
}

static void help(void *member) {
  for (bool was_busy = false; take_offer(member, was_busy); was_busy = true) drain(member);
}

static int by_falling_address(const void *first, const void *second) {
  const Oop a = *(const Oop *)first;
  const Oop b = *(const Oop *)second;
  return (a < b) - (a > b);
}

// In an order that the threads' race has not decided, since ephemerons fire in it.
static void hand_back(Marker *marker, WordVector *left, const WordVector *more) {
  for (size_t i = 0; i < more->count; i++) word_vector_push(left, more->words[i]);
  if (left->count != 0)
    qsort(left->words, left->count / 2, 2 * sizeof *left->words, by_falling_address);
  for (size_t i = 0; i < left->count; i++) {
    if (left->words[i] != 0) word_vector_push(&marker->stack, left->words[i]);
  }
}

void shared_marking_run(Marker *marker) {
  HeapState *state = marker->state;
  const size_t region_count = regions_up_to(state, state->old.top);
  Team team = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .busy = 1};
  Member own = {&team, marker->heap, marker->stack, .regions = state->side.regions};
  Member other = {&team, marker->heap, .regions = calloc(region_count, sizeof(RegionSummary))};
  if (other.regions != NULL) own.helper = platform_helper_start(256 * KILOBYTE, help, &other);
  if (own.helper != NULL) {
    do drain(&own);
    while (take_offer(&own, true));
    platform_helper_join(own.helper);
    marker->stack = own.stack;
    hand_back(marker, &own.left, &other.left);
    for (size_t i = 0; i < region_count; i++) {
      if (other.regions[i].highest_referent != 0)
        region_note_referent(own.regions, ~other.regions[i].first_referrer,
                             other.regions[i].highest_referent);
    }
    state->statistics.shared_markings++;
  }
  free(other.regions);
  word_vector_free(&other.stack);
  word_vector_free(&other.left);
  word_vector_free(&own.left);
  word_vector_free(&team.offered);
  pthread_cond_destroy(&team.changed);
  pthread_mutex_destroy(&team.lock);
}
