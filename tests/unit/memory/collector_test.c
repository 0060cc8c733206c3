// Collections, the sizes that they choose, and running out of memory.
#include "vm/memory/collector/collector.h"
#include "platform/virtual_memory.h"
#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/memory/heap/state.h"

static World world;
static Heap *const heap = &world.heap;

static int open_world(void **state __attribute__((unused))) {
  world_open(&world, (HeapOptions){.max_old_space_bytes = 256 * MEGABYTE});
  return 0;
}

static int close_world(void **state __attribute__((unused))) {
  world_verify(&world);
  world_close(&world);
  return 0;
}

static void reopen(HeapOptions options) {
  world_close(&world);
  world_open(&world, options);
}

static void push(size_t root, Oop link) {
  object_init_slot(link, 0, world.roots[root]);
  world.roots[root] = link;
  heap_collect_if_requested(heap);
}

static size_t length_of(Oop list) {
  size_t length = 0;
  for (; list != heap->nil_object; list = object_slot(list, 0)) length++;
  return length;
}

TEST(an_object_is_tenured_by_its_second_scavenge) {
  Oop object = heap_new_array(heap, 1);
  heap_push_root(heap, &object);
  heap_scavenge(heap);
  assert_true(heap_is_young(heap, object));
  heap_scavenge(heap);
  assert_false(heap_is_young(heap, object) || object_has_flag(object, HEADER_REMEMBERED));
  heap_pop_roots(heap, 1);
}

TEST(a_large_array_is_scanned_only_where_it_was_written) {
  world.roots[0] = heap_new_array(heap, 100000);
  heap_collect_full(heap);
  Oop array = world.roots[0];
  heap_store(heap, array, 50000, heap_new_array(heap, 7));
  assert_false(object_has_flag(array, HEADER_REMEMBERED));
  // As machine code does it, once the array has a dirty card.
  Oop *slot = object_slots(array) + 70000;
  *slot = heap_new_array(heap, 8);
  *barrier_card(&heap->barrier, (uint64_t)slot) = barrier_card_for_only(slot);
  Oop unnoticed = heap_new_array(heap, 9);
  object_init_slot(array, 20000, unnoticed);
  heap_scavenge(heap);
  assert_int_equal(object_slot(array, 20000), unnoticed);
  object_init_slot(array, 20000, heap->nil_object);
  heap_scavenge(heap);
  assert_int_equal(object_slot_count(object_slot(array, 50000)), 7);
  assert_int_equal(object_slot_count(*slot), 8);
  assert_int_equal(heap_statistics(heap).remembered_objects, 0);
}

TEST(a_card_that_is_written_twice_keeps_both_objects) {
  world.roots[0] = heap_new_array(heap, 100000);
  heap_collect_full(heap);
  for (size_t i = 0; i < 100000; i += 997) {
    heap_store(heap, world.roots[0], i, heap_new_array(heap, 3));
    if (i % 2 == 0) heap_store(heap, world.roots[0], i + 1, heap_new_array(heap, 4));
  }
  heap_scavenge(heap);
  heap_scavenge(heap);
  for (size_t i = 0; i < 100000; i += 997) {
    assert_false(heap_is_young(heap, object_slot(world.roots[0], i)));
    assert_false(heap_is_young(heap, object_slot(world.roots[0], i + 1)));
    assert_int_equal(object_slot_count(object_slot(world.roots[0], i)), 3);
    assert_int_equal(object_slot_count(object_slot(world.roots[0], i + 1)), i % 2 == 0 ? 4 : 0);
  }
}

TEST(weak_slots_and_roots_are_cleared_by_either_collector) {
  for (int is_old = 0; is_old < 2; is_old++) {
    Oop weak = world.roots[0] = world_new(&world, WORLD_WEAK, 2);
    for (size_t i = 0; i < 3; i++)
      object_init_slot(weak, i, world.roots[1 + i] = heap_new_array(heap, i));
    world.weak_root = world.roots[3];
    if (is_old) heap_collect_full(heap);
    world.roots[1] = world.roots[3] = heap->nil_object;
    world.finalization_signals = 0;
    (is_old ? heap_collect_full : heap_scavenge)(heap);
    assert_true(oop_is_array(object_slot(world.roots[0], 0)));
    assert_int_equal(object_slot(world.roots[0], 1), world.roots[2]);
    assert_int_equal(object_slot(world.roots[0], 2), heap->nil_object);
    assert_int_equal(world.weak_root, 0);
    assert_int_equal(world.finalization_signals, 1);
  }
}

enum { CHAIN = 100000 };

// Each value is the next key, and the array lists them so that a scan meets the last first.
static void chain_ephemerons(bool is_nested) {
  Oop all = world.roots[0] = heap_new_array(heap, CHAIN);
  Oop key = heap_new_array(heap, 0);
  for (size_t i = 0; i < CHAIN; i++) {
    Oop value = is_nested && i != 0 ? object_slot(all, i - 1) : key;
    key = heap_new_array(heap, 0);
    object_init_slot(all, i, world_new_pair(&world, WORLD_EPHEMERON, key, value));
  }
  world.roots[1] = key;
  if (is_nested) world.roots[0] = object_slot(all, CHAIN - 1);
}

static size_t count_mourners(void) {
  size_t count = 0;
  for (Oop mourner; (mourner = heap_next_mourner(heap)) != 0; count++) {
    assert_int_equal(object_format(mourner), FORMAT_FIXED);
    assert_int_equal(object_hash(mourner), 0);
    heap_identity_hash(heap, mourner);
  }
  return count;
}

// A collector that took quadratic time would need hours for these two.
TEST(chained_ephemerons_live_together_and_each_fires_once) {
  for (int is_old = 0; is_old < 2; is_old++) {
    chain_ephemerons(false);
    (is_old ? heap_collect_full : heap_scavenge)(heap);
    if (is_old) heap_collect_full(heap);
    assert_int_equal(count_mourners(), 0);
    world.roots[1] = heap->nil_object;
    heap_collect_full(heap);
    assert_int_equal(count_mourners(), CHAIN);
    heap_collect_full(heap);
    assert_int_equal(count_mourners(), 0);
  }
}

TEST(ephemerons_found_only_through_fired_ones_fire_in_the_same_collection) {
  chain_ephemerons(true);
  world.roots[1] = heap->nil_object;
  heap_scavenge(heap);
  assert_int_equal(count_mourners(), CHAIN);
}

TEST(marking_finishes_when_its_stack_cannot_grow) {
  for (size_t i = 0; i < 5000; i++) {
    Oop link = heap_new_array(heap, 3);
    object_init_slot(link, 1, heap_new_array(heap, 300));
    push(0, link);
  }
  heap_collect_full(heap);
  size_t used = heap_statistics(heap).old_used_bytes;
  word_vector_free(&heap->state->marker.stack);
  heap->state->mark_stack_limit = 1;
  heap_collect_full(heap);
  assert_int_equal(length_of(world.roots[0]), 5000);
  assert_int_equal(heap_statistics(heap).old_used_bytes, used);
}

TEST(the_hole_below_a_pinned_object_is_used_again) {
  world.roots[0] = world_new(&world, WORLD_BYTES, 16 * MEGABYTE);
  Oop pinned = world.roots[1] = heap_pin(heap, heap_new_array(heap, 2));
  world.roots[0] = heap->nil_object;
  heap_collect_full(heap);
  assert_int_equal(world.roots[1], pinned);
  assert_in_range(heap_statistics(heap).old_used_bytes, 1, MEGABYTE);
  for (size_t i = 0; i < 100000; i++) push(0, heap_new_array(heap, 4));
  heap_collect_full(heap);
  assert_int_equal(heap->state->old.top, object_end(pinned));
}

static void grow_eden(void) {
  while (heap_statistics(heap).eden_bytes < 16 * MEGABYTE) {
    assert_in_range(heap_statistics(heap).scavenges, 0, 30);
    heap_new_array(heap, 1000);
    push(0, heap_new_array(heap, 100));
  }
}

TEST(eden_stays_small_enough_for_a_short_scavenge) {
  while (heap_statistics(heap).scavenges < 40) {
    heap_new_array(heap, 1);
    push(0, heap_new_array(heap, 1));
    assert_in_range(heap_statistics(heap).eden_bytes, 1, 6 * MEGABYTE);
  }
  assert_int_equal(heap_statistics(heap).promotions, 0);
}

TEST(a_large_eden_that_suddenly_survives_is_promoted_whole) {
  grow_eden();
  world.roots[0] = heap->nil_object;
  const Oop key = world.roots[1] = heap_new_array(heap, 0);
  world.roots[2] = world_new_pair(&world, WORLD_EPHEMERON, key, key);
  const uint64_t copied_before = heap_statistics(heap).tenured_objects;
  size_t length = 0;
  for (; heap_statistics(heap).promotions == 0; length++) {
    assert_in_range(length, 0, 4000000);
    push(0, heap_new_array(heap, 1));
  }
  assert_int_equal(length_of(world.roots[0]), length);
  assert_in_range(heap_statistics(heap).tenured_objects - copied_before, 0, length / 2);
  assert_int_equal(heap_statistics(heap).eden_bytes, MEGABYTE);
  assert_int_equal(object_slot(world.roots[2], EPHEMERON_KEY), world.roots[1]);
  assert_int_equal(heap_next_mourner(heap), 0);
}

TEST(eden_is_large_only_while_some_objects_survive_and_some_die) {
  assert_in_range(heap_statistics(heap).eden_bytes, 1, MEGABYTE);
  while (heap_statistics(heap).scavenges < 6) push(0, heap_new_array(heap, 100));
  assert_int_equal(heap_statistics(heap).eden_bytes, MEGABYTE);
  grow_eden();
  while (heap_statistics(heap).scavenges < 90) {
    heap_try_allocate(heap, WORLD_BYTES, FORMAT_BYTES, 4000, HEAP_ANYWHERE);
    heap_collect_if_requested(heap);
  }
  assert_int_equal(heap_statistics(heap).eden_bytes, 4 * MEGABYTE);
}

TEST(a_full_collection_gives_memory_back) {
  size_t resident = platform_resident_memory();
  for (size_t i = 0; i < 10; i++) {
    Oop link = heap_new_array(heap, 2);
    object_init_slot(link, 1, world_new(&world, WORLD_BYTES, 15 * MEGABYTE));
    memset(object_bytes(object_slot(link, 1)), 1, 15 * MEGABYTE);
    push(0, link);
  }
  assert_true(platform_resident_memory() > resident + 100 * MEGABYTE);
  world.roots[0] = heap->nil_object;
  heap_collect_full(heap);
  assert_true(platform_resident_memory() < resident + 50 * MEGABYTE);
}

TEST(stress_asks_for_a_collection_every_so_many_allocations) {
  reopen(
      (HeapOptions){.stress_interval = 10, .verify = true, .max_old_space_bytes = 16 * MEGABYTE});
  for (size_t i = 0; i < 400; i++) push(0, heap_new_array(heap, 1));
  HeapStatistics statistics = heap_statistics(heap);
  assert_int_equal(statistics.scavenges + statistics.full_collections - 1, 40);
  assert_true(statistics.full_collections > 1);
}

static HeapStatus try_link(void) {
  Oop link = 0;
  HeapStatus status =
      heap_instantiate(heap, heap_class_at(heap, CLASS_INDEX_ARRAY), 20, HEAP_ANYWHERE, &link);
  if (status == HEAP_OK) push(0, link);
  return status;
}

TEST(a_small_request_is_refused_until_the_image_has_retried) {
  reopen((HeapOptions){.max_old_space_bytes = 8 * MEGABYTE});
  for (int round = 0; round < 2; round++) {
    heap_set_low_space_threshold(heap, 400000);
    while (try_link() == HEAP_OK) continue;
    assert_in_range(heap_statistics(heap).old_used_bytes, 7 * MEGABYTE, 10 * MEGABYTE);
    world_new(&world, WORLD_PAIR, 0);
    assert_int_equal(try_link(), HEAP_NO_MEMORY);
    heap_collect_for_image(heap);
    assert_int_equal(heap_available_bytes(heap), 0);
    assert_true(round == 0 ? try_link() == HEAP_NO_MEMORY : !heap_grow(heap, 1));
    for (size_t i = 0; i < 5000; i++) assert_int_equal(try_link(), HEAP_OK);
    assert_int_equal(world.low_space_signals, 0);
    world.roots[0] = heap->nil_object;
    heap_collect_full(heap);
    assert_true(heap_grow(heap, 7 * MEGABYTE));
  }
}

TEST(growth_that_cannot_be_refused_signals_low_space_once) {
  reopen((HeapOptions){.max_old_space_bytes = 8 * MEGABYTE});
  heap_set_low_space_threshold(heap, 400000);
  while (world.low_space_signals == 0)
    push(0, heap_allocate_small(heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, 1));
  assert_in_range(heap_statistics(heap).old_used_bytes, 7 * MEGABYTE, 12 * MEGABYTE);
  for (size_t i = 0; i < 5000; i++) assert_int_equal(try_link(), HEAP_OK);
  heap_collect_full(heap);
  assert_int_equal(world.low_space_signals, 1);
}

TEST(a_generous_threshold_is_signalled_well_before_the_limit) {
  heap_set_max_old_space(heap, 64 * MEGABYTE);
  heap_set_low_space_threshold(heap, 60 * MEGABYTE);
  while (world.low_space_signals == 0) assert_int_equal(try_link(), HEAP_OK);
  assert_in_range(heap_statistics(heap).old_used_bytes, 4 * MEGABYTE, 32 * MEGABYTE);
}

TEST(a_large_request_succeeds_once_the_garbage_is_gone) {
  assert_int_not_equal(heap_new_bits(heap, WORLD_BYTES, FORMAT_BYTES, 200 * MEGABYTE), 0);
  assert_int_equal(heap_new_bits(heap, WORLD_BYTES, FORMAT_BYTES, 100 * MEGABYTE), 0);
  heap_collect_if_requested(heap);
  assert_int_not_equal(heap_new_bits(heap, WORLD_BYTES, FORMAT_BYTES, 100 * MEGABYTE), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(an_object_is_tenured_by_its_second_scavenge),
      CASE(a_large_array_is_scanned_only_where_it_was_written),
      CASE(a_card_that_is_written_twice_keeps_both_objects),
      CASE(weak_slots_and_roots_are_cleared_by_either_collector),
      CASE(chained_ephemerons_live_together_and_each_fires_once),
      CASE(ephemerons_found_only_through_fired_ones_fire_in_the_same_collection),
      CASE(marking_finishes_when_its_stack_cannot_grow),
      CASE(the_hole_below_a_pinned_object_is_used_again),
      CASE(eden_stays_small_enough_for_a_short_scavenge),
      CASE(a_large_eden_that_suddenly_survives_is_promoted_whole),
      CASE(eden_is_large_only_while_some_objects_survive_and_some_die),
      CASE(a_full_collection_gives_memory_back),
      CASE(stress_asks_for_a_collection_every_so_many_allocations),
      CASE(a_small_request_is_refused_until_the_image_has_retried),
      CASE(growth_that_cannot_be_refused_signals_low_space_once),
      CASE(a_generous_threshold_is_signalled_well_before_the_limit),
      CASE(a_large_request_succeeds_once_the_garbage_is_gone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
