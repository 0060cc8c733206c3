// Applies random operations to a heap and to a plain model of it, and compares the two after every
// collection, save and load.
//
//   heap_fuzzer FIRST_SEED SEED_COUNT
//
// With most seeds a cycle is always in progress, and its pauses come between the operations. With
// half of them, scavenges are cut short at random, and promote eden.
//
// A collection may keep garbage, so the model adopts each cleared weak slot and fired ephemeron
// after checking that it was allowed. Once full collections have settled, nothing may be left over.
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/unit/memory/world.h"
#include "vm/memory/collector/collector.h"
#include "vm/memory/heap/state.h"

enum { STEPS = 3000, NIL = 0 };

#define CHECK(condition) check(condition, #condition, __LINE__)

// The index of a node, or a SmallInteger, negated.
typedef int64_t Value;

typedef struct Contents {
  uint32_t class_index;
  bool has_fired;
  size_t first_slot;  // Slots before this one are not for the fuzzer.
  size_t count;       // Of slots, or of bytes.
  Value *slots;
  uint8_t filler;
} Contents;

typedef struct Node {
  Contents contents;
  Value replacement;  // Itself, until it is forwarded.
  uint32_t hash;
  bool is_pinned;
  Oop pinned_address;
  uint32_t strong_in;  // The last round in which it was strongly reachable,
  uint32_t seen_in;    // and in which it was matched with `object`.
  Oop object;
} Node;

typedef struct Reference {
  Value value;
  Oop oop;
} Reference;

static World world;
static Heap *const heap = &world.heap;
static Node nodes[STEPS + 1];
static Value node_count;
static Value roots[WORLD_ROOTS];
static uint32_t round_number;
static uint64_t seed;
static uint64_t generator;
static size_t objects_at_start;
static bool has_promoted, has_evacuated, has_marked_partly;

static void check(bool condition, const char *text, int line) {
  if (condition) return;
  fprintf(stderr, "seed %" PRIu64 ", line %d: %s\n", seed, line, text);
  abort();
}

static size_t below(size_t limit) { return world_random(&generator, limit); }

static Value resolve(Value value) {
  while (value > 0 && nodes[value].replacement != value) value = nodes[value].replacement;
  return value;
}

static bool is_weak_slot(const Contents *contents, size_t i) {
  return contents->class_index == WORLD_WEAK && i > 0;
}

static bool is_armed(const Contents *contents) {
  return contents->class_index == WORLD_EPHEMERON && !contents->has_fired;
}

static bool is_strong(Value value) { return value <= 0 || nodes[value].strong_in == round_number; }

// ---- Comparing ----

static void mark_strong(Value value) {
  value = resolve(value);
  if (is_strong(value)) return;
  nodes[value].strong_in = round_number;
  const Contents *contents = &nodes[value].contents;
  for (size_t i = 0; contents->slots != NULL && !is_armed(contents) && i < contents->count; i++) {
    if (!is_weak_slot(contents, i)) mark_strong(contents->slots[i]);
  }
}

// What no collection may take: reachable without a weak slot, or an ephemeron that has to fire.
static void find_strong_nodes(void) {
  round_number++;
  for (size_t i = 0; i < WORLD_ROOTS; i++) mark_strong(roots[i]);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (Value i = 1; i < node_count; i++) {
      const Contents *contents = &nodes[i].contents;
      if (is_strong(i) && is_armed(contents) && is_strong(resolve(contents->slots[0])) &&
          !is_strong(resolve(contents->slots[1]))) {
        mark_strong(contents->slots[1]);
        has_grown = true;
      }
    }
  }
}

static size_t times_mourned(Oop object) {
  const Mourners *mourners = &heap->state->mourners;
  size_t count = 0;
  for (size_t i = mourners->first; i < mourners->queue.count; i++)
    count += mourners->queue.words[i] == object;
  return count;
}

static void match_header(Node *node, Oop object) {
  Contents *contents = &node->contents;
  CHECK(object_class_index(object) == contents->class_index);
  CHECK(object_hash(object) == node->hash && object_is_pinned(object) == node->is_pinned);
  CHECK(node->pinned_address == 0 || node->pinned_address == object);
  if (is_armed(contents) && object_format(object) == FORMAT_FIXED) {
    CHECK(!is_strong(resolve(contents->slots[0])) && times_mourned(object) == 1);
    contents->has_fired = true;
  } else {
    CHECK(times_mourned(object) == 0);
  }
}

// Answers how many nodes it matched for the first time.
static size_t match(Value value, Oop oop) {
  value = resolve(value);
  CHECK(heap->has_forwarders || !oop_is_forwarder(oop));
  oop = object_follow(oop);
  if (value <= 0) {
    CHECK(oop == (value == NIL ? heap->nil_object : small_integer_from(-value)));
    return 0;
  }
  Node *node = &nodes[value];
  CHECK(oop_is_pointer(oop) && (node->seen_in != round_number || node->object == oop));
  if (node->seen_in == round_number) return 0;
  node->seen_in = round_number;
  node->object = oop;
  match_header(node, oop);
  Contents *contents = &node->contents;
  if (contents->slots == NULL) {
    CHECK(object_byte_count(oop) == contents->count);
    for (size_t i = 0; i < contents->count; i++) CHECK(object_bytes(oop)[i] == contents->filler);
    return 1;
  }
  CHECK(object_pointer_slot_count(oop) == contents->first_slot + contents->count);
  size_t matched = 1;
  for (size_t i = 0; i < contents->count; i++) {
    Oop held = object_slot(oop, contents->first_slot + i);
    if (is_weak_slot(contents, i) && held == heap->nil_object &&
        !is_strong(resolve(contents->slots[i])))
      contents->slots[i] = NIL;
    matched += match(contents->slots[i], held);
  }
  return matched;
}

static size_t count_objects(uint32_t class_index) {
  size_t count = 0;
  for (Oop object = heap_first_object(heap); object != 0; object = heap_next_object(heap, object)) {
    count += class_index == 0 || object_class_index(object) == class_index;
  }
  heap->state->evacuator.cycles_to_spare = 0;  // This walk has ended.
  return count;
}

// Answers whether any ephemeron had fired.
static bool compare(size_t *reachable) {
  world_verify(&world);
  *reachable = 0;
  for (size_t i = 0; i < WORLD_ROOTS; i++) *reachable += match(roots[i], world.roots[i]);
  bool had_mourners = false;
  while (heap_next_mourner(heap) != 0) had_mourners = true;
  return had_mourners;
}

static void collect_and_compare(void (*collect)(Heap *)) {
  size_t reachable = 0;
  find_strong_nodes();
  if (seed % 2 == 0) heap->state->nursery.most_work = below(4000);
  const HeapStatistics before = heap_statistics(heap);
  collect(heap);
  has_promoted |= heap_statistics(heap).promotions > before.promotions;
  has_evacuated |= heap_statistics(heap).evacuated_bytes > before.evacuated_bytes;
  has_marked_partly |= heap_statistics(heap).partial_markings > before.partial_markings;
  compare(&reachable);
}

static void settle(void) {
  size_t reachable = 0;
  do {
    find_strong_nodes();
    heap_collect_full(heap);
  } while (compare(&reachable));
  size_t strong = 0;
  for (Value i = 1; i < node_count; i++) strong += is_strong(i);
  CHECK(reachable == strong && count_objects(0) == objects_at_start + strong);
}

static void save_and_load(Heap *unused __attribute__((unused))) {
  const char *path = world_scratch_path("fuzz.image");
  world_save(&world, path);
  // Half the time another heap takes the usual address, so that the image is relocated.
  Heap squatter = {0};
  heap_destroy(heap);
  if (below(2) == 0) CHECK(heap_create(&squatter, &world.options));
  size_t stack_limit = below(2) == 0 ? 0 : SIZE_MAX;
  world_load(&world, path);
  heap->state->mark_stack_limit = stack_limit;
  heap_destroy(&squatter);
  unlink(path);
  for (Value i = 1; i < node_count; i++) nodes[i].pinned_address = 0;
}

// ---- Operations ----

static Reference pick(void) {
  size_t root = below(WORLD_ROOTS);
  Reference reference = {resolve(roots[root]), world.roots[root]};
  for (size_t depth = below(6); depth > 0 && reference.value > 0; depth--) {
    const Contents *contents = &nodes[reference.value].contents;
    if (contents->slots == NULL || contents->count == 0) break;
    size_t i = below(contents->count);
    if (resolve(contents->slots[i]) <= 0) continue;
    size_t slot = contents->first_slot + i;
    reference = (Reference){resolve(contents->slots[i]),
                            below(2) == 0 ? heap_fetch(heap, reference.oop, slot)
                                          : object_slot_followed(reference.oop, slot)};
  }
  return reference;
}

static void link_somewhere(Reference reference) {
  Reference holder = pick();
  const Contents *contents = holder.value > 0 ? &nodes[holder.value].contents : NULL;
  if (contents == NULL || contents->slots == NULL || contents->count == 0) {
    size_t root = below(WORLD_ROOTS);
    if (roots[root] > 0 && below(16) != 0) return;
    roots[root] = reference.value;
    world.roots[root] = reference.oop;
    return;
  }
  size_t i = below(contents->count);
  contents->slots[i] = reference.value;
  heap_store(heap, holder.oop, contents->first_slot + i, reference.oop);
}

// Mostly small, but also about the sizes at which the heap changes its ways.
static size_t random_size(void) {
  static const size_t edges[] = {30, 60, 250, CARD_MARKED_SLOTS - 4, 2000, 8190};
  return below(8) + (below(10) == 0 ? edges[below(sizeof edges / sizeof edges[0])] : 0);
}

static Oop make_object(Contents *contents, HeapPlacement placement) {
  size_t indexable = contents->count = random_size();
  switch (contents->class_index) {
    case WORLD_METHOD:
      contents->first_slot = METHOD_FIRST_LITERAL_SLOT;
      return world_new_method(&world, contents->count, 1 + below(40));
    case CLASS_INDEX_CONTEXT:
      contents->first_slot = CONTEXT_FIXED_SLOTS;
      indexable += below(16);
      break;
    case WORLD_BYTES:
      indexable = contents->count = indexable * 8 + below(8);
      break;
    case WORLD_WEAK:
      contents->count++;
      break;
    case WORLD_PAIR:
    case WORLD_EPHEMERON:
      contents->count = 2;
      indexable = 0;
      break;
    default:
      break;
  }
  Oop object = 0;
  CHECK(heap_instantiate(heap, heap_class_at(heap, contents->class_index), indexable, placement,
                         &object) == HEAP_OK);
  if (contents->class_index == CLASS_INDEX_CONTEXT) {
    object_init_slot(object, CONTEXT_STACK_POINTER, small_integer_from((int64_t)contents->count));
    for (size_t i = contents->count; i < indexable; i++)
      object_init_slot(object, CONTEXT_FIXED_SLOTS + i, 0xDEAD0);
  }
  return object;
}

static void allocate(void) {
  static const uint32_t classes[] = {CLASS_INDEX_ARRAY, CLASS_INDEX_ARRAY, CLASS_INDEX_CONTEXT,
                                     WORLD_PAIR,        WORLD_WEAK,        WORLD_EPHEMERON,
                                     WORLD_EPHEMERON,   WORLD_BYTES,       WORLD_METHOD};
  Node *node = &nodes[node_count];
  *node = (Node){.contents.class_index = classes[below(sizeof classes / sizeof classes[0])],
                 .replacement = node_count};
  Contents *contents = &node->contents;
  Oop object = make_object(contents, below(10) == 0 ? (HeapPlacement)below(3) : HEAP_ANYWHERE);
  node->is_pinned = object_is_pinned(object);
  node->pinned_address = node->is_pinned ? object : 0;
  if (contents->class_index == WORLD_BYTES) {
    for (size_t i = 0; i < contents->count; i++) CHECK(object_bytes(object)[i] == 0);
    contents->filler = (uint8_t)below(256);
    memset(object_bytes(object), contents->filler, contents->count);
  } else {
    contents->slots = calloc(contents->count + 1, sizeof(Value));
    for (size_t filled = size_min(contents->count, 2); filled > 0; filled--) {
      Reference held = pick();
      size_t i = below(contents->count);
      contents->slots[i] = held.value;
      object_init_slot(object, contents->first_slot + i, held.oop);
    }
  }
  link_somewhere((Reference){node_count++, object});
}

static void become(void) {
  Reference source = pick();
  Reference target = below(30) == 0 ? (Reference){-7, small_integer_from(7)} : pick();
  HeapBecome kind = (HeapBecome)below(3);
  HeapStatus status = world_become(&world, source.oop, target.oop, kind);
  bool is_refused =
      source.value <= 0 || nodes[source.value].is_pinned ||
      (kind == HEAP_BECOME_SWAP && (target.value <= 0 || nodes[target.value].is_pinned)) ||
      (kind == HEAP_BECOME_FORWARD_COPY_HASH && target.value < 0);
  CHECK((status != HEAP_OK) == is_refused);
  if (is_refused) return;
  if (kind == HEAP_BECOME_SWAP) {
    Contents contents = nodes[source.value].contents;
    nodes[source.value].contents = nodes[target.value].contents;
    nodes[target.value].contents = contents;
    return;
  }
  nodes[source.value].replacement = target.value;
  if (kind == HEAP_BECOME_FORWARD_COPY_HASH && target.value > 0)
    nodes[target.value].hash = nodes[source.value].hash;
}

static void pin_or_hash(void) {
  Reference reference = pick();
  if (reference.value <= 0) return;
  Node *node = &nodes[reference.value];
  if (below(2) == 0) {
    uint32_t hash = heap_identity_hash(heap, reference.oop);
    CHECK(hash != 0 && (node->hash == 0 || node->hash == hash));
    node->hash = hash;
    return;
  }
  if (node->is_pinned) heap_unpin(reference.oop);
  node->is_pinned = !node->is_pinned;
  node->pinned_address = node->is_pinned ? heap_pin(heap, reference.oop) : 0;
}

// As loading would, but with garbage, and far more often.
static void make_all_settled(void) {
  if (cycle_is_running(heap->state)) return;
  old_space_forget_holes(&heap->state->old);
  heap_begin_settling(heap);
  heap->state->has_settled_forwarders = heap->state->has_old_forwarders;
}

static void step(void) {
  // A forwarder among the settled objects would rule out partial markings.
  const bool settles = seed % 4 == 0;
  if (settles && below(20) == 0) make_all_settled();
  size_t choice = below(1000);
  if (choice < 600) {
    allocate();
  } else if (choice < 850) {
    link_somewhere(below(8) == 0 ? (Reference){-3, small_integer_from(3)} : pick());
  } else if (choice < 900) {
    if (!settles || below(20) == 0) become();
  } else if (choice < 960) {
    pin_or_hash();
  } else if (choice < 970) {
    uint32_t class_index = below(2) == 0 ? WORLD_PAIR : WORLD_METHOD;
    CHECK(world_count_instances(&world, class_index) == count_objects(class_index));
  } else if (choice < 993) {
    collect_and_compare(below(2) == 0 ? heap_scavenge : heap_collect);
  } else if (choice < 997) {
    collect_and_compare(below(2) == 0 ? heap_collect_full : heap_collect_thoroughly);
  } else if (choice < 999) {
    settle();
  } else if (below(3) == 0) {
    collect_and_compare(save_and_load);
  }
  if (world.options.always_cycles && below(4) == 0) collect_and_compare(heap_advance_cycle);
  if (heap->collection_requested && below(4) == 0) collect_and_compare(heap_collect);
}

static void run(void) {
  generator = seed * UINT64_C(0x9E3779B97F4A7C15) | 1;
  world_open(&world, (HeapOptions){.eden_bytes = 256 * KILOBYTE,
                                   .max_old_space_bytes = 256 * MEGABYTE,
                                   .always_cycles = seed % 3 != 0});
  objects_at_start = count_objects(0);
  node_count = 1;
  memset(roots, 0, sizeof roots);
  for (size_t i = 0; i < STEPS; i++) step();
  settle();
  for (Value i = 1; i < node_count; i++) free(nodes[i].contents.slots);
  world_close(&world);
}

int main(int count, char **arguments) {
  if (count != 3) {
    fputs("usage: heap_fuzzer FIRST_SEED SEED_COUNT\n", stderr);
    return 2;
  }
  uint64_t first = strtoull(arguments[1], NULL, 10);
  uint64_t seeds = strtoull(arguments[2], NULL, 10);
  for (seed = first; seed < first + seeds; seed++) run();
  CHECK(seeds < 12 || (has_promoted && has_evacuated && has_marked_partly));
  rmdir(world_scratch_path(""));
  printf("%" PRIu64 " seeds agree with the model\n", seeds);
  return 0;
}
