#include "tests/unit/optimizer/graphs.h"
#include "vm/cogit/optimizer/ir/verifier.h"

static void assert_breaks(const char *rule, const char *text) {
  const char *found = graph_verify(graph_from(text)).rule;
  if (found == NULL || strstr(found, rule) == NULL)
    fail_msg("%s\ngave: %s", text, found != NULL ? found : "no fault");
}

TEST(a_graph_prints_as_it_was_read) {
  static const char text[] =
      "b0:\n"
      "  v0:t = parameter(-1) {1..9}\n"
      "  v1:t = load_field(8 i64 0 0) v0 {class 51}\n"
      "  v2:f = load_bits(-8 f64 3 0) v1 #2\n"
      "  check(flt) v2 f1.5 [v0 _ nil true false @778]\n"
      "  check_shape(7 above_eq 3) v1 [v1]\n"
      "  goto -> b1\n"
      "b1 <- b0 b2 [v0]:\n"
      "  v3:t = phi v0 v4 {..}\n"
      "  v4:t = binary(add) v3 #8 {0..}\n"
      "  check(lt) v4 -10 -> b2 b3\n"
      "b2 <- b1:\n"
      "  goto -> b1\n"
      "b3 <- b1:\n"
      "  v5:t = call_routine(0x1230) v1 v4 [v3]\n"
      "  return v5\n";
  Graph *graph = graph_from(text);
  assert_null(graph_verify(graph).rule);
  assert_prints_as(graph, text);
}

TEST(dominators_and_loops_are_found) {
  const Graph *graph = graph_from(
      "b0:\n"
      "  goto -> b1\n"
      "b1 <- b0 b5:\n"
      "  check_stack -> b2 b6\n"
      "b2 <- b1:\n"
      "  goto -> b3\n"
      "b3 <- b2 b4:\n"
      "  check_stack -> b4 b5\n"
      "b4 <- b3:\n"
      "  goto -> b3\n"
      "b5 <- b3:\n"
      "  goto -> b1\n"
      "b6 <- b1:\n"
      "  return nil\n");
  Block **b = graph->blocks.items;
  assert_true(block_dominates(b[1], b[6]) && block_dominates(b[2], b[5]) &&
              block_dominates(b[4], b[4]));
  assert_false(block_dominates(b[2], b[6]) || block_dominates(b[4], b[5]) ||
               block_dominates(b[5], b[1]));
  assert_ptr_equal(b[4]->loop->header, b[3]);
  assert_ptr_equal(b[4]->loop->outer, b[5]->loop);
  assert_null(b[6]->loop);
}

TEST(the_verifier_holds_nodes_to_the_table) {
  assert_breaks("as the table says",
                "b0:\n"
                "  v0:t = tag(1) 3\n"
                "  return v0\n");
  assert_breaks("as the table says",
                "b0:\n"
                "  v0:r = size(0 0) nil\n"
                "  return nil\n");
  assert_breaks("as the table says",
                "b0:\n"
                "  return nil nil\n");
  assert_breaks("have a snapshot",
                "b0:\n"
                "  check(eq) 1 2\n"
                "  return nil\n");
  assert_breaks("no raw word",
                "b0:\n"
                "  check(eq) 1 2 [#3]\n"
                "  return nil\n");
  assert_breaks("ends the block",
                "b0:\n"
                "  return nil\n"
                "  return nil\n");
}

TEST(the_verifier_wants_definitions_before_uses) {
  assert_breaks("before their use",
                "b0:\n"
                "  v0:t = binary(add) v1 #8\n"
                "  v1:t = parameter(-1)\n"
                "  return v0\n");
  assert_breaks("defined before it",
                "b0:\n"
                "  check_stack -> b1 b2\n"
                "b1 <- b0:\n"
                "  v0:t = load_field(8 i64 0 0) nil\n"
                "  return v0\n"
                "b2 <- b0:\n"
                "  deoptimize [v0]\n");
  assert_breaks("for each predecessor",
                "b0:\n"
                "  goto -> b1\n"
                "b1 <- b0:\n"
                "  v0:t = phi 1 2\n"
                "  return v0\n");
}

TEST(the_verifier_checks_edges) {
  assert_breaks("only predecessor",
                "b0:\n"
                "  check_stack -> b1 b2\n"
                "b1 <- b0:\n"
                "  goto -> b2\n"
                "b2 <- b0 b1:\n"
                "  return nil\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_graph_prints_as_it_was_read),
      cmocka_unit_test(dominators_and_loops_are_found),
      cmocka_unit_test(the_verifier_holds_nodes_to_the_table),
      cmocka_unit_test(the_verifier_wants_definitions_before_uses),
      cmocka_unit_test(the_verifier_checks_edges),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
