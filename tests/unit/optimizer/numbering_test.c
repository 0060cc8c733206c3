#include "tests/unit/optimizer/graphs.h"

TEST(a_load_outlives_a_store_to_other_memory) {
  assert_pass_gives(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = load_bits(7 u8 0 0) v0 #1\n"
                    "  store_field(8 i64 0 0) v0 nil\n"
                    "  v2:r = load_bits(7 u8 0 0) v0 #1\n"
                    "  v3:t = tag(1) v2\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = load_bits(7 u8 0 0) v0 #1\n"
                    "  store_field(8 i64 0 0) v0 nil\n"
                    "  v3:t = tag(1) v1\n"
                    "  return v3\n");
}

TEST(it_does_not_outlive_a_store_on_any_path) {
  assert_pass_keeps(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = load_bits(7 u8 0 0) v0 #1\n"
                    "  check_stack -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  goto -> b3\n"
                    "b2 <- b0:\n"
                    "  store_bits(7 u8 0 0) v0 #0 #2\n"
                    "  goto -> b3\n"
                    "b3 <- b1 b2:\n"
                    "  v2:r = load_bits(7 u8 0 0) v0 #1\n"
                    "  return v0\n");
}

TEST(a_check_outlives_a_call_and_arithmetic_is_done_again) {
  assert_pass_gives(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  check_class(51 0 0) v0 []\n"
                    "  v1:t = binary(add) v0 #8\n"
                    "  serve_events []\n"
                    "  check_class(51 0 0) v0 []\n"
                    "  check_class(52 0 0) v0 []\n"
                    "  v2:t = binary(add) v0 #8\n"
                    "  return v2\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  check_class(51 0 0) v0 []\n"
                    "  v1:t = binary(add) v0 #8\n"
                    "  serve_events []\n"
                    "  check_class(52 0 0) v0 []\n"
                    "  v2:t = binary(add) v0 #8\n"
                    "  return v2\n");
}

TEST(one_branch_does_not_serve_the_other) {
  assert_pass_keeps(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  check_stack -> b1 b2\n"
                    "b1 <- b0:\n"
                    "  v1:t = size(0 0) v0\n"
                    "  return v1\n"
                    "b2 <- b0:\n"
                    "  v2:t = size(0 0) v0\n"
                    "  return v2\n");
}

TEST(floats_keep_their_identities) {
  assert_pass_keeps(pass_numbering,
                    "b0:\n"
                    "  v0:f = float_binary(fmul) f2 f3\n"
                    "  v1:f = float_binary(fmul) f2 f3\n"
                    "  deoptimize [v0 v1]\n");
}

TEST(nor_a_store_later_in_its_loop) {
  assert_pass_keeps(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:t = load_field(8 i64 0 0) v0\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b1:\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  store_field(8 i64 0 0) v2 nil\n"
                    "  goto -> b1\n");
}

TEST(a_load_outlives_a_callee_that_spares_it_with_a_recheck) {
  assert_pass_gives(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:t = load_field(8 i64 0 0) v0\n"
                    "  check_class(51 1 1) v1 []\n"
                    "  v2:t = call_routine(0x20) v0 <spares 0x2> [v0]\n"
                    "  v3:t = load_field(8 i64 0 0) v0\n"
                    "  check_class(51 1 1) v3 []\n"
                    "  return v3\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:t = load_field(8 i64 0 0) v0\n"
                    "  check_class(51 1 1) v1 []\n"
                    "  v2:t = call_routine(0x20) v0 <spares 0x2> [v0]\n"
                    "  v100:t = load_field(8 i64 0 0) v0 <unstable>\n"
                    "  check_same v100 v1 <unstable> [v0]\n"
                    "  return v1\n");
}

TEST(but_not_one_that_may_write_it) {
  assert_pass_keeps(pass_numbering,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:t = load_field(8 i64 0 0) v0\n"
                    "  check_class(51 1 1) v1 []\n"
                    "  v2:t = call_routine(0x20) v0 <spares 0x4> [v0]\n"
                    "  v3:t = load_field(8 i64 0 0) v0\n"
                    "  check_class(51 1 1) v3 []\n"
                    "  return v3\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_load_outlives_a_store_to_other_memory),
      cmocka_unit_test(it_does_not_outlive_a_store_on_any_path),
      cmocka_unit_test(a_check_outlives_a_call_and_arithmetic_is_done_again),
      cmocka_unit_test(one_branch_does_not_serve_the_other),
      cmocka_unit_test(floats_keep_their_identities),
      cmocka_unit_test(nor_a_store_later_in_its_loop),
      cmocka_unit_test(a_load_outlives_a_callee_that_spares_it_with_a_recheck),
      cmocka_unit_test(but_not_one_that_may_write_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
