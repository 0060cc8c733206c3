// Making and ending a heap, and its roots.
#include <stdio.h>
#include <stdlib.h>

#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define SMALLEST_EDEN (256 * KILOBYTE)
#define FIRST_EDEN (512 * KILOBYTE)  // A short run touches no more than this.
#define CACHE_FRIENDLY_EDEN (4 * MEGABYTE)
#define LARGEST_EDEN (16 * MEGABYTE)  // Promoting it whole takes a few milliseconds.
// Enough for any image's code. More is likelier to be data, whose death partial markings miss.
#define MOST_SETTLED (256 * MEGABYTE)
#define LARGEST_LIMIT ((size_t)1 << 42)
// Each index has its class, its instances' shape and a mark.
#define CLASS_TABLES_BYTES (CLASS_INDEX_LIMIT * (sizeof(Oop) + sizeof(uint32_t) + 1))

typedef struct Layout {
  size_t max_eden;
  size_t reserve;
  size_t limit;
} Layout;

// What the heap, its tables included, may take of the machine.
static size_t memory_allowance(size_t memory_limit, bool must_reserve) {
  size_t memory = size_min(memory_limit, platform_physical_memory() / 4 * 3);
  memory -= size_min(memory / 8, 96 * MEGABYTE);  // For code, stacks and C libraries.
  size_t data = platform_data_space_left();
  // The same, with the code zone's data and threads' stacks, which count although unused.
  data -= size_min(data / 8, 96 * MEGABYTE);
  memory = size_min(memory, size_beyond(data, CLASS_TABLES_BYTES));
  size_t addresses = platform_address_space_left();
  if (addresses == PLATFORM_NO_LIMIT) return memory;
  // Libraries, threads and the code zone reserve far more than they use. A heap that is mapped as
  // it fills can leave them what they turn out to need.
  addresses -= size_min(addresses / 2, (must_reserve ? 384 : 96) * MEGABYTE);
  return size_min(memory, size_beyond(addresses, CLASS_TABLES_BYTES));
}

static size_t survivor_bytes_for(size_t eden) { return round_up(eden / 4, 64 * KILOBYTE); }
static size_t young_bytes_for(size_t eden) { return eden + 3 * survivor_bytes_for(eden); }

static Layout plan_layout(const HeapOptions *options, uint64_t wanted_start) {
  const size_t memory_limit = platform_memory_limit();
  size_t allowance = memory_allowance(memory_limit, old_space_must_reserve(wanted_start));
  size_t asked = size_min(options->max_old_space_bytes, LARGEST_LIMIT);
  Layout layout;
  layout.max_eden =
      options->eden_bytes != 0
          ? size_min(options->eden_bytes, allowance / 8)
          : size_min(size_min(allowance / 32, asked ? asked / 8 : SIZE_MAX), LARGEST_EDEN);
  layout.max_eden = round_down(size_max(layout.max_eden, SMALLEST_EDEN), 64 * KILOBYTE);
  // A full collection tenures the whole nursery before it frees anything.
  layout.reserve = 2 * young_bytes_for(layout.max_eden) + size_min(allowance / 16, 32 * MEGABYTE);
  layout.limit =
      size_beyond(allowance - allowance / 24, layout.reserve + young_bytes_for(layout.max_eden));
  // A user may know of swap, but nobody gets past a ulimit or a control group.
  bool is_confined = platform_address_space_left() != PLATFORM_NO_LIMIT ||
                     platform_data_space_left() != PLATFORM_NO_LIMIT ||
                     memory_limit < platform_physical_memory();
  if (asked != 0) layout.limit = is_confined ? size_min(asked, layout.limit) : asked;
  return layout;
}

size_t heap_planned_limit(const HeapOptions *options, uint64_t wanted_start) {
  return plan_layout(options, wanted_start).limit;
}

static uint8_t *map_zeros(size_t bytes) {
  uint8_t *memory = platform_memory_reserve(NULL, bytes);
  if (memory == NULL || platform_memory_commit(memory, bytes)) return memory;
  platform_memory_release(memory, bytes);
  return NULL;
}

static void note_remembered_set_full(Barrier *barrier) {
  heap_request_collection((Heap *)((uint8_t *)barrier - offsetof(Heap, barrier)));
}

static bool open_nursery(Heap *heap, size_t max_eden) {
  Nursery *nursery = &heap->state->nursery;
  size_t bytes = young_bytes_for(max_eden) + LARGE_PAGE;
  uint8_t *memory = map_zeros(bytes);
  if (memory == NULL) return false;
  heap->barrier.young_start = (uint64_t)memory;
  heap->barrier.young_size = bytes;
  heap->barrier.note_full = note_remembered_set_full;
  heap->barrier.room = BARRIER_ROOM;
  barrier_notice_old_objects(&heap->barrier, false);
  nursery->increment_at = UINT64_MAX;
  nursery->most_work = heap->state->options.eden_bytes != 0 ? 0 : MOST_SCAVENGE_WORK;
  nursery->survivor_bytes = survivor_bytes_for(max_eden);
  nursery->eden_start = round_up(heap->barrier.young_start + nursery->survivor_bytes, LARGE_PAGE);
  nursery->eden_end = nursery->eden_start + max_eden + nursery->survivor_bytes;
  nursery->touched_end = nursery->eden_start;
  nursery->max_eden_bytes = nursery->largest_eden_bytes = max_eden;
  nursery->min_eden_bytes =
      heap->state->options.eden_bytes != 0 ? max_eden : size_min(max_eden, CACHE_FRIENDLY_EDEN);
  nursery->eden_bytes =
      heap->state->options.eden_bytes != 0 ? max_eden : size_min(max_eden, FIRST_EDEN);
  nursery->survivors = (AddressRange){nursery->eden_end, nursery->eden_end};
  // Under a hypervisor a large page's first use can stall for milliseconds, and a small eden gains
  // little from one. Allocation runs a little past that eden before each scavenge.
  const size_t small_pages = CACHE_FRIENDLY_EDEN + LARGE_PAGE;
  if (max_eden > small_pages) {
    platform_memory_prefer_large_pages(words_at(nursery->eden_start + small_pages),
                                       max_eden - small_pages);
  }
  heap->young_top = nursery->eden_start;
  return true;
}

static bool open_side_tables(Heap *heap) {
  SideTables *side = &heap->state->side;
  size_t capacity = heap->state->old.end - heap->state->old.start + REGION_BYTES;
  size_t cards = platform_round_up_to_pages(capacity >> CARD_SHIFT);
  size_t blocks = platform_round_up_to_pages((capacity >> BLOCK_SHIFT) * sizeof(uint64_t));
  size_t regions = platform_round_up_to_pages(capacity >> REGION_SHIFT);
  size_t young_blocks = (heap->barrier.young_size >> BLOCK_SHIFT) * sizeof(uint64_t);
  side->bytes = CLASS_TABLES_BYTES + cards + 2 * blocks +
                regions * (1 + sizeof(RegionSummary) + sizeof(uint32_t)) +
                platform_round_up_to_pages(young_blocks);
  side->memory = map_zeros(side->bytes);
  if (side->memory == NULL) return false;
  heap->class_table = (Oop *)side->memory;
  heap->instance_shapes = (uint32_t *)(heap->class_table + CLASS_INDEX_LIMIT);
  side->class_marks = (uint8_t *)(heap->instance_shapes + CLASS_INDEX_LIMIT);
  uint8_t *card_table = side->class_marks + CLASS_INDEX_LIMIT;
  side->forwarder_regions = card_table + cards;
  side->mark_bits = (uint64_t *)(side->forwarder_regions + regions);
  side->forwarding = side->mark_bits + blocks / sizeof(uint64_t);
  side->regions = (RegionSummary *)(side->forwarding + blocks / sizeof(uint64_t));
  side->region_notes = (uint32_t *)(side->regions + regions);
  side->young_heads = (uint64_t *)(side->region_notes + regions);
  heap->state->young_ephemerons =
      (Ephemerons){.start = heap->barrier.young_start, .heads = side->young_heads};
  heap->state->marker.ephemerons =
      (Ephemerons){.start = heap->state->old.start, .heads = side->forwarding};
  heap->barrier.card_base = (uint64_t)card_table - (heap->state->old.start >> CARD_SHIFT);
  return true;
}

bool heap_open(Heap *heap, const HeapOptions *options, uint64_t wanted_start, size_t bytes) {
  Layout layout = plan_layout(options, wanted_start);
  if (platform_address_space_left() != PLATFORM_NO_LIMIT) platform_spare_address_space();
  HeapState *state = calloc(1, sizeof *state);
  *heap = (Heap){.client = heap->client, .state = state};
  if (state == NULL) return false;
  state->options = *options;
  // A small address space may have no gap as large as the machine's memory.
  while (bytes <= layout.limit && layout.limit >= MEGABYTE &&
         !old_space_open(&state->old, wanted_start, layout.limit + layout.reserve)) {
    layout.limit /= 2;
  }
  if (state->old.start == 0 || !open_nursery(heap, layout.max_eden) || !open_side_tables(heap) ||
      old_space_extend(&state->old, bytes) == 0) {
    heap_destroy(heap);
    return false;
  }
  heap->nil_object = state->old.start;
  heap->false_object = heap->nil_object + OBJECT_MINIMUM_BYTES;
  heap->true_object = heap->false_object + OBJECT_MINIMUM_BYTES;
  heap->special_objects = heap->nil_object;
  state->budget.largest_limit = layout.limit;
  state->budget.chosen_limit = options->max_old_space_bytes;
  state->budget.reserve = layout.reserve;
  state->classes.end = state->classes.next_free = CLASS_INDEX_FIRST_FREE;
  state->instances.end = state->old.start;
  state->pacer.top_after_marking = state->old.top;
  state->hash_seed = 1;
  state->mark_stack_limit = size_max(layout.reserve / 32, 4096);
  budget_plan(heap);
  allocation_update_limit(heap);
  return true;
}

void heap_begin_settling(Heap *heap) { heap->state->old.settled_end = heap->state->old.top; }

void heap_end_settling(Heap *heap) {
  OldSpace *old = &heap->state->old;
  if (old->settled_end - old->start > MOST_SETTLED)
    old->settled_end =
        instance_index_span_start(&heap->state->instances, old->start + MOST_SETTLED);
}

void heap_reset_hidden_objects(Heap *heap) {
  Oop free_lists = object_lay_out(heap->nil_object + FREE_LISTS_OFFSET, CLASS_INDEX_HIDDEN_WORDS_64,
                                  FORMAT_WORDS_64, FREE_LISTS_SLOTS);
  memset(object_slots(free_lists), 0, FREE_LISTS_SLOTS * sizeof(Oop));
  Oop roots = object_lay_out(object_end(free_lists), CLASS_INDEX_HIDDEN_ARRAY, FORMAT_INDEXABLE,
                             HIDDEN_ROOTS_SLOTS);
  for (size_t i = 0; i < HIDDEN_ROOTS_SLOTS; i++) object_init_slot(roots, i, heap->nil_object);
}

bool heap_create(Heap *heap, const HeapOptions *options) {
  if (!heap_open(heap, options, USUAL_OLD_START, FIRST_OBJECTS_BYTES)) return false;
  for (uint32_t i = 0; i < 3; i++) {
    object_lay_out(heap->nil_object + i * OBJECT_MINIMUM_BYTES, CLASS_INDEX_FIRST_FREE + i,
                   FORMAT_EMPTY, 0);
  }
  heap->state->classes.end = heap->state->classes.next_free = CLASS_INDEX_FIRST_FREE + 3;
  heap_reset_hidden_objects(heap);
  return true;
}

void heap_destroy(Heap *heap) {
  HeapState *state = heap->state;
  if (state == NULL) return;
  if (state->old.start != 0) old_space_close(&state->old);
  if (heap->barrier.young_start != 0)
    platform_memory_release(words_at(heap->barrier.young_start), heap->barrier.young_size);
  if (state->side.memory != NULL) platform_memory_release(state->side.memory, state->side.bytes);
  WordVector *vectors[] = {
      &state->classes.young,
      &state->classes.aliases,
      &state->young_ephemerons.entries,
      &state->young_ephemerons.ready,
      &state->mourners.queue,
      &state->instances.spans,
      &heap->barrier.remembered,
      &state->spare_remembered,
      &state->work,
      &state->weak_objects,
      &state->written,
      &state->temporary_roots,
      &state->marker.stack,
      &state->marker.weak.objects,
      &state->marker.weak.doubtful,
      &state->marker.ephemerons.entries,
      &state->marker.ephemerons.ready,
      &state->marker.reshaped,
  };
  for (size_t i = 0; i < sizeof vectors / sizeof vectors[0]; i++) word_vector_free(vectors[i]);
  for (size_t i = 0; i < state->evacuator.candidate_count; i++)
    word_vector_free(&state->evacuator.candidates[i].slots);
  free(state->evacuator.candidates);
  free(state);
  *heap = (Heap){.client = heap->client};
}

void heap_die_of_exhaustion(Heap *heap) {
  fprintf(stderr,
          "fresnel: out of memory: the heap holds %zu MB, its limit is %zu MB, and the image went "
          "on allocating; free memory when told that space is low, or raise --maxOldSpaceSize\n",
          old_space_used(&heap->state->old) / MEGABYTE, heap->state->budget.limit / MEGABYTE);
  if (heap->client.out_of_memory != NULL) heap->client.out_of_memory(heap);
  exit(1);
}

// ---- Roots ----

void heap_push_root(Heap *heap, Oop *variable) {
  word_vector_push(&heap->state->temporary_roots, (uint64_t)variable);
}

void heap_pop_roots(Heap *heap, size_t count) { heap->state->temporary_roots.count -= count; }

void heap_visit_roots(Heap *heap, HeapVisitor *visitor) {
  HeapState *state = heap->state;
  heap_visit(visitor, &heap->special_objects);
  for (size_t i = 0; i < state->temporary_roots.count; i++) {
    heap_visit(visitor, words_at(state->temporary_roots.words[i]));
  }
  Mourners *mourners = &state->mourners;
  size_t first = mourners->first;
  if (visitor->pass == HEAP_PASS_SCAVENGE) first = size_max(first, mourners->first_young);
  mourners->first_young = mourners->queue.count;
  for (size_t i = mourners->queue.count; i-- > first;) {
    heap_visit(visitor, &mourners->queue.words[i]);
    if (heap_is_young(heap, mourners->queue.words[i])) mourners->first_young = i;
  }
  if (heap->client.visit_roots != NULL) heap->client.visit_roots(heap, visitor);
}

void heap_visit_weak_roots(Heap *heap, HeapVisitor *visitor) {
  if (heap->client.visit_weak_roots != NULL) heap->client.visit_weak_roots(heap, visitor);
}

void heap_visit_all_roots(Heap *heap, HeapVisitor *visitor) {
  for (uint32_t i = 0; i < heap->state->classes.end; i++)
    heap_visit(visitor, &heap->class_table[i]);
  heap_visit_roots(heap, visitor);
  heap_visit_weak_roots(heap, visitor);
}

size_t heap_strong_slot_count(const Heap *heap, Oop object) {
  Oop class_object = heap_class_at(heap, object_class_index(object));
  if (class_object == 0 || !oop_has_class_shape(class_object)) return 0;
  return size_min(class_fixed_slot_count(class_object), object_pointer_slot_count(object));
}
