#include "tests/unit/optimizer/graphs.h"

TEST(a_leaf_checks_for_no_event) {
  assert_pass_gives(pass_leaf_entry,
                    "b0:\n"
                    "  check_stack -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events []\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  return nil\n",

                    "b0:\n"
                    "  goto -> b1\n"
                    "b1 <- b0:\n"
                    "  goto -> b2\n"
                    "b2 <- b1:\n"
                    "  return nil\n");
}

TEST(a_routine_that_calls_does) {
  assert_pass_keeps(pass_leaf_entry,
                    "b0:\n"
                    "  check_stack -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events []\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v0:t = send(0x10) nil []\n"
                    "  return v0\n");
}

TEST(a_phi_of_one_value_goes) {
  assert_pass_gives(pass_phis,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1 [v0]:\n"
                    "  v1:t = phi v0 v2\n"
                    "  v2:t = phi v0 v2\n"
                    "  v3:t = phi v0 nil\n"
                    "  check(eq) v1 v3 [v2]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1 [v0]:\n"
                    "  v3:t = phi v0 nil\n"
                    "  check(eq) v0 v3 [v0]\n"
                    "  goto -> b1\n");
}

TEST(a_phi_of_one_constant_stays_if_it_is_computed_with) {
  assert_pass_gives(pass_phis,
                    "b0:\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v0:t = phi nil v0\n"
                    "  v1:t = phi nil v1\n"
                    "  check_class(51 1 1) v0 [v1]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v0:t = phi nil v0\n"
                    "  check_class(51 1 1) v0 [nil]\n"
                    "  goto -> b1\n");
}

TEST(only_effects_and_snapshots_keep_a_value) {
  assert_pass_gives(pass_dead_code,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:t = allocate(0x100) v0\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  v3:t = checked(add_overflow) v0 #8 [v2]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v4:t = phi 1 v5\n"
                    "  v5:t = binary(add) v4 #8\n"
                    "  follow v0\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  v3:t = checked(add_overflow) v0 #8 [v2]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  follow v0\n"
                    "  goto -> b1\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_leaf_checks_for_no_event),
      cmocka_unit_test(a_routine_that_calls_does),
      cmocka_unit_test(a_phi_of_one_value_goes),
      cmocka_unit_test(a_phi_of_one_constant_stays_if_it_is_computed_with),
      cmocka_unit_test(only_effects_and_snapshots_keep_a_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
