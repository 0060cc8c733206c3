// Collecting old space while the image runs: what it may do behind the marker, and the pacing.
#include "platform/virtual_memory.h"
#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/memory/collector/phases.h"

static World world;
static Heap *const heap = &world.heap;

static size_t pairs_at_start;

static size_t count_pairs(void) {
  return world_count_instances(&world, WORLD_PAIR) - pairs_at_start;
}

static int open_world(void **state __attribute__((unused))) {
  world_open(&world, (HeapOptions){.max_old_space_bytes = 512 * MEGABYTE});
  heap_collect_full(heap);
  heap->state->statistics.full_collections = 0;
  pairs_at_start = world_count_instances(&world, WORLD_PAIR);
  return 0;
}

static int close_world(void **state __attribute__((unused))) {
  world_verify(&world);
  world_close(&world);
  return 0;
}

static Oop new_old(uint32_t class_index, size_t indexable_count) {
  Oop object = 0;
  assert_int_equal(
      heap_instantiate(heap, heap_class_at(heap, class_index), indexable_count, HEAP_OLD, &object),
      HEAP_OK);
  return object;
}

// Scans all that the roots reach, and stops short of ending.
static void mark_all(void) {
  heap_scavenge(heap);
  heap_scavenge(heap);
  heap->state->pacer.is_cycle_wanted = true;
  heap_advance_cycle(heap);
  while (marker_has_work(&heap->state->marker)) heap_advance_cycle(heap);
  assert_true(heap->state->marker.is_incremental);
}

static void end_marking(void) {
  while (heap->state->marker.is_incremental) heap_advance_cycle(heap);
  world_verify(&world);
}

static void end_cycle(void) {
  end_marking();
  while (sweeper_is_active(heap->state)) heap_advance_cycle(heap);
  world_verify(&world);
}

TEST(an_unmarked_object_stored_behind_the_marker_lives) {
  for (size_t size = 4; size <= 4000; size *= 10) {
    world.roots[0] = new_old(CLASS_INDEX_ARRAY, size);
    const Oop stored = new_old(WORLD_PAIR, 0), copied = new_old(WORLD_PAIR, 0);
    new_old(WORLD_PAIR, 0);
    mark_all();
    heap_store(heap, world.roots[0], size / 2, stored);
    heap_scavenge(heap);
    object_init_slot(world.roots[0], size / 4, copied);
    barrier_after_bulk_store(&heap->barrier, world.roots[0], size / 4, 1);
    end_cycle();
    assert_int_equal(count_pairs(), 2);
  }
}

TEST(what_is_taken_from_a_weak_slot_lives_and_what_is_put_in_one_does_not) {
  const Oop weak = world.roots[0] = new_old(WORLD_WEAK, 2);
  const Oop taken = new_old(WORLD_PAIR, 0), put = new_old(WORLD_PAIR, 0);
  heap_store(heap, weak, 1, taken);
  mark_all();
  world.roots[1] = object_slot(weak, 1);
  heap_store(heap, weak, 2, put);
  end_cycle();
  assert_int_equal(object_slot(weak, 1), taken);
  assert_int_equal(object_slot(weak, 2), heap->nil_object);
}

TEST(an_ephemeron_fires_once_however_often_it_is_written) {
  const Oop ephemeron = world.roots[0] = new_old(WORLD_EPHEMERON, 0);
  const Oop key = new_old(WORLD_PAIR, 0);
  heap_store(heap, ephemeron, EPHEMERON_KEY, key);
  mark_all();
  heap_store(heap, ephemeron, 1, key);
  end_cycle();
  assert_int_equal(heap_next_mourner(heap), ephemeron);
  assert_int_equal(heap_next_mourner(heap), 0);
}

TEST(an_object_that_turns_weak_behind_the_marker_is_cleared) {
  const Oop object = world.roots[0] = new_old(CLASS_INDEX_ARRAY, 3);
  const Oop doomed = new_old(WORLD_PAIR, 0);
  mark_all();
  heap_change_class(heap, object, WORLD_WEAK, FORMAT_WEAK);
  heap_store(heap, object, 2, doomed);
  end_cycle();
  assert_int_equal(object_slot(object, 2), heap->nil_object);
}

TEST(a_class_that_is_given_to_a_marked_object_lives) {
  const Oop object = world.roots[0] = new_old(WORLD_BYTES, 8);
  const Oop class_object = world_new_class(&world, FORMAT_BYTES, 0);
  const uint32_t index = heap_class_index(heap, class_object);
  mark_all();
  heap_change_class(heap, object, index, FORMAT_BYTES);
  end_cycle();
  assert_int_not_equal(heap_class_at(heap, index), 0);
}

TEST(a_class_that_replaces_a_marked_one_lives) {
  const uint32_t index = heap_class_index(heap, world_new_class(&world, FORMAT_FIXED, 1));
  world.roots[0] = new_old(index, 0);
  mark_all();
  assert_int_equal(world_become(&world, heap_class_at(heap, index),
                                world_new_class(&world, FORMAT_FIXED, 1), HEAP_BECOME_FORWARD),
                   HEAP_OK);
  end_cycle();
  assert_true(oop_has_class_shape(heap_class_at(heap, index)));
}

TEST(a_forwarder_made_behind_the_marker_is_gone_after_the_next_cycle) {
  const Oop holder = world.roots[0] = new_old(CLASS_INDEX_ARRAY, 1);
  const Oop target = new_old(WORLD_BYTES, 5);
  heap_store(heap, holder, 0, new_old(WORLD_PAIR, 0));
  mark_all();
  assert_int_equal(world_become(&world, object_slot(holder, 0), target, HEAP_BECOME_FORWARD),
                   HEAP_OK);
  end_cycle();
  assert_true(heap->has_forwarders);
  mark_all();
  end_cycle();
  assert_false(heap->has_forwarders);
  assert_int_equal(object_slot(holder, 0), target);
}

TEST(what_a_marking_found_dead_is_not_handed_out_before_the_sweep) {
  for (int is_indexed = 0; is_indexed < 2; is_indexed++) {
    const Oop before = world.roots[0] = new_old(WORLD_BYTES, 2 * MEGABYTE);
    const Oop dead = new_old(WORLD_PAIR, 0);
    world.roots[1] = new_old(WORLD_BYTES, 2 * MEGABYTE);
    mark_all();
    assert_int_equal(count_pairs(), 1);
    end_marking();
    assert_true(sweeper_will_free(heap->state, dead));
    if (is_indexed) assert_int_equal(count_pairs(), 0);
    for (Oop each = before; each != 0; each = heap_next_object(heap, each))
      assert_int_not_equal(each, dead);
  }
}

TEST(a_full_collection_frees_what_a_cycle_has_marked) {
  world.roots[0] = new_old(WORLD_PAIR, 0);
  mark_all();
  world.roots[0] = heap->nil_object;
  heap_collect_full(heap);
  assert_int_equal(count_pairs(), 0);
}

TEST(many_stores_into_old_objects_request_a_scavenge) {
  enum { COUNT = 40000 };
  const Oop all = world.roots[0] = new_old(CLASS_INDEX_ARRAY, COUNT);
  for (size_t i = 0; i < COUNT; i++) heap_store(heap, all, i, new_old(WORLD_PAIR, 0));
  mark_all();
  for (size_t i = 0; i < COUNT; i++) heap_store(heap, object_slot(all, i), 0, all);
  assert_true(heap->state->is_scavenge_requested);
}

static void replace_at_random(size_t rounds, size_t slots) {
  uint64_t generator = 1;
  const size_t count = object_slot_count(world.roots[0]);
  for (size_t i = 0; i < rounds * count; i++) {
    heap_store(heap, world.roots[0], world_random(&generator, count), heap_new_array(heap, slots));
    heap_collect_if_requested(heap);
  }
}

TEST(scattered_garbage_is_used_again_with_no_full_collection) {
  world.roots[0] = heap_new_array(heap, 100000);
  replace_at_random(10, 30);
  const HeapStatistics statistics = heap_statistics(heap);
  assert_int_equal(statistics.full_collections, 0);
  assert_in_range(statistics.cycles, 2, 12);
  assert_in_range(heap_old_extent(heap), 1, 100 * MEGABYTE);
}

TEST(huge_objects_do_not_outrun_the_cycles) {
  for (size_t i = 0; i < 40; i++) {
    world.roots[0] = world_new(&world, WORLD_BYTES, 30 * MEGABYTE);
    heap_collect_if_requested(heap);
  }
  assert_int_equal(heap_statistics(heap).full_collections, 0);
  assert_in_range(heap_old_extent(heap), 1, 250 * MEGABYTE);
}

TEST(holes_that_suit_nothing_are_closed_by_a_full_collection) {
  enum { COUNT = 25000 };
  const Oop kept = world.roots[0] = new_old(CLASS_INDEX_ARRAY, COUNT);
  for (size_t i = 0; i < COUNT; i++) {
    heap_store(heap, kept, i, new_old(WORLD_BYTES, 8));
    new_old(WORLD_BYTES, 4000);
  }
  mark_all();
  end_cycle();
  assert_in_range(heap_old_extent(heap), 90 * MEGABYTE, 110 * MEGABYTE);
  for (size_t i = 0; i < COUNT / 2; i++) {
    new_old(WORLD_BYTES, 8000);
    heap_collect_if_requested(heap);
  }
  assert_int_equal(heap_statistics(heap).full_collections, 1);
  assert_in_range(heap_old_extent(heap), 1, 60 * MEGABYTE);
}

static void stay_idle(void) {
  heap->state->last_collection_time = INT64_MIN / 2;
  while (heap_release_unused(heap) == 0) heap_collect_if_requested(heap);
}

TEST(an_idle_heap_that_has_grown_gives_memory_back_with_no_full_collection) {
  assert_int_equal(heap_release_unused(heap), -1);
  memset(object_bytes(new_old(WORLD_BYTES, 24 * MEGABYTE)), 1, 24 * MEGABYTE);
  world.roots[0] = new_old(WORLD_PAIR, 0);
  const size_t resident = platform_resident_memory();
  heap->state->last_collection_time = INT64_MAX / 2;
  assert_true(heap_release_unused(heap) > 0 && !heap->collection_requested);
  stay_idle();
  assert_int_equal(heap_release_unused(heap), -1);
  assert_in_range(heap_statistics(heap).old_used_bytes, 1, MEGABYTE);
  assert_int_equal(heap_statistics(heap).full_collections, 0);
  assert_true(platform_resident_memory() < resident - 16 * MEGABYTE);
}

TEST(a_little_old_garbage_is_collected_once_enough_time_has_passed) {
  heap->state->tidy_time = 1;
  heap_advance_cycle(heap);
  assert_false(heap->state->marker.is_incremental);
  heap_collect_full(heap);
  new_old(WORLD_BYTES, 2 * MEGABYTE);
  heap_advance_cycle(heap);
  assert_false(heap->state->marker.is_incremental);
  heap->state->tidy_time = 1;
  heap_advance_cycle(heap);
  end_cycle();
  assert_in_range(heap_statistics(heap).old_used_bytes, 1, MEGABYTE);
}

TEST(percentiles_follow_the_pauses) {
  HeapState *inner = heap->state;
  memset(inner->pause_counts, 0, sizeof inner->pause_counts);
  inner->statistics = (HeapStatistics){.scavenges = 100, .longest_scavenge_nanoseconds = 90000};
  inner->pause_counts[logarithmic_bin(1000)] = 99;
  inner->pause_counts[logarithmic_bin(90000)] = 1;
  assert_in_range(heap_pause_percentile(heap, 99), 1000, 1125);
  assert_int_equal(heap_pause_percentile(heap, 99.9), 90000);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, open_world, close_world)

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(an_unmarked_object_stored_behind_the_marker_lives),
      CASE(what_is_taken_from_a_weak_slot_lives_and_what_is_put_in_one_does_not),
      CASE(an_ephemeron_fires_once_however_often_it_is_written),
      CASE(an_object_that_turns_weak_behind_the_marker_is_cleared),
      CASE(a_class_that_is_given_to_a_marked_object_lives),
      CASE(a_class_that_replaces_a_marked_one_lives),
      CASE(a_forwarder_made_behind_the_marker_is_gone_after_the_next_cycle),
      CASE(what_a_marking_found_dead_is_not_handed_out_before_the_sweep),
      CASE(a_full_collection_frees_what_a_cycle_has_marked),
      CASE(many_stores_into_old_objects_request_a_scavenge),
      CASE(scattered_garbage_is_used_again_with_no_full_collection),
      CASE(huge_objects_do_not_outrun_the_cycles),
      CASE(holes_that_suit_nothing_are_closed_by_a_full_collection),
      CASE(an_idle_heap_that_has_grown_gives_memory_back_with_no_full_collection),
      CASE(a_little_old_garbage_is_collected_once_enough_time_has_passed),
      CASE(percentiles_follow_the_pauses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
