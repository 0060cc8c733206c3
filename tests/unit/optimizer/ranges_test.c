#include "tests/unit/optimizer/graphs.h"

TEST(an_upward_counter_is_checked_at_its_limit) {
  assert_pass_gives(pass_ranges,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 1 v4\n"
                    "  check(le) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  check(le) v3 v2 []\n"
                    "  v4:t = checked(add_overflow) v3 #8 []\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  check(le) v1 v2 <unstable> [v0]\n"
                    "  v100:r = checked(add_overflow) v1 #8 <unstable> [v0]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 1 v4\n"
                    "  check(le) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v4:t = binary(add) v3 #8\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n");
}

TEST(an_element_beside_the_counter_needs_no_sum) {
  assert_pass_gives(pass_ranges,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 2 v4\n"
                    "  check(le) v3 v2 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v5:t = binary(sub) v3 #8\n"
                    "  check(le) v5 v2 []\n"
                    "  store_element(-1 i64 0 0) v0 nil v5\n"
                    "  v4:t = binary(add) v3 #8\n"
                    "  store_element(-1 i64 0 0) v0 nil v4\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 2 v4\n"
                    "  check(le) v3 v2 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v5:t = binary(sub) v3 #8\n"
                    "  store_element(-9 i64 0 0) v0 nil v3\n"
                    "  v4:t = binary(add) v3 #8\n"
                    "  store_element(-1 i64 0 0) v0 nil v4\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n");
}

TEST(a_downward_one_at_both_ends) {
  assert_pass_gives(pass_ranges,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi v0 v4\n"
                    "  check(gt) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v5:r = binary(sub) v3 #8\n"
                    "  check(below) v5 v2 []\n"
                    "  v4:t = binary(sub) v3 #8\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  check(ge) v1 #0 <unstable> [v0]\n"
                    "  v100:r = checked(add_overflow) v2 #7 <unstable> [v0]\n"
                    "  check(le) v0 v100 <unstable> [v0]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi v0 v4\n"
                    "  check(gt) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v5:r = binary(sub) v3 #8\n"
                    "  v4:t = binary(sub) v3 #8\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n");
}

TEST(a_step_that_is_not_known_must_not_be_negative) {
  assert_pass_gives(pass_ranges,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 1 v4\n"
                    "  check(le) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v4:t = checked(add_overflow) v3 v0 []\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  check(ge) v0 #0 <unstable> [v0]\n"
                    "  v100:r = checked(add_overflow) v1 v0 <unstable> [v0]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 1 v4\n"
                    "  check(le) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  v4:t = binary(add) v3 v0\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n");
}

TEST(a_counter_that_moves_away_from_its_limit_tells_nothing) {
  assert_pass_keeps(pass_ranges,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 1 v4\n"
                    "  check(le) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  check(le) v3 v2 []\n"
                    "  v4:t = checked(sub_overflow) v3 #8 []\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n");
}

TEST(an_unstable_check_stays) {
  assert_pass_keeps(pass_ranges,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 [v0]:\n"
                    "  v3:t = phi 1 v4\n"
                    "  check(le) v3 v1 -> b2 b3 10%\n"
                    "b2 <- b1:\n"
                    "  check(le) v3 v2 <unstable> []\n"
                    "  v4:t = binary(add) v3 #8\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  return v3\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_upward_counter_is_checked_at_its_limit),
      cmocka_unit_test(an_element_beside_the_counter_needs_no_sum),
      cmocka_unit_test(a_downward_one_at_both_ends),
      cmocka_unit_test(a_step_that_is_not_known_must_not_be_negative),
      cmocka_unit_test(a_counter_that_moves_away_from_its_limit_tells_nothing),
      cmocka_unit_test(an_unstable_check_stays),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
