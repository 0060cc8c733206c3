// The builder gives a loop a phi for whatever may change in it, before it knows what does. A phi
// that is always one value hides that this value is the same in every turn, and costs a move.
//
//   v1 = phi v0 v1                        return v0
//   return v1
#include "vm/cogit/optimizer/passes/passes.h"

static bool replace_if_redundant(Node *phi) {
  Node *only = NULL;
  for (uint32_t i = 0; i < phi->input_count; i++) {
    Node *input = node_resolved(phi->inputs[i]);
    if (input == phi || input == only) continue;
    if (only != NULL) return false;
    only = input;
  }
  phi->replacement = only;
  return true;
}

// A round settles one more level of nested loops.
void pass_phis(Graph *graph) {
  uint32_t rounds = 0;
  for (bool changed = true; changed; rounds++) {
    changed = false;
    FOR_EACH_BLOCK(block, graph) {
      FOR_EACH_NODE(phi, block->phis) {
        if (phi->replacement == NULL && replace_if_redundant(phi)) changed = true;
      }
    }
  }
  if (rounds > 1) graph_apply_replacements(graph);
}
