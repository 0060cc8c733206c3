// Walking the heap for the image. Pharo asks for the instances of many rare classes, at start-up
// and whenever a class changes, so old space has an index by which most of it can be skipped. The
// loader builds it, it is cut back to what a collection leaves alone, and a search extends it.
#include "vm/memory/heap/state.h"

enum { SPAN_WORDS = 1 + SPAN_FILTER_WORDS, PREFETCH_BYTES = 1024 };

// ---- The index ----

uint64_t *instance_index_add_span(InstanceIndex *index, uint64_t start) {
  word_vector_push(&index->spans, start);
  for (size_t i = 0; i < SPAN_FILTER_WORDS; i++) word_vector_push(&index->spans, 0);
  return index->spans.words + index->spans.count - SPAN_FILTER_WORDS;
}

// The offset in `spans` of the span that holds an indexed address.
static size_t span_at(const InstanceIndex *index, uint64_t address) {
  size_t low = 0;
  size_t high = index->spans.count / SPAN_WORDS;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (index->spans.words[middle * SPAN_WORDS] <= address) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low * SPAN_WORDS;
}

uint64_t instance_index_span_start(const InstanceIndex *index, uint64_t address) {
  return index->spans.words[span_at(index, address)];
}

void instance_index_cut(HeapState *state, uint64_t address) {
  InstanceIndex *index = &state->instances;
  if (address >= index->end) return;
  index->spans.count = span_at(index, address);
  index->end = index->spans.words[index->spans.count];
  if (index->spans.count == 0) word_vector_reset(&index->spans);
}

void instance_index_note_change(HeapState *state, uint64_t address) {
  InstanceIndex *index = &state->instances;
  if (address < state->old.start || address >= index->end) return;
  memset(index->spans.words + span_at(index, address) + 1, 0xFF,
         SPAN_FILTER_WORDS * sizeof(uint64_t));
}

// By whole spans, until it holds `last` or too little is left for another.
static void extend_index(HeapState *state, uint64_t last) {
  InstanceIndex *index = &state->instances;
  uint64_t address = index->end;
  while (address <= last && state->old.top - address > SPAN_BYTES) {
    uint64_t *filter = instance_index_add_span(index, address);
    for (uint64_t end = address + SPAN_BYTES; address < end;) {
      __builtin_prefetch(words_at(address + PREFETCH_BYTES));
      Oop object = object_starting_at(address);
      span_filter_add(filter, object_class_index(object));
      address = object_end(object);
    }
  }
  index->end = address;
}

static uint64_t end_of_span(const InstanceIndex *index, size_t offset) {
  return offset + SPAN_WORDS < index->spans.count ? index->spans.words[offset + SPAN_WORDS]
                                                  : index->end;
}

uint64_t instance_index_span_end(HeapState *state, uint64_t address) {
  const InstanceIndex *index = &state->instances;
  extend_index(state, address);
  return address < index->end ? end_of_span(index, span_at(index, address)) : state->old.top;
}

// ---- Searching ----

typedef struct Search {
  const Oop *class_table;
  Oop class_object;  // 0 for every object.
  // Answers whether to go on.
  bool (*found)(void *context, Oop object);
  void *context;
} Search;

static bool search_range(const Search *search, uint64_t address, uint64_t end) {
  while (address < end) {
    __builtin_prefetch(words_at(address + PREFETCH_BYTES));
    Oop object = object_starting_at(address);
    address = object_end(object);
    uint32_t class_index = object_class_index(object);
    if ((search->class_object == 0 || search->class_table[class_index] == search->class_object) &&
        class_index > CLASS_INDEX_LAST_HIDDEN && !search->found(search->context, object)) {
      return false;
    }
  }
  return true;
}

static bool filter_has_bit(const uint64_t *filter, uint32_t bit) {
  return (filter[bit / 64] >> (bit % 64)) & 1;
}

static bool filter_admits_any(const uint64_t *filter, const WordVector *indices) {
  for (size_t i = 0; i < indices->count; i++) {
    if (filter_has_bit(filter, span_filter_bit((uint32_t)indices->words[i], false)) &&
        filter_has_bit(filter, span_filter_bit((uint32_t)indices->words[i], true)))
      return true;
  }
  return false;
}

static bool search_index(const Heap *heap, const Search *search, uint64_t from) {
  const InstanceIndex *index = &heap->state->instances;
  WordVector indices = {0};
  class_table_indices_of(heap, search->class_object, &indices);
  bool goes_on = true;
  for (size_t offset = span_at(index, from); goes_on && offset < index->spans.count;
       offset += SPAN_WORDS) {
    const uint64_t *span = index->spans.words + offset;
    goes_on = !filter_admits_any(span + 1, &indices) ||
              search_range(search, size_max(span[0], from), end_of_span(index, offset));
  }
  word_vector_free(&indices);
  return goes_on;
}

// Everything after the object `after`, or from the start if that is 0.
static void search_heap(const Heap *heap, const Search *search, Oop after) {
  sweeper_finish(heap->state);  // What a marking found dead must never be handed out.
  AddressRange ranges[HEAP_RANGES];
  heap_ranges(heap, ranges);
  size_t first = 0;
  if (after != 0) {
    while (after < ranges[first].start || after >= ranges[first].end) first++;
    ranges[first].start = object_end(after);
  }
  if (first == 0 && search->class_object != 0 && ranges[0].start < heap->state->instances.end) {
    if (!search_index(heap, search, ranges[0].start)) return;
    ranges[0].start = heap->state->instances.end;
  }
  for (size_t i = first; i < HEAP_RANGES; i++) {
    if (!search_range(search, ranges[i].start, ranges[i].end)) return;
  }
}

static void search_instances(Heap *heap, const Search *search, Oop after) {
  if (oop_is_immediate(search->class_object) || !class_table_contains(heap, search->class_object))
    return;
  sweeper_finish(heap->state);
  extend_index(heap->state, heap->state->old.top);
  search_heap(heap, search, after);
}

void enumeration_each_instance(Heap *heap, Oop class_object,
                               bool (*found)(void *context, Oop object), void *context) {
  search_instances(heap, &(Search){heap->class_table, class_object, found, context}, 0);
}

static bool take_first(void *context, Oop object) {
  *(Oop *)context = object;
  return false;
}

// For the rest of this cycle and all of the next, since the walk may go on.
static void keep_order(HeapState *state) { state->evacuator.cycles_to_spare = 2; }

Oop heap_first_object(const Heap *heap) { return heap->nil_object; }

Oop heap_next_object(const Heap *heap, Oop object) {
  keep_order(heap->state);
  Oop next = 0;
  search_heap(heap, &(Search){.found = take_first, .context = &next}, object);
  return next;
}

Oop heap_next_instance(Heap *heap, Oop class_object, Oop object) {
  keep_order(heap->state);
  Oop next = 0;
  search_instances(heap, &(Search){heap->class_table, class_object, take_first, &next}, object);
  return next;
}

typedef struct Action {
  void (*function)(void *context, Oop instance);
  void *context;
} Action;

static bool act(void *context, Oop object) {
  Action *action = context;
  action->function(action->context, object);
  return true;
}

void heap_each_instance(Heap *heap, Oop class_object, void (*action)(void *context, Oop instance),
                        void *context) {
  enumeration_each_instance(heap, class_object, act, &(Action){action, context});
}

// Leaves the capacity reached, and the count one beyond it, if the C heap runs out.
static bool gather(void *context, Oop object) {
  WordVector *found = context;
  bool has_room = found->count < found->capacity || word_vector_try_grow(found);
  if (has_room) found->words[found->count] = object;
  found->count++;
  return has_room;
}

static Oop array_of(Heap *heap, WordVector *found) {
  Oop array = found->count > found->capacity
                  ? 0
                  : heap_try_allocate(heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, found->count,
                                      HEAP_ANYWHERE);
  if (array != 0 && found->count != 0)
    memcpy(object_slots(array), found->words, found->count * sizeof(Oop));
  word_vector_free(found);
  return array;
}

Oop heap_all_instances(Heap *heap, Oop class_object) {
  WordVector found = {0};
  enumeration_each_instance(heap, class_object, gather, &found);
  return array_of(heap, &found);
}

Oop heap_all_objects(Heap *heap) {
  WordVector found = {0};
  search_heap(heap, &(Search){.found = gather, .context = &found}, 0);
  return array_of(heap, &found);
}
