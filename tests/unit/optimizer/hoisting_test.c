#include "tests/unit/optimizer/graphs.h"

TEST(checks_and_what_follows_from_them_leave_the_loop) {
  assert_pass_gives(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1 [v0 v1]:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check_class(51 0 1) v0 [v2]\n"
                    "  v3:t = size(0 0) v0\n"
                    "  check(le) v2 v3 [v2]\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_class(51 0 1) v0 [v0 v1]\n"
                    "  v3:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1 [v0 v1]:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check(le) v2 v3 [v2]\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n");
}

TEST(without_an_entry_snapshot_a_check_stays_with_what_relies_on_it) {
  assert_pass_gives(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check_class(51 0 1) v0 [v2]\n"
                    "  v3:t = size(0 0) v0\n"
                    "  v4:r = binary(sar) v1 #3\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v4:r = binary(sar) v1 #3\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check_class(51 0 1) v0 [v2]\n"
                    "  v3:t = size(0 0) v0\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n");
}

TEST(a_check_against_what_changes_pins_what_is_derived_from_its_operand) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v3:r = binary(sar) v1 #3\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1 [v0 v1]:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check(lt) v2 v1 [v2]\n"
                    "  v4:r = binary(div) #100 v3\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n");
}

TEST(a_check_of_a_class_index_pins_the_object) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v3:r = class_index(0 1 1) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1 [v0 v1]:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check(eq) v3 v2 [v2]\n"
                    "  v4:t = size(0 0) v0\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n");
}

TEST(nothing_passes_a_check_of_constants) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = binary(sar) v0 #3\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v2:t = phi 1 v9\n"
                    "  check(gt) 0 0 [v2]\n"
                    "  v3:r = binary(div) v1 #0\n"
                    "  v9:t = send(0x10) v2 [v2]\n"
                    "  goto -> b1\n");
}

TEST(a_load_leaves_and_is_rechecked_after_events) {
  assert_pass_gives(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  check_writable v1 []\n"
                    "  store_field(16 i64 0 0) v1 v2\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  check_writable v1 [v0]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  store_field(16 i64 0 0) v1 v2\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  check_writable v1 <unstable> [v1]\n"
                    "  v100:t = load_field(8 i64 0 0) v0 <unstable>\n"
                    "  check_same v100 v2 <unstable> [v1]\n"
                    "  goto -> b1\n");
}

TEST(a_store_to_its_slot_keeps_it) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0 <of 51>\n"
                    "  store_field(8 i64 0 0) v1 v2\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n");
}

TEST(unless_the_classes_differ) {
  assert_pass_gives(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0 <of 51>\n"
                    "  store_field(8 i64 0 0) v1 v2 <of 52>\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = load_field(8 i64 0 0) v0 <of 51>\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  store_field(8 i64 0 0) v1 v2 <of 52>\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  v100:t = load_field(8 i64 0 0) v0 <unstable>\n"
                    "  check_same v100 v2 <unstable> [v1]\n"
                    "  goto -> b1\n");
}

TEST(what_is_unstable_or_makes_an_object_stays) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0 <unstable>\n"
                    "  v3:t = allocate(0x100) v1\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n");
}

TEST(a_callee_that_is_given_the_object_keeps_its_load) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  v3:t = send(0x20) v0 []\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n");
}

TEST(what_may_be_a_key_is_first_seen_not_to_be) {
  assert_pass_gives(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0 <key>\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_shape(3 test_zero 4) v0 [v0]\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  v100:t = load_field(8 i64 0 0) v0 <unstable>\n"
                    "  check_same v100 v2 <unstable> [v1]\n"
                    "  goto -> b1\n");
}

TEST(an_element_stays_with_the_check_of_its_size) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  check(ge) v2 1 <unstable> []\n"
                    "  v3:t = load_element(8 i64 0 0) v0\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n");
}

TEST(a_counter_has_its_tag_tested_as_it_enters) {
  assert_pass_gives(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = phi v1 v3 v3\n"
                    "  check(test_nonzero) v2 #1 []\n"
                    "  v3:t = checked(add_overflow) v2 #8 {..} []\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check(test_nonzero) v1 #1 [v0]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = phi v1 v3 v3\n"
                    "  v3:t = checked(add_overflow) v2 #8 {..} []\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events <spares 0xffffffffffffffff> [v1]\n"
                    "  goto -> b1\n");
}

TEST(nothing_leaves_a_rare_branch_or_passes_a_test_of_its_operand) {
  assert_pass_keeps(pass_hoisting,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b4 [v0 v1]:\n"
                    "  check(ne) v0 nil -> b2 b3 90%\n"
                    "b2 <- b1:\n"
                    "  check_class(51 0 1) v1 []\n"
                    "  goto -> b4\n"
                    "b3 <- b1:\n"
                    "  check_class(51 0 1) v0 []\n"
                    "  goto -> b4\n"
                    "b4 <- b2 b3:\n"
                    "  goto -> b1\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(checks_and_what_follows_from_them_leave_the_loop),
      cmocka_unit_test(without_an_entry_snapshot_a_check_stays_with_what_relies_on_it),
      cmocka_unit_test(a_check_against_what_changes_pins_what_is_derived_from_its_operand),
      cmocka_unit_test(a_check_of_a_class_index_pins_the_object),
      cmocka_unit_test(nothing_passes_a_check_of_constants),
      cmocka_unit_test(a_load_leaves_and_is_rechecked_after_events),
      cmocka_unit_test(a_store_to_its_slot_keeps_it),
      cmocka_unit_test(unless_the_classes_differ),
      cmocka_unit_test(what_is_unstable_or_makes_an_object_stays),
      cmocka_unit_test(a_callee_that_is_given_the_object_keeps_its_load),
      cmocka_unit_test(what_may_be_a_key_is_first_seen_not_to_be),
      cmocka_unit_test(an_element_stays_with_the_check_of_its_size),
      cmocka_unit_test(a_counter_has_its_tag_tested_as_it_enters),
      cmocka_unit_test(nothing_leaves_a_rare_branch_or_passes_a_test_of_its_operand),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
