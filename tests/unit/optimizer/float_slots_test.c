#include "tests/unit/optimizer/graphs.h"

#define UNBOXING(between)                       \
  "b0:\n"                                       \
  "  v0:t = parameter(-1)\n"                    \
  "  v1:t = load_field(8 i64 0 0) v0\n" between \
  "  v2:f = unbox_float(0) v1 [v0]\n"           \
  "  deoptimize [v2]\n"

static void pass_with_extension(Graph *graph) {
  graph->converts_in_float_registers = true;
  pass_float_slots(graph);
}

TEST(a_slot_is_read_again_as_a_float) {
  assert_pass_gives(pass_with_extension, UNBOXING(""),
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:t = load_field(8 i64 0 0) v0\n"
                    "  v100:f = load_field(8 f64 0 0) v0\n"
                    "  v2:f = unbox_float(0) v1 v100 [v0]\n"
                    "  deoptimize [v2]\n");
}

TEST(but_not_for_any_cpu) { assert_pass_keeps(pass_float_slots, UNBOXING("")); }

TEST(nor_once_the_slot_may_have_changed) {
  assert_pass_keeps(pass_with_extension, UNBOXING("  store_field(8 i64 0 0) v0 nil\n"));
}

TEST(or_the_value) {
  assert_pass_keeps(pass_with_extension, UNBOXING("  follow v1\n"));
  assert_pass_keeps(pass_with_extension, UNBOXING("  v3:r = class_index(0 1 1) v1\n"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_slot_is_read_again_as_a_float),
      cmocka_unit_test(but_not_for_any_cpu),
      cmocka_unit_test(nor_once_the_slot_may_have_changed),
      cmocka_unit_test(or_the_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
