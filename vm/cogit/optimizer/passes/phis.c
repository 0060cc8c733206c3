// The builder gives a loop a phi for whatever may change in it, before it knows what does. A phi
// that is always one value hides that this value is the same in every turn, and costs a move.
//
//   v1 = phi v0 v1                        return v0
//   return v1
//
// A phi of one constant stays if a node computes with it. The checks of that node would be about no
// variable any more, and so would keep nothing from moving past them (hoisting.c).
#include "vm/cogit/optimizer/passes/passes.h"

// By Node.number: the operands of all but phis.
static bool *find_operands(const Graph *graph) {
  bool *is_operand = ARENA_NEW(graph->arena, bool, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      for (uint32_t i = 0; i < node->input_count; i++)
        is_operand[node_resolved(node->inputs[i])->number] = true;
    }
  }
  return is_operand;
}

static bool replace_if_redundant(Node *phi, bool *is_operand) {
  Node *only = NULL;
  for (uint32_t i = 0; i < phi->input_count; i++) {
    Node *input = node_resolved(phi->inputs[i]);
    if (input == phi || input == only) continue;
    if (only != NULL) return false;
    only = input;
  }
  if (only == NULL || (is_operand[phi->number] && node_is_constant(only))) return false;
  is_operand[only->number] |= is_operand[phi->number];
  phi->replacement = only;
  return true;
}

// A round settles one more level of nested loops.
void pass_phis(Graph *graph) {
  bool *is_operand = find_operands(graph);
  uint32_t rounds = 0;
  for (bool changed = true; changed; rounds++) {
    changed = false;
    FOR_EACH_BLOCK(block, graph) {
      FOR_EACH_NODE(phi, block->phis) {
        if (phi->replacement == NULL && replace_if_redundant(phi, is_operand)) changed = true;
      }
    }
  }
  if (rounds > 1) graph_apply_replacements(graph);
}
