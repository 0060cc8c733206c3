// A full collection's marking on two threads.
#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/memory/collector/phases.h"

// Wide and deep enough for both threads to get work, with all that they must leave to the marker.
TEST(two_threads_mark_what_one_would) {
  enum { LISTS = 3000, LENGTH = 40 };
  World world;
  Heap *heap = &world.heap;
  world_open(&world, (HeapOptions){.max_old_space_bytes = 64 * MEGABYTE, .always_cycles = true});
  heap_collect_full(heap);
  const size_t pairs_before = world_count_instances(&world, WORLD_PAIR);
  const Oop lists = world.roots[0] = world_new(&world, CLASS_INDEX_ARRAY, LISTS);
  for (size_t i = 0; i < LISTS; i++) {
    const Oop doomed = world_new_pair(&world, WORLD_PAIR, heap->nil_object, heap->nil_object);
    Oop list = world_new(&world, WORLD_WEAK, 1);
    heap_store(heap, list, 1, doomed);
    for (size_t n = 0; n < LENGTH; n++) list = world_new_pair(&world, WORLD_PAIR, list, lists);
    heap_store(heap, lists, i, list);
  }
  heap_collect_full(heap);
  for (size_t i = 1; i < LISTS; i += 2) {
    assert_int_equal(world_become(&world, object_slot(world.roots[0], i),
                                  object_slot(world.roots[0], i - 1), HEAP_BECOME_FORWARD),
                     HEAP_OK);
  }
  heap_collect_thoroughly(heap);
  assert_int_equal(heap_statistics(heap).shared_markings, heap_statistics(heap).full_collections);
  assert_int_equal(world_count_instances(&world, WORLD_PAIR) - pairs_before, LISTS / 2 * LENGTH);
  assert_int_equal(object_slot(world.roots[0], LISTS - 1), object_slot(world.roots[0], LISTS - 2));
  world_verify(&world);
  world_close(&world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(two_threads_mark_what_one_would)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
