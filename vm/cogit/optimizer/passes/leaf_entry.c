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
  if (flow_first_events(graph) != NULL && !makes_calls(graph)) flow_drop_first_events(graph);
}
