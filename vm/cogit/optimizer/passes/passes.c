#include "vm/cogit/optimizer/passes/passes.h"

#include <stdlib.h>

#include "vm/cogit/optimizer/ir/text.h"
#include "vm/cogit/optimizer/ir/verifier.h"

static void verify(const Graph *graph, const char *step) {
  const GraphFault fault = graph_verify(graph);
  if (fault.rule == NULL) return;
  graph_print(graph, stderr);
  fprintf(stderr, "fresnel: after %s, ", step);
  if (fault.node != NULL)
    fprintf(stderr, "%s v%u in ", node_info(fault.node)->name, fault.node->number);
  fprintf(stderr, "b%u breaks the rule that %s\n", fault.block->id, fault.rule);
  abort();
}

static void look_at(const Graph *graph, const char *step, FILE *trace) {
  if (trace != NULL) {
    fprintf(trace, "---- after %s\n", step);
    graph_print(graph, trace);
  }
#ifndef NDEBUG
  verify(graph, step);
#endif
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
  look_at(graph, "building", options.trace);
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    if ((options.skipped >> pass & 1) != 0) continue;
    passes[pass].run(graph);
    look_at(graph, passes[pass].name, options.trace);
  }
  if (options.verifies) verify(graph, "the passes");
}
