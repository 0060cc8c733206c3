// A leaf needs no frame, and nor does the path on which a recursion ends or a cached value is
// answered. Where enough of the runs take such paths, the frame is built only on the others, just
// before the first node that needs it. A check that fails builds it on its way out.
//
//   b0: check_stack -> b1 b2              b0 frameless: check_stack [the start]
//       ...                                   ...
//   b3: check(eq) v1 0 -> b4 b5           b2 frameless: check(eq) v1 0 -> b3 b4
//   b4: return 1                          b3 frameless: return 1
//   b5: call_routine v0 v1 [...]          b4 frameless: call_routine v0 v1 [...]
//
// Serving an event takes a frame, which could not be given up again: it may have a context by then.
// So an activation that finds one due at its start is left to the interpreter.
#include "vm/cogit/optimizer/passes/passes.h"

static const float least_share = 0.25F;

static bool needs_frame(const Block *block) {
  FOR_EACH_NODE(node, block->first) {
    if (node_needs_frame(node)) return true;
  }
  return false;
}

// Answers the share of the runs that return without a frame, if no path came through `ignored`.
static float mark_blocks(const Graph *graph, const Block *ignored) {
  bool *ends_frameless = ARENA_NEW(graph->arena, bool, graph->blocks.count);
  float share = 0;
  FOR_EACH_BLOCK(block, graph) {
    block->is_frameless = !block->is_loop_header;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
      const Block *from = block->predecessors[i];
      block->is_frameless &= from == ignored || ends_frameless[from->id];
    }
    ends_frameless[block->id] = block->is_frameless && !needs_frame(block);
    if (ends_frameless[block->id] && block->last->operation == NODE_RETURN)
      share += block->frequency;
  }
  return share;
}

void pass_frameless(Graph *graph) {
  if (graph->loop_entry != NULL) return;
  Block *start = graph->blocks.items[0];
  const Node *events = flow_first_events(graph);
  if (mark_blocks(graph, events != NULL ? start->successors[1] : NULL) < least_share) {
    FOR_EACH_BLOCK(block, graph) block->is_frameless = false;
    return;
  }
  if (events == NULL) return;
  Node *check = graph_new_node(graph, NODE_CHECK_STACK, REP_NONE, 0);
  check->scope = events->scope;
  check->snapshot = events->snapshot;
  check->reason = REASON_EVENT;
  block_insert(start, check);
  flow_drop_first_events(graph);
}
