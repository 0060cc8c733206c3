// Dominators of random graphs, against their definition.
#include "vm/insight/heap/graph.h"

#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"

enum { OBJECTS = 40, MOST_SLOTS = 4, GRAPHS = 600 };

static World world;

// Sets a bit for each number that can be reached without passing through `avoided`.
static void reach(const Graph *graph, Oop object, Oop avoided, uint64_t *reached) {
  if (!graph_is_reference(graph, object) || object == avoided) return;
  const uint64_t bit = UINT64_C(1) << graph_number_of(graph, object);
  if ((*reached & bit) != 0) return;
  *reached |= bit;
  for (size_t i = 0; i < object_slot_count(object); i++)
    reach(graph, object_slot(object, i), avoided, reached);
}

static uint64_t reached_without(const Graph *graph, const WordVector *roots, Oop avoided) {
  uint64_t reached = 0;
  for (size_t i = 0; i < roots->count; i++) reach(graph, roots->words[i], avoided, &reached);
  return reached;
}

static uint64_t dominated_by(const Graph *graph, uint32_t dominator) {
  uint64_t dominated = UINT64_C(1) << dominator;
  for (uint32_t number = dominator + 1; number < graph->end; number++)
    dominated |= (dominated >> graph->dominators[number] & 1) << number;
  return dominated;
}

// References to near neighbours make deep trees, and the others make loops with several entries.
static void make_objects(uint64_t *seed, WordVector *roots) {
  Oop objects[OBJECTS];
  for (int i = 0; i < OBJECTS; i++) {
    objects[i] = heap_try_allocate(&world.heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE,
                                   1 + world_random(seed, MOST_SLOTS), HEAP_OLD);
  }
  const uint64_t far_odds = 1 + world_random(seed, 8);
  for (uint64_t i = 0; i < OBJECTS; i++) {
    for (size_t slot = 0; slot < object_slot_count(objects[i]); slot++) {
      const uint64_t step = world_random(seed, far_odds) == 0 ? world_random(seed, OBJECTS)
                                                              : OBJECTS - 1 + world_random(seed, 5);
      object_init_slot(
          objects[i], slot,
          world_random(seed, 6) == 0 ? world.heap.nil_object : objects[(i + step) % OBJECTS]);
    }
  }
  for (uint64_t count = 1 + world_random(seed, 4) / 2; count > 0; count--)
    word_vector_push(roots, objects[world_random(seed, OBJECTS)]);
}

TEST(an_object_dominates_just_what_cannot_be_reached_without_it) {
  world_open(&world, (HeapOptions){0});
  uint64_t seed = 1, deep_dominators = 0;
  for (int i = 0; i < GRAPHS; i++) {
    WordVector roots = {0};
    make_objects(&seed, &roots);
    Graph graph;
    assert_null(graph_create(&graph, &world.heap));
    assert_true(graph_search(&graph, &roots));
    const uint64_t all = reached_without(&graph, &roots, 0);
    assert_int_equal(all, (UINT64_C(1) << graph.end) - 2);
    for (uint32_t number = 1; number < graph.end; number++) {
      assert_int_equal(dominated_by(&graph, number),
                       all & ~reached_without(&graph, &roots, graph_object(&graph, number)));
      deep_dominators += graph.dominators[number] > 1;
    }
    graph_destroy(&graph);
    word_vector_free(&roots);
  }
  assert_true(deep_dominators > GRAPHS);
  world_close(&world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_object_dominates_just_what_cannot_be_reached_without_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
