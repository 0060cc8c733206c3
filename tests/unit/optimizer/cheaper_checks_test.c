#include "tests/unit/optimizer/graphs.h"

TEST(a_class_check_tests_the_flags_too) {
  assert_pass_gives(pass_targets,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_class(51 1 1) v1 []\n"
                    "  check_writable v1 []\n"
                    "  check_writable v0 []\n"
                    "  return v0\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_target(51 1 1) v1 []\n"
                    "  check_writable v0 []\n"
                    "  return v0\n");
}

TEST(but_not_across_a_call) {
  assert_pass_keeps(pass_targets,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_class(51 1 1) v1 []\n"
                    "  serve_events []\n"
                    "  check_writable v1 []\n"
                    "  return v0\n");
}

TEST(two_tags_are_tested_at_once) {
  assert_pass_gives(pass_tags,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check(test_nonzero) v0 #1 [v0]\n"
                    "  check(test_nonzero) v1 #1 [v1]\n"
                    "  return v0\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v100:r = binary(and) v0 v1\n"
                    "  check(test_nonzero) v100 #1 [v0]\n"
                    "  return v0\n");
}

TEST(but_not_before_the_value_is_there) {
  assert_pass_keeps(pass_tags,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check(test_nonzero) v0 #1 []\n"
                    "  v2:t = load_field(8 i64 0 0) v1\n"
                    "  check(test_nonzero) v2 #1 []\n"
                    "  return v0\n");
}

TEST(an_index_is_checked_against_the_header) {
  assert_pass_gives(pass_bounds,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  check(le) v1 v2 []\n"
                    "  check(ge) v2 3 []\n"
                    "  return v0\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  check_index(le) v1 v0 []\n"
                    "  check_index(le) 3 v0 []\n"
                    "  return v0\n");
}

TEST(unless_the_size_is_wanted_anyway) {
  assert_pass_keeps(pass_bounds,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  v2:t = size(0 0) v0\n"
                    "  check(le) v1 v2 [v2]\n"
                    "  return v0\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_class_check_tests_the_flags_too),
      cmocka_unit_test(but_not_across_a_call),
      cmocka_unit_test(two_tags_are_tested_at_once),
      cmocka_unit_test(but_not_before_the_value_is_there),
      cmocka_unit_test(an_index_is_checked_against_the_header),
      cmocka_unit_test(unless_the_size_is_wanted_anyway),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
