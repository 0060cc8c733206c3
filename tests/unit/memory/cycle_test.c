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

static Oop new_old(uint32_t class_index, size_t count) {
  return world_new_old(&world, class_index, count);
}

// Scans all that the roots reach, and stops short of ending.
static void mark_all(void) {
  heap_scavenge(heap);
  heap_scavenge(heap);
  heap->state->pacer.is_cycle_wanted = true;
  while (!heap->state->marker.is_incremental) heap_advance_cycle(heap);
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

enum { MANY = 50000 };

// Each has a key of its own, and only the first root holds them.
static Oop make_many_ephemerons(void) {
  const Oop all = world.roots[0] = new_old(CLASS_INDEX_ARRAY, MANY);
  for (size_t i = 0; i < MANY; i++) {
    heap_store(heap, all, i, new_old(WORLD_EPHEMERON, 0));
    heap_store(heap, object_slot(all, i), EPHEMERON_KEY, new_old(WORLD_PAIR, 0));
  }
  return all;
}

static size_t count_mourners(void) {
  size_t count = 0;
  while (heap_next_mourner(heap) != 0) count++;
  return count;
}

TEST(many_ephemerons_fire_over_many_pauses_but_not_one_whose_key_is_taken_meanwhile) {
  const Oop all = make_many_ephemerons();
  mark_all();
  size_t fired = 0;
  while ((fired = count_mourners()) == 0) heap_advance_cycle(heap);
  assert_in_range(fired, 1, MANY / 10);
  size_t saved = 0;
  while (object_format(object_slot(all, saved)) != FORMAT_EPHEMERON) saved++;
  world.roots[1] = object_slot(object_slot(all, saved), EPHEMERON_KEY);
  end_cycle();
  assert_int_equal(fired + count_mourners(), MANY - 1);
  assert_int_equal(object_format(object_slot(all, saved)), FORMAT_EPHEMERON);
}

TEST(nil_stored_as_a_key_with_no_barrier_saves_the_keys_that_the_value_holds) {
  for (size_t holder = 0; holder < MANY; holder += MANY - 1) {
    const Oop all = make_many_ephemerons();
    const Oop other = object_slot(all, MANY - 1 - holder);
    heap_store(heap, object_slot(all, holder), 1, object_slot(other, EPHEMERON_KEY));
    mark_all();
    object_init_slot(object_slot(all, holder), EPHEMERON_KEY, heap->nil_object);
    end_cycle();
    assert_int_equal(count_mourners(), MANY - 2);
    assert_int_equal(object_format(other), FORMAT_EPHEMERON);
  }
}

TEST(the_last_pause_is_left_only_the_weak_slots_that_are_in_doubt) {
  const Oop weak = world.roots[0] = new_old(WORLD_WEAK, 1000000);
  const Oop kept = world.roots[1] = new_old(WORLD_PAIR, 0), doomed = new_old(WORLD_PAIR, 0);
  for (size_t i = 1; i <= 1000000; i++) heap_store(heap, weak, i, i % 1000 == 0 ? doomed : kept);
  mark_all();
  assert_false(weak_slots_await_review(&heap->state->marker.weak));
  assert_int_equal(heap->state->marker.weak.doubtful.count, 1000);
  end_cycle();
  for (size_t i = 1; i <= 1000000; i++)
    assert_int_equal(object_slot(weak, i), i % 1000 == 0 ? heap->nil_object : kept);
}

TEST(a_marking_whose_stack_cannot_grow_still_goes_in_steps) {
  make_many_ephemerons();
  world.roots[1] = heap_all_instances(heap, heap_class_at(heap, WORLD_PAIR));
  word_vector_free(&heap->state->marker.stack);
  heap->state->mark_stack_limit = 1;
  mark_all();
  assert_in_range(heap->state->marker.marked_bytes, MANY * 64, MANY * 80);
  end_cycle();
  assert_int_equal(count_pairs(), MANY);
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

TEST(many_stores_into_old_objects_request_a_scavenge_which_an_increment_does_not_forget) {
  const Oop all = world.roots[0] = new_old(CLASS_INDEX_ARRAY, MANY);
  for (size_t i = 0; i < MANY; i++) heap_store(heap, all, i, new_old(WORLD_PAIR, 0));
  heap_scavenge(heap);
  heap->state->pacer.is_cycle_wanted = true;
  heap_advance_cycle(heap);
  for (size_t i = 0; i < MANY; i++) heap_store(heap, object_slot(all, i), 0, all);
  heap_advance_cycle(heap);
  assert_true(heap->collection_requested && heap->state->is_scavenge_requested);
}

TEST(many_cards_of_one_array_request_a_scavenge) {
  const Oop all = world.roots[0] = new_old(CLASS_INDEX_ARRAY, (size_t)MANY * 16);
  assert_false(object_has_flag(all, HEADER_REMEMBERED));
  heap_scavenge(heap);
  const Oop young = heap_new_array(heap, 0);
  for (size_t i = 0; i < MANY; i++) heap_store(heap, all, i, young);
  assert_false(heap->state->is_scavenge_requested);
  for (size_t i = 0; i < MANY; i++) heap_store(heap, all, i * 16, young);
  assert_true(heap->state->is_scavenge_requested);
}

TEST(one_huge_object_does_not_make_a_marking_end_in_one_pause) {
  make_many_ephemerons();
  world.roots[1] = heap_all_instances(heap, heap_class_at(heap, WORLD_PAIR));
  heap_scavenge(heap);
  heap->state->pacer.is_cycle_wanted = true;
  heap_advance_cycle(heap);
  world.roots[2] = new_old(WORLD_BYTES, 48 * MEGABYTE);
  heap_advance_cycle(heap);
  assert_true(heap->state->marker.is_incremental && marker_has_work(&heap->state->marker));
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

enum { SCATTERED = 25000 };

// Leaves 100 MB of holes, with a numbered object after each. The first root lists those.
static void scatter(void) {
  const Oop kept = world.roots[0] = new_old(CLASS_INDEX_ARRAY, SCATTERED);
  for (size_t i = 0; i < SCATTERED; i++) {
    new_old(WORLD_BYTES, 4000);
    const Oop pair = new_old(WORLD_PAIR, 0);
    heap_store(heap, pair, 0, small_integer_from((int64_t)i));
    if (i != 0) heap_store(heap, pair, 1, object_slot(kept, i - 1));
    heap_store(heap, kept, i, pair);
  }
  mark_all();
  end_cycle();
  assert_in_range(heap->state->old.holes.scattered_bytes, 90 * MEGABYTE, 110 * MEGABYTE);
}

static void check_scattered(void) {
  for (size_t i = 1; i < SCATTERED; i++) {
    const Oop pair = object_slot(world.roots[0], i);
    assert_int_equal(object_slot(pair, 0), small_integer_from((int64_t)i));
    assert_int_equal(object_slot(pair, 1), object_slot(world.roots[0], i - 1));
  }
}

static void prepare_to_move(void) {
  heap->state->pacer.is_cycle_wanted = true;
  while (heap->state->evacuator.stage != EVACUATION_MOVING) heap_advance_cycle(heap);
}

static void end_evacuation(void) {
  while (!heap->state->marker.is_incremental) heap_advance_cycle(heap);
  world_verify(&world);
  end_cycle();
}

TEST(holes_that_suit_nothing_are_closed_with_no_full_collection) {
  scatter();
  for (size_t i = 0; i < SCATTERED; i++) {
    new_old(WORLD_BYTES, 8000);
    heap_collect_if_requested(heap);
  }
  check_scattered();
  assert_int_equal(heap_statistics(heap).full_collections, 0);
  assert_in_range(heap->state->old.holes.scattered_bytes, 0, 10 * MEGABYTE);
}

TEST(an_evacuation_finds_what_is_stored_tenured_or_pinned_after_its_walk) {
  scatter();
  const Oop small = world.roots[1] = new_old(WORLD_PAIR, 0);
  const Oop large = world.roots[2] = new_old(WORLD_WEAK, 5000);
  prepare_to_move();
  const Oop *pairs = object_slots(world.roots[0]);
  const Oop moved = world.roots[3] = pairs[100];
  const Oop pinned = heap_pin(heap, pairs[200]), known = pairs[300];
  object_set_flag(known, HEADER_KNOWN_TO_CODE);
  heap_store(heap, small, 0, moved);
  heap_store(heap, large, 2500, moved);
  world.roots[4] = world_new_pair(&world, WORLD_EPHEMERON, moved, moved);
  end_evacuation();
  check_scattered();
  pairs = object_slots(world.roots[0]);
  assert_int_not_equal(pairs[100], moved);
  assert_true(pairs[200] == pinned && pairs[300] == known);
  assert_int_equal(object_slot(world.roots[1], 0), pairs[100]);
  assert_int_equal(object_slot(world.roots[2], 2500), pairs[100]);
  assert_int_equal(world.roots[3], pairs[100]);
  assert_int_equal(object_slot(world.roots[4], 1), pairs[100]);
  assert_false(heap->has_forwarders);
}

TEST(an_object_that_very_many_refer_to_is_not_evacuated) {
  scatter();
  const Oop popular = object_slot(world.roots[0], 100), other = object_slot(world.roots[0], 200);
  const Oop fans = world.roots[1] = new_old(CLASS_INDEX_ARRAY, 100000);
  for (size_t i = 0; i < 100000; i++) heap_store(heap, fans, i, popular);
  prepare_to_move();
  end_evacuation();
  assert_int_equal(object_slot(world.roots[0], 100), popular);
  assert_int_not_equal(object_slot(world.roots[0], 200), other);
}

TEST(a_walk_meets_each_old_object_once_though_an_evacuation_was_about_to_start) {
  scatter();
  prepare_to_move();
  size_t count = 0;
  const Oop class_object = heap_class_at(heap, WORLD_PAIR);
  for (world.roots[1] = 0;
       (world.roots[1] = heap_next_instance(heap, class_object, world.roots[1])) != 0; count++) {
    heap_advance_cycle(heap);
  }
  assert_int_equal(count, pairs_at_start + SCATTERED);
  assert_int_equal(heap_statistics(heap).evacuated_bytes, 0);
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

TEST(an_idle_heap_closes_its_holes_with_no_full_collection) {
  scatter();
  new_old(WORLD_BYTES, 24 * MEGABYTE);
  stay_idle();
  check_scattered();
  assert_int_equal(heap_statistics(heap).full_collections, 0);
  assert_in_range(old_space_held(&heap->state->old), 1, 10 * MEGABYTE);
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

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(an_unmarked_object_stored_behind_the_marker_lives),
      CASE(what_is_taken_from_a_weak_slot_lives_and_what_is_put_in_one_does_not),
      CASE(an_ephemeron_fires_once_however_often_it_is_written),
      CASE(many_ephemerons_fire_over_many_pauses_but_not_one_whose_key_is_taken_meanwhile),
      CASE(nil_stored_as_a_key_with_no_barrier_saves_the_keys_that_the_value_holds),
      CASE(the_last_pause_is_left_only_the_weak_slots_that_are_in_doubt),
      CASE(a_marking_whose_stack_cannot_grow_still_goes_in_steps),
      CASE(an_object_that_turns_weak_behind_the_marker_is_cleared),
      CASE(a_class_that_is_given_to_a_marked_object_lives),
      CASE(a_class_that_replaces_a_marked_one_lives),
      CASE(a_forwarder_made_behind_the_marker_is_gone_after_the_next_cycle),
      CASE(what_a_marking_found_dead_is_not_handed_out_before_the_sweep),
      CASE(a_full_collection_frees_what_a_cycle_has_marked),
      CASE(many_stores_into_old_objects_request_a_scavenge_which_an_increment_does_not_forget),
      CASE(many_cards_of_one_array_request_a_scavenge),
      CASE(one_huge_object_does_not_make_a_marking_end_in_one_pause),
      CASE(scattered_garbage_is_used_again_with_no_full_collection),
      CASE(huge_objects_do_not_outrun_the_cycles),
      CASE(holes_that_suit_nothing_are_closed_with_no_full_collection),
      CASE(an_evacuation_finds_what_is_stored_tenured_or_pinned_after_its_walk),
      CASE(an_object_that_very_many_refer_to_is_not_evacuated),
      CASE(a_walk_meets_each_old_object_once_though_an_evacuation_was_about_to_start),
      CASE(an_idle_heap_that_has_grown_gives_memory_back_with_no_full_collection),
      CASE(an_idle_heap_closes_its_holes_with_no_full_collection),
      CASE(a_little_old_garbage_is_collected_once_enough_time_has_passed),
      CASE(percentiles_follow_the_pauses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
