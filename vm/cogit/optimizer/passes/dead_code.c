// Removes the nodes that nothing needs. Most are Booleans whose test became a branch on their
// operands, and phis of temporaries that no snapshot holds. It marks from what has an effect,
// rather than counting users, so that values which only feed each other round a loop go too.
//
//   v2 = boolean(lt) v0 v1                check(lt) v0 v1 -> b1 b2
//   check(lt) v0 v1 -> b1 b2
#include "vm/cogit/optimizer/passes/passes.h"

typedef struct Marking {
  Arena *arena;
  bool *is_live;  // By Node.number.
  VECTOR(Node *) work;
} Marking;

static void mark(Marking *m, Node *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (!node_is_variable(values[i]) || m->is_live[values[i]->number]) continue;
    m->is_live[values[i]->number] = true;
    VECTOR_ADD(m->arena, m->work, values[i]);
  }
}

static void sweep(const Marking *m, Node **link) {
  while (*link != NULL) {
    if (m->is_live[(*link)->number]) {
      link = &(*link)->next;
    } else {
      *link = (*link)->next;
    }
  }
}

void pass_dead_code(Graph *graph) {
  Marking m = {.arena = graph->arena, .is_live = ARENA_NEW(graph->arena, bool, graph->nodes_made)};
  FOR_EACH_BLOCK(block, graph) {
    block->entry_snapshot = NULL;  // Its values may go.
    FOR_EACH_NODE(node, block->first) {
      if (node_has_effect(node)) mark(&m, &node, 1);
    }
  }
  graph_begin_visit(graph);
  while (m.work.count > 0) {
    const Node *node = m.work.items[--m.work.count];
    mark(&m, node->inputs, node->input_count);
    if (graph_first_visit(graph, node->snapshot))
      mark(&m, node->snapshot->values, node->snapshot->value_count);
  }
  FOR_EACH_BLOCK(block, graph) {
    sweep(&m, &block->phis);
    sweep(&m, &block->first);
  }
}
