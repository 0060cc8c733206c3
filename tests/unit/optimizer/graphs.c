#include "tests/unit/optimizer/graphs.h"

#include <stdlib.h>

#include "vm/cogit/optimizer/ir/text.h"
#include "vm/cogit/optimizer/ir/verifier.h"

Graph *graph_from(const char *text) {
  static Arena arena;
  static Graph graph;
  arena_reset(&arena);
  graph = (Graph){.arena = &arena, .nil = 0x1000, .false_object = 0x1010, .true_object = 0x1020};
  const char *unread = graph_parse(&graph, text);
  if (unread != NULL) fail_msg("cannot read: %s", unread);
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

void assert_pass_gives(void (*pass)(Graph *), const char *before, const char *after) {
  Graph *graph = graph_from(before);
  assert_verifies(graph);
  pass(graph);
  assert_verifies(graph);
  assert_prints_as(graph, after);
}
