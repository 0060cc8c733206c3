// A routine checks for events as it starts so that recursion can be interrupted, and cannot run off
// the stack. One that calls nothing needs no such check: its loops have their own, and its caller's
// check left room for its frame. Only the finished graph tells, since inlining removes calls.
// Should it be deoptimised, the stack is checked then.
//
//   b0: check_stack -> b1 b2              b0: goto -> b1
//   b1: goto -> b3                        b1: goto -> b2
//   b2: serve_events; goto -> b3          b2: return v0
//   b3: return v0
#include "vm/cogit/optimizer/passes/passes.h"

static bool makes_calls(const Graph *graph) {
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      if (node_has(node, SAFEPOINT) && node->operation != NODE_SERVE_EVENTS) return true;
    }
  }
  return false;
}

void pass_leaf_entry(Graph *graph) {
  Block *entry = graph->blocks.items[0];
  if (entry->last->operation != NODE_CHECK_STACK || makes_calls(graph)) return;
  Block *quiet = entry->successors[0];
  Block *body = quiet->successors[0];
  FOR_EACH_NODE(phi, body->phis)
  phi->replacement = phi->inputs[block_predecessor_index(body, quiet)];
  entry->last->operation = NODE_GOTO;
  entry->successors[1]->predecessor_count = 0;
  entry->successor_count = 1;
  body->predecessors[0] = quiet;
  body->predecessor_count = 1;
  flow_analyze(graph);
  if (body->phis != NULL) graph_apply_replacements(graph);
}
