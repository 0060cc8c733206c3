// Partial markings, which take the objects that came with the image to be live.
#include <unistd.h>

#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/memory/collector/phases.h"

enum { SMALL = 0, LARGE, WEAK, EPHEMERON, BYTES, BALLAST, DOOMED };
enum { LARGE_SLOTS = 100000, BALLAST_PAIRS = 20000 };

static World world;
static Heap *const heap = &world.heap;

static int open_world(void **state __attribute__((unused))) {
  world_open(&world, (HeapOptions){.max_old_space_bytes = 512 * MEGABYTE});
  world.roots[SMALL] = world_new(&world, CLASS_INDEX_ARRAY, 3);
  world.roots[DOOMED] = world_new(&world, WORLD_BYTES, 8);
  world.roots[LARGE] = world_new(&world, CLASS_INDEX_ARRAY, LARGE_SLOTS);
  world.roots[WEAK] = world_new(&world, WORLD_WEAK, 3);
  world.roots[EPHEMERON] = world_new(&world, WORLD_EPHEMERON, 0);
  world.roots[BYTES] = world_new(&world, WORLD_BYTES, 8);
  world.roots[BALLAST] = heap->nil_object;
  for (size_t i = 0; i < BALLAST_PAIRS; i++)
    world.roots[BALLAST] =
        world_new_pair(&world, WORLD_PAIR, world.roots[BALLAST], heap->nil_object);
  const char *path = world_scratch_path("settled.image");
  world_save(&world, path);
  world_load(&world, path);
  unlink(path);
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

// As if old space had grown. Stops short of ending, and answers whether the marking is partial.
static bool mark_all(void) {
  heap_scavenge(heap);
  heap_scavenge(heap);
  const uint64_t before = heap->state->statistics.partial_markings;
  heap_note_outside_bytes(heap, budget_cycle_room(&heap->state->budget));
  while (!heap->state->marker.is_incremental) heap_advance_cycle(heap);
  while (marker_has_work(&heap->state->marker)) heap_advance_cycle(heap);
  return heap->state->statistics.partial_markings != before;
}

static void end_cycle(void) {
  while (cycle_is_running(heap->state)) heap_advance_cycle(heap);
  world_verify(&world);
}

static bool run_cycle(void) {
  const bool is_partial = mark_all();
  end_cycle();
  return is_partial;
}

static size_t count_new_pairs(size_t before) {
  return world_count_instances(&world, WORLD_PAIR) - before;
}

TEST(what_only_a_settled_object_holds_lives_and_other_garbage_dies) {
  const size_t before = world_count_instances(&world, WORLD_PAIR);
  heap_store(heap, world.roots[SMALL], 2, new_old(WORLD_PAIR, 0));
  heap_store(heap, world.roots[LARGE], LARGE_SLOTS - 1, new_old(WORLD_PAIR, 0));
  object_init_slot(world.roots[BYTES], 0, new_old(WORLD_PAIR, 0));
  const Oop late = new_old(WORLD_PAIR, 0);
  assert_true(mark_all());
  heap_store(heap, world.roots[BALLAST], 1, late);
  end_cycle();
  assert_int_equal(count_new_pairs(before), 3);
}

TEST(settled_weak_slots_are_cleared_whenever_they_were_written) {
  for (int is_late = 0; is_late < 2; is_late++) {
    const Oop weak = world.roots[WEAK];
    const Oop doomed = new_old(WORLD_PAIR, 0);
    if (is_late) assert_true(mark_all());
    heap_store(heap, weak, 1, doomed);
    if (!is_late) assert_true(mark_all());
    end_cycle();
    assert_int_equal(object_slot(weak, 1), heap->nil_object);
  }
}

TEST(a_settled_ephemeron_fires_for_a_newer_key) {
  heap_store(heap, world.roots[EPHEMERON], EPHEMERON_KEY, new_old(WORLD_PAIR, 0));
  assert_true(run_cycle());
  assert_int_equal(heap_next_mourner(heap), world.roots[EPHEMERON]);
  assert_int_equal(heap_next_mourner(heap), 0);
}

TEST(a_newer_class_lives_by_its_settled_instance) {
  const uint32_t index = heap_class_index(heap, world_new_class(&world, FORMAT_BYTES, 0));
  heap_change_class(heap, world.roots[BYTES], index, FORMAT_BYTES);
  assert_true(run_cycle());
  assert_int_not_equal(heap_class_at(heap, index), 0);
}

TEST(a_dead_settled_object_is_found_within_eight_cycles_and_its_room_is_not_used) {
  const Oop doomed = world.weak_root = world.roots[DOOMED];
  world.roots[DOOMED] = heap->nil_object;
  for (int cycles = 1; run_cycle(); cycles++) assert_in_range(cycles, 1, 7);
  assert_int_equal(world.weak_root, 0);
  assert_true(new_old(WORLD_BYTES, 8) >= heap->state->old.settled_end);
  assert_true(heap->state->old.settled_end > doomed);
  assert_true(run_cycle());
}

TEST(the_room_of_many_dead_settled_objects_is_used_again) {
  for (int is_full = 0; is_full < 2; is_full++) {
    const Oop doomed = world.roots[is_full ? BALLAST : LARGE];
    const size_t used = old_space_used(&heap->state->old);
    world.roots[is_full ? BALLAST : LARGE] = heap->nil_object;
    if (is_full) heap_collect_full(heap);
    while (!is_full && run_cycle()) continue;
    assert_true(old_space_used(&heap->state->old) < used - BALLAST_PAIRS * 2 * sizeof(Oop));
    assert_true(heap->state->old.settled_end <= doomed);
  }
}

TEST(objects_stay_settled_when_they_are_moved) {
  world.roots[DOOMED] = new_old(WORLD_BYTES, 5000);
  heap_collect_thoroughly(heap);
  assert_int_equal(heap->state->old.settled_end, object_start(world.roots[DOOMED]));
  assert_true(run_cycle());
}

TEST(a_settled_forwarder_makes_the_next_marking_complete) {
  heap_store(heap, world.roots[SMALL], 0, world.roots[DOOMED]);
  assert_true(mark_all());
  assert_int_equal(
      world_become(&world, world.roots[DOOMED], new_old(WORLD_PAIR, 0), HEAP_BECOME_FORWARD),
      HEAP_OK);
  world.roots[DOOMED] = heap->nil_object;
  end_cycle();
  assert_true(heap->has_forwarders);
  assert_false(mark_all());
  assert_int_equal(
      world_become(&world, new_old(WORLD_PAIR, 0), heap->nil_object, HEAP_BECOME_FORWARD), HEAP_OK);
  end_cycle();
  assert_true(run_cycle());
  assert_false(heap->has_forwarders);
  assert_int_equal(object_class_index(object_slot(world.roots[SMALL], 0)), WORLD_PAIR);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(what_only_a_settled_object_holds_lives_and_other_garbage_dies),
      CASE(settled_weak_slots_are_cleared_whenever_they_were_written),
      CASE(a_settled_ephemeron_fires_for_a_newer_key),
      CASE(a_newer_class_lives_by_its_settled_instance),
      CASE(a_dead_settled_object_is_found_within_eight_cycles_and_its_room_is_not_used),
      CASE(the_room_of_many_dead_settled_objects_is_used_again),
      CASE(objects_stay_settled_when_they_are_moved),
      CASE(a_settled_forwarder_makes_the_next_marking_complete),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
