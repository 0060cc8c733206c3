#include "vm/cogit/optimizer/passes/passes.h"

#include <stdlib.h>

#include "vm/cogit/optimizer/ir/text.h"
#include "vm/cogit/optimizer/ir/verifier.h"

static void look_at(const Graph *graph, const char *step, PassOptions options) {
  if (options.trace != NULL) {
    fprintf(options.trace, "---- after %s\n", step);
    graph_print(graph, options.trace);
  }
  const GraphFault fault = options.verifies ? graph_verify(graph) : (GraphFault){0};
  if (fault.rule == NULL) return;
  graph_print(graph, stderr);
  fprintf(stderr, "fresnel: after %s, ", step);
  if (fault.node != NULL)
    fprintf(stderr, "%s v%u in ", node_info(fault.node)->name, fault.node->number);
  fprintf(stderr, "b%u breaks the rule that %s\n", fault.block->id, fault.rule);
  abort();
}

void passes_run(Graph *graph, PassOptions options) {
  static const struct {
    const char *name;
    void (*run)(Graph *graph);
  } passes[] = {
#define X(name) {#name, pass_##name},
      OPTIMIZER_PASSES(X)
#undef X
  };
  flow_analyze(graph);
  look_at(graph, "building", options);
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    if ((options.skipped >> pass & 1) != 0) continue;
    passes[pass].run(graph);
    look_at(graph, passes[pass].name, options);
  }
}
