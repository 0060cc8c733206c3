#include "tests/unit/optimizer/graphs.h"

TEST(a_float_that_only_snapshots_want_stays_unboxed) {
  assert_pass_gives(pass_boxes,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:f = float_binary(fmul) f2 f3\n"
                    "  check(eq) v0 nil -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  v2:t = box_float v1\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v3:t = phi v2 nil\n"
                    "  deoptimize [v3 v3]\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:f = float_binary(fmul) f2 f3\n"
                    "  check(eq) v0 nil -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v3:f = phi v1 hole0\n"
                    "  deoptimize [v3 v3]\n");
}

TEST(one_that_is_used_is_boxed) {
  assert_pass_keeps(pass_boxes,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:f = float_binary(fmul) f2 f3\n"
                    "  check(eq) v0 nil -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  v2:t = box_float v1\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v3:t = phi v2 nil\n"
                    "  return v3\n");
}

TEST(so_is_one_that_meets_another_object) {
  assert_pass_keeps(pass_boxes,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:f = float_binary(fmul) f2 f3\n"
                    "  check(eq) v0 nil -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  v2:t = box_float v1\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v3:t = phi v2 v0\n"
                    "  deoptimize [v3]\n");
}

TEST(or_that_two_values_of_a_snapshot_may_be) {
  assert_pass_keeps(pass_boxes,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:f = float_binary(fmul) f2 f3\n"
                    "  check(eq) v0 nil -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  v2:t = box_float v1\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v3:t = phi v2 nil\n"
                    "  v4:t = phi v2 true\n"
                    "  deoptimize [v3 v4]\n");
}

TEST(or_that_may_have_any_bits) {
  assert_pass_keeps(pass_boxes,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:f = load_bits(8 f64 0 0) v0 #0\n"
                    "  check(eq) v0 nil -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  v2:t = box_float v1\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v3:t = phi v2 nil\n"
                    "  deoptimize [v3]\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_float_that_only_snapshots_want_stays_unboxed),
      cmocka_unit_test(one_that_is_used_is_boxed),
      cmocka_unit_test(so_is_one_that_meets_another_object),
      cmocka_unit_test(or_that_two_values_of_a_snapshot_may_be),
      cmocka_unit_test(or_that_may_have_any_bits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
