#include "tests/unit/optimizer/graphs.h"

// A loop that adds to v0's first slot, with `more` after that.
#define SUMMING(more)                              \
  "b0:\n"                                          \
  "  v0:t = parameter(-2)\n"                       \
  "  v1:t = parameter(-1)\n"                       \
  "  goto -> b1\n"                                 \
  "b1 <- b0 b2 [v0]:\n"                            \
  "  v2:t = load_field(8 i64 0 0) v0 <of 51>\n"    \
  "  v3:f = unbox_float(0) v2 [v0]\n"              \
  "  v4:f = float_binary(fadd) v3 f1\n"            \
  "  v5:t = box_float v4\n"                        \
  "  store_field(8 i64 0 68) v0 v5 <of 51>\n" more \
  "  check(ne) v1 nil -> b2 b3 10%\n"              \
  "b2 <- b1:\n"                                    \
  "  goto -> b1\n"                                 \
  "b3 <- b1:\n"                                    \
  "  return v0\n"

#define ANOTHER_OBJECT(class)             \
  "  v6:t = load_element(8 i64 0 0) v1\n" \
  "  check_class(" class                  \
      " 1 1) v6 [v6]\n"                   \
      "  v7:t = load_field(8 i64 0 0) v6 <of " class ">\n"

#define PROMOTED(more)                              \
  "b0:\n"                                           \
  "  v0:t = parameter(-2)\n"                        \
  "  v1:t = parameter(-1)\n"                        \
  "  v100:t = load_field(8 i64 0 0) v0 <of 51>\n"   \
  "  check(test_nonzero) v100 #4 <unstable> [v0]\n" \
  "  v101:f = decode_float v100\n"                  \
  "  goto -> b1\n"                                  \
  "b1 <- b0 b2 [v0]:\n"                             \
  "  v102:f = phi v101 v4\n"                        \
  "  v4:f = float_binary(fadd) v102 f1\n"           \
  "  v5:t = box_float v4\n" more                    \
  "  check(ne) v1 nil -> b2 b3 10%\n"               \
  "b2 <- b1:\n"                                     \
  "  goto -> b1\n"                                  \
  "b3 <- b1:\n"                                     \
  "  v103:t = box_float v4\n"                       \
  "  store_field(8 i64 0 68) v0 v103 <of 51>\n"     \
  "  return v0\n"

TEST(a_sum_is_stored_where_the_loop_is_left) {
  assert_pass_gives(pass_promotion, SUMMING("  check(lt) v1 9 [v1]\n"),
                    PROMOTED("  check(lt) v1 9 [v1; store: v0 0 v4]\n"));
}

TEST(another_object_of_the_class_is_checked_to_be_another) {
  assert_pass_gives(pass_promotion, SUMMING(ANOTHER_OBJECT("51")),
                    PROMOTED("  v6:t = load_element(8 i64 0 0) v1\n"
                             "  check_class(51 1 1) v6 [v6; store: v0 0 v4]\n"
                             "  check(ne) v6 v0 <unstable> [v6; store: v0 0 v4]\n"
                             "  v7:t = load_field(8 i64 0 0) v6 <of 51>\n"));
}

TEST(one_of_another_class_is_not) {
  assert_pass_gives(pass_promotion, SUMMING(ANOTHER_OBJECT("52")),
                    PROMOTED("  v6:t = load_element(8 i64 0 0) v1\n"
                             "  check_class(52 1 1) v6 [v6; store: v0 0 v4]\n"
                             "  v7:t = load_field(8 i64 0 0) v6 <of 52>\n"));
}

TEST(a_call_may_look_at_the_slot) {
  assert_pass_keeps(pass_promotion, SUMMING("  v6:t = send(0x20) v1 [v1]\n"));
}

TEST(a_float_that_is_shared_has_to_be_boxed) {
  assert_pass_keeps(pass_promotion, SUMMING("  check(lt) v1 9 [v5]\n"));
  assert_pass_keeps(pass_promotion, SUMMING("  store_field(16 i64 0 68) v1 v2\n"));
}

TEST(a_check_beside_the_load_may_hold_it) {
  assert_pass_gives(pass_promotion, SUMMING("  check(lt) v1 9 [v2]\n"),
                    PROMOTED("  check(lt) v1 9 [v102; store: v0 0 v4]\n"));
}

TEST(but_none_that_shares_its_snapshot_after_the_loop) {
  Graph *graph = graph_from(SUMMING("  check(lt) v1 9 [v2]\n"));
  Node *check = graph->blocks.items[1]->first;
  while (check->operation != NODE_CHECK) check = check->next;
  Node *later = arena_copy(graph->arena, check, sizeof *check);
  block_insert(graph->blocks.items[3], later);
  pass_promotion(graph);
  assert_null(graph->blocks.items[1]->phis);
}

TEST(an_object_that_the_loop_tests_may_lack_the_slot_before_it) {
  assert_pass_keeps(pass_promotion, SUMMING("  check_class(51 1 1) v0 [v0]\n"));
}

TEST(one_that_it_follows_may_turn_out_to_be_the_same) {
  assert_pass_keeps(pass_promotion, SUMMING("  follow v1\n"
                                            "  v6:t = load_field(8 i64 0 0) v1\n"));
}

TEST(the_sum_is_stored_for_events_and_read_again) {
  assert_pass_gives(pass_promotion,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v2:t = load_field(8 i64 0 0) v0\n"
                    "  v3:f = unbox_float(0) v2 [v0]\n"
                    "  v4:f = float_binary(fadd) v3 f1\n"
                    "  v5:t = box_float v4\n"
                    "  store_field(8 i64 0 68) v0 v5\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  serve_events [v0]\n"
                    "  goto -> b1\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v100:t = load_field(8 i64 0 0) v0\n"
                    "  check(test_nonzero) v100 #4 <unstable> [v0]\n"
                    "  v101:f = decode_float v100\n"
                    "  goto -> b1\n"
                    "b1 <- b0 b2 b3 [v0]:\n"
                    "  v102:f = phi v101 v4 v105\n"
                    "  v4:f = float_binary(fadd) v102 f1\n"
                    "  v5:t = box_float v4\n"
                    "  check_stack -> b2 b3 0%\n"
                    "b2 <- b1:\n"
                    "  goto -> b1\n"
                    "b3 <- b1:\n"
                    "  v103:t = box_float v4\n"
                    "  store_field(8 i64 0 68) v0 v103\n"
                    "  serve_events [v0]\n"
                    "  v104:t = load_field(8 i64 0 0) v0\n"
                    "  check(test_nonzero) v104 #4 <unstable> [v0]\n"
                    "  v105:f = decode_float v104\n"
                    "  goto -> b1\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sum_is_stored_where_the_loop_is_left),
      cmocka_unit_test(another_object_of_the_class_is_checked_to_be_another),
      cmocka_unit_test(one_of_another_class_is_not),
      cmocka_unit_test(a_call_may_look_at_the_slot),
      cmocka_unit_test(a_float_that_is_shared_has_to_be_boxed),
      cmocka_unit_test(a_check_beside_the_load_may_hold_it),
      cmocka_unit_test(but_none_that_shares_its_snapshot_after_the_loop),
      cmocka_unit_test(an_object_that_the_loop_tests_may_lack_the_slot_before_it),
      cmocka_unit_test(one_that_it_follows_may_turn_out_to_be_the_same),
      cmocka_unit_test(the_sum_is_stored_for_events_and_read_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
