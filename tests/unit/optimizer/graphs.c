#include "tests/unit/optimizer/graphs.h"

#include <stdlib.h>

#include "vm/cogit/optimizer/ir/text.h"
#include "vm/cogit/optimizer/ir/verifier.h"

static Reason usual_reason(const Node *node) {
  if (node->operation == NODE_CHECK_CLASS) return REASON_CLASS;
  if (node->operation != NODE_CHECK || node_guards_integer(node)) return REASON_OPERAND;
  return node->condition <= LIR_NE ? REASON_UNREACHED : REASON_BOUNDS;
}

Graph *graph_from(const char *text) {
  static Arena arena;
  static Graph graph;
  arena_reset(&arena);
  graph = (Graph){.arena = &arena,
                  .nil = 0x1000,
                  .false_object = 0x1010,
                  .true_object = 0x1020,
                  .own_callee = (const Routine *)0x10};
  const char *unread = graph_parse(&graph, text);
  if (unread != NULL) fail_msg("cannot read: %s", unread);
  FOR_EACH_BLOCK(block, &graph) {
    FOR_EACH_NODE(node, block->first) {
      if (node->snapshot != NULL && node_has(node, MAY_FAIL)) node->reason = usual_reason(node);
    }
  }
  flow_analyze(&graph);
  return &graph;
}

void assert_prints_as(const Graph *graph, const char *text) {
  char *printed = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&printed, &size);
  graph_print(graph, out);
  fclose(out);
  assert_string_equal(printed, text);
  free(printed);
}

static void assert_verifies(const Graph *graph) {
  const GraphFault fault = graph_verify(graph);
  if (fault.rule != NULL) fail_msg("b%u breaks the rule that %s", fault.block->id, fault.rule);
}

// The values that a pass has made are named from v100 on, in the order of the text.
static void name_new_values(const Graph *graph, uint32_t first_new) {
  uint32_t name = 100;
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(phi, block->phis) {
      if (phi->number >= first_new) phi->number = name++;
    }
    FOR_EACH_NODE(node, block->first) {
      if (node->number >= first_new && node->representation != REP_NONE) node->number = name++;
    }
  }
}

void assert_pass_gives(void (*pass)(Graph *), const char *before, const char *after) {
  Graph *graph = graph_from(before);
  assert_verifies(graph);
  const uint32_t first_new = graph->nodes_made;
  pass(graph);
  assert_verifies(graph);
  name_new_values(graph, first_new);
  assert_prints_as(graph, after);
}
