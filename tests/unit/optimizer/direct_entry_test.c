#include "tests/unit/optimizer/graphs.h"

TEST(what_every_own_call_passes_is_checked_before_the_entry) {
  assert_pass_gives(pass_direct_entry,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0 v1]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  check_class(51 1 0) v0 []\n"
                    "  check(test_nonzero) v1 #1 []\n"
                    "  v2:t = checked(sub_overflow) v1 #8 {..} []\n"
                    "  v3:t = call_routine(0x10) v0 v2 []\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_class(51 1 1) v0 [v0 v1]\n"
                    "  check(test_nonzero) v1 #1 [v0 v1]\n"
                    "  direct_entry v0 v1\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0 v1]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v2:t = checked(sub_overflow) v1 #8 {..} []\n"
                    "  v3:t = call_routine(0x10) v0 v2 []\n"
                    "  return v3\n");
}

TEST(a_parameter_that_is_not_proved_proves_no_other) {
  assert_pass_gives(pass_direct_entry,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0 v1]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  check(test_nonzero) v0 #1 []\n"
                    "  check(test_nonzero) v1 #1 []\n"
                    "  v2:t = call_routine(0x20) v0 []\n"
                    "  v3:t = call_routine(0x10) v1 v2 []\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  direct_entry v0 v1\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0 v1]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  check(test_nonzero) v0 #1 []\n"
                    "  check(test_nonzero) v1 #1 []\n"
                    "  v2:t = call_routine(0x20) v0 []\n"
                    "  v3:t = call_routine(0x10) v1 v2 []\n"
                    "  return v3\n");
}

TEST(a_routine_that_does_not_call_itself_has_one_entry) {
  assert_pass_keeps(pass_direct_entry,
                    "b0:\n"
                    "  v0:t = parameter(-2)\n"
                    "  v1:t = parameter(-1)\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0 v1]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  check(test_nonzero) v1 #1 []\n"
                    "  v3:t = call_routine(0x20) v0 v1 []\n"
                    "  return v3\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_every_own_call_passes_is_checked_before_the_entry),
      cmocka_unit_test(a_parameter_that_is_not_proved_proves_no_other),
      cmocka_unit_test(a_routine_that_does_not_call_itself_has_one_entry),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
