#include "tests/unit/optimizer/graphs.h"

TEST(the_frame_waits_for_the_path_that_calls) {
  assert_pass_gives(pass_frameless,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  check(eq) v0 0 -> b4 b5 40%\n"
                    "b4 <- b3:\n"
                    "  return 1\n"
                    "b5 <- b3:\n"
                    "  v1:t = call_routine(0x10) v0 []\n"
                    "  goto -> b6\n"
                    "b6 <- b5:\n"
                    "  return v1\n",

                    "b0 frameless:\n"
                    "  v0:t = parameter(-1)\n"
                    "  check_stack [v0]\n"
                    "  goto -> b1\n"
                    "b1 <- b0 frameless:\n"
                    "  goto -> b2\n"
                    "b2 <- b1 frameless:\n"
                    "  check(eq) v0 0 -> b3 b4 40%\n"
                    "b3 <- b2 frameless:\n"
                    "  return 1\n"
                    "b4 <- b2 frameless:\n"
                    "  v1:t = call_routine(0x10) v0 []\n"
                    "  goto -> b5\n"
                    "b5 <- b4:\n"
                    "  return v1\n");
}

TEST(unless_most_runs_take_it) {
  assert_pass_keeps(pass_frameless,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  check_stack -> b1 b2 0%\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  serve_events [v0]\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  check(eq) v0 0 -> b4 b5 90%\n"
                    "b4 <- b3:\n"
                    "  return 1\n"
                    "b5 <- b3:\n"
                    "  v1:t = call_routine(0x10) v0 []\n"
                    "  goto -> b6\n"
                    "b6 <- b5:\n"
                    "  return v1\n");
}

TEST(a_barrier_needs_a_frame) {
  assert_pass_keeps(pass_frameless,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  store_field(8 i64 0 127) v0 v0\n"
                    "  return v0\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_frame_waits_for_the_path_that_calls),
      cmocka_unit_test(unless_most_runs_take_it),
      cmocka_unit_test(a_barrier_needs_a_frame),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
