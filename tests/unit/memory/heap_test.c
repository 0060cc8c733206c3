// Allocation, classes, become, enumeration and the verifier.
#include <math.h>

#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/memory/collector/collector.h"
#include "vm/memory/heap/state.h"

static World world;
static Heap *const heap = &world.heap;

static int open_world(void **state __attribute__((unused))) {
  world_open(&world, (HeapOptions){.max_old_space_bytes = 64 * MEGABYTE, .verify = true});
  return 0;
}

static int close_world(void **state __attribute__((unused))) {
  world_close(&world);
  return 0;
}

TEST(floats_are_immediate_within_the_range_and_keep_their_bits) {
  const uint64_t immediate[] = {0,
                                UINT64_C(1) << 63,
                                double_to_bits(1.0),
                                double_to_bits(-0.1),
                                (UINT64_C(896) << 52) + 1,
                                (UINT64_C(1152) << 52) - 1};
  const uint64_t boxed[] = {1,
                            UINT64_C(896) << 52,
                            UINT64_C(1152) << 52,
                            double_to_bits(INFINITY),
                            double_to_bits(NAN),
                            (UINT64_C(1) << 63) | (UINT64_C(896) << 52)};
  for (size_t i = 0; i < 6; i++) {
    Oop small = heap_new_float(heap, double_from_bits(immediate[i]));
    Oop large = heap_new_float(heap, double_from_bits(boxed[i]));
    assert_true(oop_is_small_float(small) && oop_is_boxed_float(large));
    assert_int_equal(double_to_bits(small_float_value(small)), immediate[i]);
    assert_int_equal(double_to_bits(boxed_float_value(large)), boxed[i]);
  }
}

TEST(bits_have_the_size_asked_for_in_every_width) {
  const uint32_t formats[] = {FORMAT_WORDS_64, FORMAT_WORDS_32, FORMAT_WORDS_16, FORMAT_BYTES};
  for (size_t width = 0; width < 4; width++) {
    for (size_t count = 0; count < 2100; count += count < 20 ? 1 : 127) {
      Oop object = heap_new_bits(heap, WORLD_BYTES, formats[width], count);
      assert_int_equal(object_element_count(object), count);
      assert_int_equal(object_byte_count(object), count * (8 >> width));
    }
  }
}

TEST(large_objects_are_zero_in_reused_memory) {
  for (int round = 0; round < 3; round++) {
    size_t size = (size_t)(3 + 2 * round) * MEGABYTE;
    Oop bytes = world_new(&world, WORLD_BYTES, size);
    size_t nonzero = 0;
    for (size_t i = 0; i < size / 8; i++) nonzero += object_slot(bytes, i) != 0;
    assert_int_equal(nonzero, 0);
    memset(object_bytes(bytes), 0xAB, size);
    heap_collect_full(heap);
  }
}

TEST(allocation_asks_for_a_collection_once_and_moves_nothing) {
  Oop first = world_new_pair(&world, WORLD_PAIR, small_integer_from(7), heap->nil_object);
  Oop last = first;
  while (heap_is_young(heap, last)) {
    last = heap_allocate_small(heap, WORLD_PAIR, FORMAT_FIXED, 2);
    object_init_slot(last, 0, first);
    object_init_slot(last, 1, first);
  }
  assert_int_equal(world.collection_requests, 1);
  assert_int_equal(heap_statistics(heap).scavenges, 0);
  world.roots[0] = last;
  heap_collect_if_requested(heap);
  assert_false(heap->collection_requested);
  assert_int_equal(object_slot(object_slot(world.roots[0], 0), 0), small_integer_from(7));
}

TEST(instantiating_refuses_what_cannot_be_made) {
  Oop object = 0;
  Oop array = heap_class_at(heap, CLASS_INDEX_ARRAY);
  assert_int_equal(heap_instantiate(heap, small_integer_from(1), 0, HEAP_ANYWHERE, &object),
                   HEAP_BAD_RECEIVER);
  assert_int_equal(
      heap_instantiate(heap, heap_class_at(heap, WORLD_PAIR), 1, HEAP_ANYWHERE, &object),
      HEAP_BAD_RECEIVER);
  assert_int_equal(
      heap_instantiate(heap, heap_class_at(heap, WORLD_METHOD), 8, HEAP_ANYWHERE, &object),
      HEAP_BAD_RECEIVER);
  for (int shift = 24; shift < 64; shift++) {
    assert_int_equal(heap_instantiate(heap, array, (size_t)1 << shift, HEAP_ANYWHERE, &object),
                     HEAP_NO_MEMORY);
  }
  assert_int_equal(heap_new_bits(heap, WORLD_BYTES, FORMAT_BYTES, SIZE_MAX), 0);
  assert_int_equal(heap_new_array(heap, SIZE_MAX), 0);
}

TEST(a_clone_has_no_hash_flag_or_index_of_the_vm) {
  Oop method = world_new_method(&world, 2, 3);
  method_set_vm_index(method, 12345);
  heap_identity_hash(heap, method);
  object_set_flag(method, HEADER_WATCHED | HEADER_KNOWN_TO_CODE | HEADER_IMMUTABLE);
  Oop copy = heap_clone(heap, method);
  assert_int_equal(object_header(copy),
                   header_make(WORLD_METHOD, object_format(method), 4) | HEADER_REMEMBERED);
  assert_int_equal(object_slot(copy, 0), method_header(method));
  world.roots[0] = method;
  heap_collect_full(heap);
  assert_int_equal(method_vm_index(world.roots[0]), 12345);
  assert_int_equal(object_header(world.roots[0]) & HEADER_TRANSIENT_BITS,
                   HEADER_WATCHED | HEADER_KNOWN_TO_CODE);
}

TEST(hashes_do_not_repeat_and_spread_over_the_low_bits) {
  static uint8_t seen[HEADER_HASH_MASK + 1];
  size_t buckets[64] = {0};
  Oop object = world_new(&world, WORLD_PAIR, 0);
  for (size_t i = 0; i < 64000; i++) {
    uint32_t hash = heap_assign_hash(heap, object);
    assert_true(hash != 0 && seen[hash]++ == 0);
    buckets[hash % 64]++;
  }
  for (size_t i = 0; i < 64; i++) assert_in_range(buckets[i], 850, 1150);
}

TEST(an_instance_keeps_its_class_and_the_index_is_reused_after) {
  Oop class_object = world_new_class(&world, FORMAT_FIXED, 2);
  uint32_t index = heap_class_index(heap, class_object);
  assert_int_equal(object_hash(class_object), index);
  world.roots[0] = world_new(&world, index, 0);
  heap_scavenge(heap);
  heap_collect_full(heap);
  assert_int_equal(object_class_index(heap_class_of(heap, world.roots[0])), WORLD_METACLASS);
  assert_int_equal(class_fixed_slot_count(heap_class_of(heap, world.roots[0])), 2);
  world.roots[0] = heap->nil_object;
  heap_collect_full(heap);
  assert_int_equal(heap_class_at(heap, index), 0);
  assert_int_equal(heap_class_index(heap, world_new_class(&world, FORMAT_FIXED, 1)), index);
}

TEST(a_replaced_class_hands_over_its_instances) {
  for (HeapBecome kind = HEAP_BECOME_FORWARD; kind <= HEAP_BECOME_FORWARD_COPY_HASH; kind++) {
    uint32_t indices[2];
    for (size_t i = 0; i < 2; i++) {
      world.roots[i] = world_new_class(&world, FORMAT_FIXED, 2);
      indices[i] = heap_class_index(heap, world.roots[i]);
      world.roots[2 + i] = world_new(&world, indices[i], 0);
    }
    world.become_notices = 0;
    assert_int_equal(world_become(&world, world.roots[0], world.roots[1], kind), HEAP_OK);
    assert_int_equal(world.become_notices, kind == HEAP_BECOME_FORWARD ? 1 : 2);
    heap_collect_full(heap);
    assert_int_equal(heap_class_of(heap, world.roots[2]), world.roots[1]);
    assert_int_equal(heap_class_of(heap, world.roots[3]), world.roots[1]);
    assert_int_equal(object_slot_count(heap_all_instances(heap, world.roots[1])), 2);
    size_t kept = kind == HEAP_BECOME_FORWARD ? 1 : 0;
    assert_int_equal(heap_class_index(heap, world.roots[1]), indices[kept]);
    world.roots[2] = world.roots[3] = heap->nil_object;
    heap_collect_full(heap);
    assert_int_equal(heap_class_at(heap, indices[1 - kept]), 0);
  }
}

TEST(become_refuses_and_changes_nothing) {
  Oop plain = world_new(&world, WORLD_PAIR, 0);
  Oop frozen = world_new(&world, WORLD_PAIR, 0);
  object_set_flag(frozen, HEADER_IMMUTABLE);
  Oop pinned = heap_pin(heap, world_new(&world, WORLD_PAIR, 0));
  const struct {
    Oop source, target;
    HeapBecome kind;
    HeapStatus status;
  } cases[] = {
      {heap->true_object, plain, HEAP_BECOME_FORWARD, HEAP_INAPPROPRIATE},
      {plain, small_integer_from(3), HEAP_BECOME_SWAP, HEAP_INAPPROPRIATE},
      {plain, frozen, HEAP_BECOME_FORWARD_COPY_HASH, HEAP_INAPPROPRIATE},
      {frozen, plain, HEAP_BECOME_FORWARD, HEAP_NO_MODIFICATION},
      {plain, pinned, HEAP_BECOME_SWAP, HEAP_OBJECT_IS_PINNED},
      {heap_class_at(heap, WORLD_PAIR), plain, HEAP_BECOME_FORWARD, HEAP_CLASS_HAS_INSTANCES},
      {heap->special_objects, plain, HEAP_BECOME_FORWARD, HEAP_INAPPROPRIATE},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
    Oop sources = heap_new_array(heap, 2);
    Oop targets = heap_new_array(heap, 2);
    object_init_slot(sources, 0, heap_new_array(heap, 1));
    object_init_slot(targets, 0, heap_new_array(heap, 2));
    object_init_slot(sources, 1, cases[i].source);
    object_init_slot(targets, 1, cases[i].target);
    assert_int_equal(heap_become(heap, sources, targets, cases[i].kind), cases[i].status);
    assert_false(object_is_forwarder(object_slot(sources, 0)));
  }
  assert_int_equal(heap_become(heap, plain, plain, HEAP_BECOME_SWAP), HEAP_BAD_RECEIVER);
  assert_int_equal(
      heap_become(heap, heap_new_array(heap, 1), heap_new_array(heap, 2), HEAP_BECOME_SWAP),
      HEAP_BAD_ARGUMENT);
}

TEST(become_mends_roots_at_once_and_the_heap_at_a_collection) {
  world.roots[0] = world.weak_root = heap_new_array(heap, 1);
  world.roots[1] = world_new_pair(&world, WORLD_PAIR, world.roots[0], heap->nil_object);
  heap_collect_full(heap);
  object_set_flag(world.roots[0], HEADER_WATCHED);
  Oop target = heap_new_array(heap, 5);
  assert_int_equal(world_become(&world, world.roots[0], target, HEAP_BECOME_FORWARD), HEAP_OK);
  assert_true(world.roots[0] == target && world.weak_root == target && world.become_notices == 1);
  assert_true(object_has_flag(target, HEADER_WATCHED));
  heap_scavenge(heap);
  assert_true(heap->has_forwarders && object_is_forwarder(object_slot(world.roots[1], 0)));
  heap_collect_full(heap);
  assert_false(heap->has_forwarders);
  assert_int_equal(object_slot(world.roots[1], 0), world.roots[0]);
}

TEST(the_special_objects_array_can_be_replaced) {
  Oop copy = heap_clone(heap, heap->special_objects);
  assert_int_equal(world_become(&world, heap->special_objects, copy, HEAP_BECOME_FORWARD), HEAP_OK);
  assert_int_equal(heap->special_objects, copy);
}

TEST(stepping_through_instances_finds_old_young_and_changed_ones) {
  world.roots[0] = heap_new_array(heap, 20000);
  for (size_t i = 0; i < 20000; i++) {
    object_init_slot(world.roots[0], i,
                     world_new(&world, i % 5000 == 0 ? WORLD_EPHEMERON : WORLD_PAIR, 0));
  }
  heap_collect_full(heap);
  assert_int_equal(world_count_instances(&world, WORLD_EPHEMERON), 4);
  assert_int_equal(world_count_instances(&world, WORLD_WEAK), 0);
  heap_change_class(heap, object_slot(world.roots[0], 7777), WORLD_WEAK, FORMAT_WEAK);
  world_new(&world, WORLD_WEAK, 0);
  Oop weak_class = heap_class_at(heap, WORLD_WEAK);
  Oop first = heap_next_instance(heap, weak_class, 0);
  assert_int_equal(first, object_slot(world.roots[0], 7777));
  Oop second = heap_next_instance(heap, weak_class, first);
  assert_true(heap_is_young(heap, second));
  assert_int_equal(heap_next_instance(heap, weak_class, second), 0);
}

TEST(all_objects_are_those_that_smalltalk_may_see) {
  heap_pin(heap, heap_new_array(heap, 3));
  Oop all = heap_all_objects(heap);
  Oop object = heap_first_object(heap);
  for (size_t i = 0; i < object_slot_count(all); i++, object = heap_next_object(heap, object)) {
    assert_int_equal(object_slot(all, i), object);
    assert_true(object_class_index(object) > CLASS_INDEX_LAST_HIDDEN);
  }
  assert_int_equal(object, all);
}

static void assert_fault(uint64_t *word, uint64_t value, const char *part) {
  char message[256];
  uint64_t saved = *word;
  *word = value;
  assert_false(heap_verify(heap, message, sizeof message));
  if (strstr(message, part) == NULL) fail_msg("'%s' is not in '%s'", part, message);
  *word = saved;
}

TEST(the_verifier_names_each_kind_of_damage) {
  world.roots[0] = heap_new_array(heap, 2);
  heap_collect_full(heap);
  Oop old = world.roots[0];
  Oop young = heap_new_array(heap, 2);
  Oop method = world_new_method(&world, 1, 1);
  assert_fault(object_slots(old), young, "not remembered");
  assert_fault(object_slots(old), old + 8, "no object");
  assert_fault(object_slots(old), 7, "no object");
  assert_fault(&world.roots[1], young + 8, "the root");
  assert_fault(words_at(old), object_header(old) | HEADER_REMEMBERED, "the set holds");
  assert_fault(words_at(old), header_make(5000, FORMAT_INDEXABLE, 2), "no class");
  assert_fault(words_at(old), header_make(WORLD_PAIR, 6, 2), "format");
  assert_fault(words_at(young), object_header(young) | HEADER_PINNED, "is young");
  assert_fault(words_at(young), header_make(WORLD_PAIR, FORMAT_FIXED, 200), "size");
  assert_fault(object_slots(method), small_integer_from(9), "bad header");
  world_verify(&world);
}

TEST(the_verifier_allows_a_forwarder_only_in_a_strong_root_until_the_collection) {
  Oop replaced = heap_new_array(heap, 2);
  Oop pinned = heap_pin(heap, replaced);
  assert_fault(&world.weak_root, replaced, "holds a forwarder");
  heap->has_forwarders = false;
  assert_fault(&world.roots[0], replaced, "holds a forwarder");
  heap->has_forwarders = true;
  world.roots[0] = replaced;
  world_verify(&world);
  heap_scavenge(heap);
  assert_int_equal(world.roots[0], pinned);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(floats_are_immediate_within_the_range_and_keep_their_bits),
      CASE(bits_have_the_size_asked_for_in_every_width),
      CASE(large_objects_are_zero_in_reused_memory),
      CASE(allocation_asks_for_a_collection_once_and_moves_nothing),
      CASE(instantiating_refuses_what_cannot_be_made),
      CASE(a_clone_has_no_hash_flag_or_index_of_the_vm),
      CASE(hashes_do_not_repeat_and_spread_over_the_low_bits),
      CASE(an_instance_keeps_its_class_and_the_index_is_reused_after),
      CASE(a_replaced_class_hands_over_its_instances),
      CASE(become_refuses_and_changes_nothing),
      CASE(become_mends_roots_at_once_and_the_heap_at_a_collection),
      CASE(the_special_objects_array_can_be_replaced),
      CASE(stepping_through_instances_finds_old_young_and_changed_ones),
      CASE(all_objects_are_those_that_smalltalk_may_see),
      CASE(the_verifier_names_each_kind_of_damage),
      CASE(the_verifier_allows_a_forwarder_only_in_a_strong_root_until_the_collection),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
